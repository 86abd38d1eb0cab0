#pragma once

#include <span>
#include <vector>

#include "core/regression/conditioning.hpp"

namespace roadsense::fusion {

/// The exact GP on every reading of some segments, at a cost that does not grow with time. It keeps
/// the lower triangle of what the readings have explained, K - cov, because a lapse only scales
/// that. A place is an index into its segments.
class KalmanFilter {
 public:
  /// The prior must outlive it.
  KalmanFilter(const Prior& prior, std::vector<SegmentIndex> segments, double time_s);

  void predict(double time_s);
  /// Takes in readings at these places, oldest first, and moves on to the time of the last. The
  /// result has their innovations.
  Conditioning<> correct(std::span<const Residual> readings, Segments places);

  double time_s() const { return time_s_; }
  const Vector& mean() const { return mean_; }
  auto explained_variances() const { return explained_.diagonal(); }
  Matrix explained(Segments row_places, Segments column_places) const;

 private:
  const Prior& prior_;
  std::vector<SegmentIndex> segments_;
  double time_s_;
  Vector mean_;
  Matrix explained_;
};

}  // namespace roadsense::fusion
