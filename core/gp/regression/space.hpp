#pragma once

#include <Eigen/Core>
#include <roadsense/regression.hpp>
#include <vector>

#include "core/gp/regression/tiled_cholesky.hpp"

// Points as the rows of a matrix, in units of their length scales. There the kernel has variance 1
// and no parameters.
namespace roadsense {

using PointRows = Eigen::Ref<const Eigen::MatrixXd>;

Eigen::MatrixXd scaled(const Points& points, const std::vector<double>& length_scales);
Points subset(const Points& points, const std::vector<Eigen::Index>& rows);

/// A row for each point of `a`, and a column for each of `b`.
Eigen::MatrixXd correlation(const PointRows& a, const PointRows& b);
/// As correlation(a, a), with only the lower triangle set.
Eigen::MatrixXd lower_correlation(const PointRows& a);

/// Up to `count` rows, by greedy largest remaining variance, given readings with `noise_variance`.
std::vector<Eigen::Index> pick_rows(const PointRows& points, std::size_t count,
                                    double noise_variance);

/// Support points U, and the features phi(x) = chol(K_UU)^-1 k(U, x) that they give any point.
class SupportPoints {
 public:
  /// None of `points` may be determined by the others, as holds for those of pick_rows.
  explicit SupportPoints(Eigen::MatrixXd points);

  Eigen::Index size() const { return points_.rows(); }
  /// A row a point.
  Eigen::MatrixXd features(const PointRows& points) const;

 private:
  Eigen::MatrixXd points_;
  TiledCholesky factor_;
};

}  // namespace roadsense
