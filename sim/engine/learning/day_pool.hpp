#pragma once

#include <cstddef>
#include <roadsense/simulation.hpp>

#include "sim/setup/setup.hpp"

namespace roadsense {

/// Simulates the vehicles of `days` days once, and returns traffic that plays one of them back, by
/// a run's seed. The true speeds are exact. A car of the fleet then crosses a segment at the mean
/// speed of the vehicles that left it in that step, where otherwise it queues among them.
///
/// Throws InputError unless the traffic is of vehicles, and nothing in the scenario acts on them.
Simulation::MakeTraffic pool_of_days(const Setup& setup, std::size_t days);

}  // namespace roadsense
