#pragma once

#include <span>
#include <vector>

#include "sim/traffic/vehicles/road_layout.hpp"

namespace roadsense::vehicles {

/// The green that holds at `time_s`, or else the next, with its ends on that clock.
SignalPlan::Green green_from(const SignalPlan& plan, double time_s);

double green_share(const SignalPlan& plan);
/// Of a vehicle that comes at a random moment, to an empty stop line.
double mean_red_wait_s(const SignalPlan& plan);

/// Gives each signal whose source has no plan one by Webster's rules, for these flows by segment.
/// Approaches along one axis share a phase. Returns all plans, as the layout's turns number them.
std::vector<SignalPlan> plan_signals(RoadLayout& layout, std::span<const double> flows_vph);

}  // namespace roadsense::vehicles
