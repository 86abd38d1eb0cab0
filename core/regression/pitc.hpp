#pragma once

#include "core/regression/conditioning.hpp"

// Batch Gaussian process regression on given covariances, for points and for road segments alike.
//
// A point's features are phi = chol(K_UU)^-1 k(U, x), for a support set U. Given U, a block of
// residuals r with features H has the covariance L L^T = K + noise - H H^T. With W = L^-1 H and
// e = L^-1 r, its summary is S = W^T W and z = W^T e. Over all blocks,
//
//     P = (I + sum S)^-1        u = P sum z
//
// PITC answers with mean = phi^T u and cov = k - phi^T phi' + phi^T P phi'. PIC adds one block's
// own rows: with t = L^-1 k(D, x) - W phi and g = phi - W^T t,
//
//     mean = g^T u + t^T e      cov = k - phi^T phi' - t^T t' + g^T P g'
//
// With no support set and one block, PIC is the exact GP; on chosen rows, that is subset of data.
namespace roadsense::fusion {

/// The posterior at some points, a row each. Its covariance is the prior's, less the products of
/// the rows of `features` and of `own`, plus those of `uncertain`.
struct Posterior {
  Vector mean;
  Matrix features;
  Matrix own;
  Matrix uncertain;

  /// The prior variance less the posterior's.
  Vector explained() const;
  Matrix explained_with(const Posterior& columns) const;
};

/// What all blocks together say of the support set.
class SupportPosterior {
 public:
  /// From the lower triangle of sum S, and sum z.
  SupportPosterior(Matrix precision, const Vector& information);

  /// PITC, at points with these rows of features.
  Posterior predict(Matrix features) const;

  /// u.
  const Vector& mean() const { return mean_; }
  /// The Cholesky factor of P^-1.
  const Matrix& lower() const { return lower_; }

 private:
  Matrix lower_;
  Vector mean_;
};

/// One block of residuals, conditioned on the support set.
class BlockFit {
 public:
  /// `covariance` is the lower triangle of K + noise, and is used up.
  void fit(Matrix& covariance, const Matrix& features, const Vector& residuals);

  /// Adds S to the lower triangle of `sum`, and z^T to the row below it.
  void add_summary_to(Matrix& sum) const { rank_update(sum, fit_.whitened(), 1); }
  /// PIC, at points with these rows of features and of covariances with the block.
  Posterior predict(const SupportPosterior& support, Matrix features, Matrix cross) const;

 private:
  /// Its V is W^T.
  Conditioning<> fit_;
};

}  // namespace roadsense::fusion
