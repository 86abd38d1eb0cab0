#pragma once

#include <cmath>
#include <functional>
#include <roadsense/fusion.hpp>
#include <span>
#include <vector>

#include "core/model/prior.hpp"
#include "core/road/speeds.hpp"

namespace roadsense {

/// An observation of the process f: the speed less its usual value, over the prior's scale.
struct Residual {
  double time_s = 0;
  SegmentIndex segment = 0;
  double value = 0;
  double noise_variance = 0;
};

/// One that states no noise has that of the fleet's best sensor.
Reading to_reading(const Prior& prior, const Observation& observation);
/// How far one vehicle's speed over a segment may lie from the mean speed there, in (km/h)^2. It
/// grows with the speed, so that readings weighted by it average to the distance over the time.
double crossing_variance(const Prior& prior, SegmentIndex s, double time_s, double speed_kmh);

Residual to_residual(const PriorMoments& moments, const Reading& reading);
inline Residual to_residual(const Prior& prior, const Reading& reading) {
  return to_residual(prior.profile->at(reading.segment, reading.time_s), reading);
}

std::vector<SegmentIndex> segments_of(std::span<const Residual> readings);

/// The correlation of f over a lapse of time.
inline double persistence(const Prior& prior, double lapse_s) {
  return std::exp(-std::abs(lapse_s) / prior.time_scale_s);
}

/// Which readings an agent keeps.
struct Retention {
  /// Ignored with `memory: forever`, where repeats are merged and nothing is dropped.
  std::size_t window = 0;
  /// Drop first what a newer reading of the same segment has superseded, not simply the oldest.
  bool superseded_first = false;
};

/// The readings that are kept, in the order of their adding.
class ResidualWindow {
 public:
  /// Called just before the reading at that place is removed.
  using Removing = std::function<void(std::size_t)>;

  ResidualWindow(const Prior& prior, Retention retention) : prior_(&prior), retention_(retention) {}

  /// Appends `reading`, merged with a repeat of it if there is one, and makes room for it.
  void add(
      Residual reading, const Removing& removing = [](std::size_t) {});
  std::span<const Residual> readings() const { return readings_; }

 private:
  std::size_t least_useful(SegmentIndex incoming) const;

  const Prior* prior_;
  Retention retention_;
  std::vector<Residual> readings_;
};

}  // namespace roadsense
