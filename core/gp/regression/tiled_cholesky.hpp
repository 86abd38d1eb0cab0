#pragma once

#include <Eigen/Core>

namespace roadsense {

/// The Cholesky factor L of a matrix, held so that dividing by it is all matrix products.
///
/// Substitution runs at a fraction of the speed of a product. So the factor is split in halves
/// down to small diagonal tiles, and those are held as their inverses. They are too small for an
/// inverse to cost accuracy.
class TiledCholesky {
 public:
  TiledCholesky() = default;
  /// Reads the lower triangle. Throws std::runtime_error unless it is positive definite.
  explicit TiledCholesky(Eigen::MatrixXd matrix);

  /// Replaces each row x by (L^-1 x^T)^T.
  void whiten(Eigen::Ref<Eigen::MatrixXd> rows) const;

 private:
  Eigen::MatrixXd tiles_;
};

/// Adds `factor * rows * rows^T` to the lower triangle of `sum`.
void add_gram(Eigen::Ref<Eigen::MatrixXd> sum, const Eigen::Ref<const Eigen::MatrixXd>& rows,
              double factor);

}  // namespace roadsense
