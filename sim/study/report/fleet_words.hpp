#pragma once

#include <span>
#include <string>

#include "sim/metrics/run_summary.hpp"
#include "sim/scenario/scenario.hpp"

namespace roadsense {
// How reports speak of a fleet.

/// Its name, or else what it is of, as `buses`. No two groups of a fleet have the same.
std::string group_label(const Scenario& scenario, std::size_t group);

/// `40 buses, 1 taxi and 5 detectors`. `sizes` go by group, and a group with none is left out.
std::string fleet_text(const Scenario& scenario, std::span<const double> sizes);

/// `car`, `bus`, `taxi` or `detector` where the whole fleet is of that kind, and else `sensor`.
std::string member_noun(const Scenario& scenario);

/// What more seeds would not make surer.
std::string beyond_intervals(const TrafficOptions& traffic);

struct FleetWords {
  FleetWords(const Scenario& scenario, const RunSummary& summary);

  /// As fleet_text.
  std::string fleet;
  std::string member;
  /// All members hold the same map, near enough.
  bool is_one_map = false;
  /// `the fleet's map`, or `a car's own map`.
  std::string map;
};

std::string capitalised(std::string text);

}  // namespace roadsense
