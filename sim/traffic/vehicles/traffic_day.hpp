#pragma once

#include <cstdint>
#include <vector>

namespace roadsense {
/// How demand changes through a run.
struct DemandProfile {
  /// It follows a working day, with 1 at the morning's peak.
  bool daily = false;
  /// Or else a factor for each hour of the run, of which the last is held. With none it is 1.
  std::vector<double> hourly = {};
  /// Of the start of the run, in seconds from some midnight.
  double clock_s = 0;

  double at(double time_s) const;
  bool operator==(const DemandProfile&) const = default;
};

/// What sets one simulated day apart.
struct TrafficDay {
  std::uint64_t seed = 1;
  /// Multiplies the plan's demand.
  double scale = 1;
  DemandProfile profile = {};
  double duration_s = 0;
  /// It is asked for its speeds at multiples of this.
  double step_s = 60;
  /// The period of the mean that is a road's true speed.
  double averaging_s = 300;
  /// An hour on a thousand segments.
  double incident_rate = 0;
  /// Shares of the trips that carry a sensor. A larger share holds the trips of a smaller one.
  std::vector<double> equipped = {};
  /// The share of the drivers who route on the map that the traffic is given.
  double guided = 0;
  /// It is a day of history, which must not have the very trips of the run.
  bool is_earlier = false;
  /// Made-up demand has none of the spread that sets days apart.
  bool is_average = false;
};

}  // namespace roadsense
