#pragma once

#include <memory>

#include "sim/io/demand/read_demand.hpp"
#include "sim/setup/setup.hpp"
#include "sim/traffic/vehicles/vehicle_traffic.hpp"

namespace roadsense {
// `demand` is null where it is made from the map.

/// Where `traffic.model` is left out.
TrafficModel usual_traffic_model(const TrafficOptions& traffic, const Network& network);

/// Chooses the model of simulated traffic, fills in its defaults, and refuses keys that it has no
/// use for.
void settle_traffic_model(Scenario& scenario, const Network& network);

/// A table of trips gives the run its start and its duration, where `time` does not.
void time_by_trips(Setup& setup, const DemandFile& demand);

/// Where `time` sets no end.
void end_after_last_trip(TimeOptions& time, double last_departure_s);

/// Of given demand at its peak. A made-up town is planned for its own level, so that to scale its
/// demand is to load the same signals and habits more or less.
double peak_factor(const TrafficOptions& traffic);

std::shared_ptr<const vehicles::TrafficPlan> plan_traffic(const Setup& setup,
                                                          const DemandFile* demand);

/// Counts the agents that shares of the traffic come to, and refuses a run with too many trips or
/// none.
void count_trips(Setup& setup);

/// For one group, of so many trips.
void count_share(FleetGroup& group, double trips, const Origin& origin);

/// Of the built-in model or of SUMO, whichever the set-up has planned.
std::unique_ptr<TrafficSource> make_day(const Setup& setup, const TrafficDay& day);

/// The day of the scenario's seed and date.
TrafficDay traffic_day(const Setup& setup);

/// The run's hours on some earlier days, which are the same for every seed.
SpeedGrid earlier_days(const Setup& setup);

}  // namespace roadsense
