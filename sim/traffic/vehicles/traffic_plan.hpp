#pragma once

#include <memory>
#include <vector>

#include "sim/traffic/vehicles/demand.hpp"

namespace roadsense::vehicles {

/// All of the vehicle model that is the same on every day: the roads, the demand and its level, the
/// signals' plans, and the costs that drivers have come to expect. It is found by a static
/// assignment of the peak hour.
struct TrafficPlan {
  /// With no `table`, demand is made up. Drivers know a table's demand as it is at the peak, which
  /// is `peak_factor` times its own level. The network must outlive the plan.
  TrafficPlan(const Network& network, std::span<const StatedTurn> stated,
              const std::shared_ptr<const DemandTable>& table, double peak_factor);
  TrafficPlan(const TrafficPlan&) = delete;
  TrafficPlan& operator=(const TrafficPlan&) = delete;

  RoadLayout layout;
  Router router;
  std::unique_ptr<Demand> demand;
  /// The demand's level in trips an hour, before a day's scale and profile.
  double vph = 0;
  std::vector<SignalPlan> signals;

  // By turn.
  /// The turn and the segment that it leads to, with no wait.
  std::vector<float> free_s;
  /// The mean wait at its line with no vehicle ahead: for green, or for a gap.
  std::vector<float> line_wait_s;
  /// Each driver goes by one of these. They differ a little, which spreads the routes.
  std::vector<std::vector<float>> habits_s;

  // By segment.
  std::vector<double> peak_flows_vph;
  /// The speed of a vehicle that finds it empty.
  std::vector<double> empty_kmh;
};

}  // namespace roadsense::vehicles
