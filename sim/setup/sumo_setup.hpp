#pragma once

#include <memory>
#include <optional>

#include "sim/setup/setup.hpp"
#include "sim/sumo/sumo_traffic.hpp"

namespace roadsense {

/// What the configuration says of the run's period.
struct SumoPeriod {
  /// The start of the run on SUMO's clock.
  double start_s = 0;
  /// How far the trips must be surveyed; 0 if nothing needs them.
  double survey_s = 0;
};

/// Gives the run its start, and its duration where the configuration has an end.
SumoPeriod time_by_sumo(Setup& setup);

SumoPlan plan_sumo(const Setup& setup, SumoPeriod period);

/// With `setup.sumo_plan`: ends an open run soon after the last departure, and counts the agents
/// that shares of the traffic come to.
void count_sumo_trips(Setup& setup);

/// For each group that is a share of the traffic, the types of SUMO's that it equips. Empty is all.
std::vector<std::vector<std::string>> equipped_types(const Setup& setup);

}  // namespace roadsense
