#pragma once

#include "sim/setup/setup.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

/// The scenario's traffic for its seed. `setup` must outlive it.
std::unique_ptr<TrafficSource> make_traffic(const Setup& setup);

}  // namespace roadsense
