#pragma once

#include "sim/setup/setup.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

/// The scenario's traffic for its seed. `setup` must outlive it.
std::unique_ptr<TrafficSource> make_traffic(const Setup& setup);

/// What a sensor without noise reads. Where a recording's gaps are empty roads, that is the speed
/// limit; elsewhere a gap stays NaN.
double speed_to_read(const Setup& setup, SegmentIndex s, double time_s, double truth_kmh);

}  // namespace roadsense
