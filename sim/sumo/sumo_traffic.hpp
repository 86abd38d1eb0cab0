#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/traffic/traffic_source.hpp"
#include "sim/traffic/vehicles/traffic_day.hpp"

namespace roadsense {

/// All of a SUMO model that is the same on every seed.
struct SumoPlan {
  /// It must outlive the plan.
  const Network* network = nullptr;
  std::filesystem::path config;
  std::vector<std::string> arguments;
  /// The start of the run on SUMO's clock.
  double start_s = 0;
  /// By segment, the speed of a vehicle that finds it empty.
  std::vector<double> empty_kmh;

  // Of the trips during the run. They are known only after `survey_trips`.
  std::map<std::string, double> trips_by_type;
  std::vector<std::pair<SegmentIndex, SegmentIndex>> trip_ends;
  double last_departure_s = 0;
};

/// Has SUMO list its trips until so long after the start, which takes little time as none is
/// driven.
void survey_trips(SumoPlan& plan, double duration_s);

/// SUMO, run up to time 0 in a process of its own. `equipped_types` go with the day's shares, and
/// an empty one is all. The plan must outlive it.
std::unique_ptr<TrafficSource> make_sumo_traffic(
    const SumoPlan& plan, const TrafficDay& day,
    const std::vector<std::vector<std::string>>& equipped_types = {});

}  // namespace roadsense
