#pragma once

#include <span>

#include "core/algebra/dense.hpp"

// The exact and the PITC marginal likelihood, for any covariance.
namespace roadsense {

/// Consecutive samples. Support points are numbered on from the last sample.
struct RowRun {
  Index first = 0;
  Index count = 0;

  bool operator==(const RowRun&) const = default;
};

/// A covariance with parameters, and a gradient by them that it gathers.
class LearnedCovariance {
 public:
  virtual ~LearnedCovariance() = default;

  /// Two runs are the same or apart. Of a run with itself, the diagonal holds the samples' noise,
  /// or for the support points a jitter that lets them coincide.
  virtual Matrix between(RowRun rows, RowRun columns) const = 0;
  /// Adds to the gradient half the sum of `weights` times the derivatives of `between`.
  virtual void weigh(RowRun rows, RowRun columns, const Matrix& weights) = 0;
};

/// The negative log likelihood of `residuals`, whose `blocks` are independent given the support
/// points. With one block and no support points it is exact. It is infinite where a covariance is
/// singular to rounding. `covariance` is left holding the gradient.
double pitc_neg_log_likelihood(LearnedCovariance& covariance, const Vector& residuals,
                               std::span<const RowRun> blocks, Index support_points);

}  // namespace roadsense
