#pragma once

#include "sim/traffic/vehicles/traffic_plan.hpp"

namespace roadsense::vehicles {

/// The level of made-up demand at which the morning's rush has queues, and yet does not lock up. It
/// is found by trial mornings, from the plan's own level on. A town breaks down within a narrow
/// range, which a static assignment cannot foretell.
double rush_hour_vph(const TrafficPlan& plan);

}  // namespace roadsense::vehicles
