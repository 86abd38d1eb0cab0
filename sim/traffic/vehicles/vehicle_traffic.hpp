#pragma once

#include <memory>

#include "sim/traffic/traffic_source.hpp"
#include "sim/traffic/vehicles/traffic_day.hpp"

namespace roadsense {

namespace vehicles {
struct TrafficPlan;
}

/// Traffic of single vehicles on trips. It has run for a while before time 0. The plan must outlive
/// it.
std::unique_ptr<TrafficSource> make_vehicle_traffic(const vehicles::TrafficPlan& plan,
                                                    TrafficDay day);

}  // namespace roadsense
