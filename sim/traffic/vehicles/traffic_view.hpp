#pragma once

#include "sim/traffic/vehicles/passage_log.hpp"

namespace roadsense::vehicles {

/// Of the step from `from_s` that the queues have just run through.
TrafficView view_of(const TrafficPlan& plan, const LaneQueues& queues, const PassageLog& log,
                    double from_s);

}  // namespace roadsense::vehicles
