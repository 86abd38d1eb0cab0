#pragma once

#include <limits>
#include <vector>

#include "core/road/speeds.hpp"

// What a run came to road by road, route by route and incident by incident. NaN is what was not
// measured, or never happened.
namespace roadsense {

/// By SegmentIndex. Errors pool the steps after the warm-up, and the others the whole run.
struct SegmentOutcomes {
  std::vector<double> readings;
  /// Of the fleet's last reading. Until the first, it counts from the start of the run.
  std::vector<double> mean_age_s;
  /// Of the cars' own maps; a bias is the map less the truth.
  std::vector<double> agent_rmse_kmh;
  std::vector<double> agent_bias_kmh;
  /// Of the best of all cars' maps.
  std::vector<double> rmse_kmh;
  std::vector<double> bias_kmh;
  std::vector<double> congested_s;
  /// These two are of the time after the warm-up. Only traffic with vehicles has a count.
  std::vector<double> vehicles;
  std::vector<double> true_speed_kmh;
};

/// What one group of the fleet did in the whole run.
struct GroupOutcome {
  double agents = 0;
  double readings = 0;
  double distance_km = 0;
  double cost = 0;
  /// Those that it read, and those that no other group read.
  double segments = 0;
  double sole_segments = 0;
};

/// Means over the times at which a listed route was scored.
struct RouteOutcome {
  /// Its start, the segments that it must pass, and its end.
  std::vector<SegmentIndex> stops;
  double length_m = 0;
  double free_flow_s = 0;
  double true_s = 0;
  double predicted_s = 0;
  double absolute_error_s = 0;
  double lost_s = 0;
};

struct IncidentOutcome {
  static constexpr double kNever = std::numeric_limits<double>::quiet_NaN();

  SegmentIndex segment = 0;
  double start_s = 0;
  double end_s = 0;
  double severity = 0;
  /// It came with the generated traffic, and is no event of the scenario.
  bool generated = false;
  double seen_s = kNever;
  AgentId seen_by = 0;
  SegmentIndex seen_on = 0;
  double most_agents_knew_s = kNever;
  double stations_knew_s = kNever;
};

}  // namespace roadsense
