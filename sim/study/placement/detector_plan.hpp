#pragma once

#include <optional>
#include <vector>

#include "sim/setup/setup.hpp"

namespace roadsense {

/// Means over the scored part of the period.
struct UsualSpread {
  double squared_scale = 0;
  double flicker_variance = 0;
};

/// By segment.
std::vector<UsualSpread> usual_spreads(const Setup& setup);

struct DetectorRequest {
  std::size_t count = 10;
  std::vector<SegmentIndex> existing;
  /// Left out, every segment.
  std::optional<std::vector<SegmentIndex>> candidates;
};

/// Where fixed detectors should go, and what the model expects of them over the run's period.
struct DetectorPlan {
  std::vector<SegmentIndex> existing;
  /// The allowed sites that have no detector yet.
  std::vector<SegmentIndex> candidates;
  /// The best first.
  std::vector<SegmentIndex> sites;
  /// With the existing detectors alone, and then after each site.
  std::vector<double> rmse_kmh;
  /// By segment: its error with no detector at all, and with all of them.
  std::vector<double> prior_sd_kmh;
  std::vector<double> sd_kmh;
};

/// From the model alone: it reads no speed of the period. Throws an InputError if there are too few
/// candidates, or if the plan would not fit in memory.
DetectorPlan plan_detectors(const Setup& setup, const DetectorRequest& request);

}  // namespace roadsense
