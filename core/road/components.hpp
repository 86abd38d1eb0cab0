#pragma once

#include <roadsense/network.hpp>
#include <vector>

namespace roadsense {

/// The largest strongly connected part, in rising order. With `usable` given, only of those
/// segments; it is empty if none is usable.
std::vector<SegmentIndex> largest_connected_part(const Network& network,
                                                 const std::vector<bool>& usable = {});

/// The `wanted` segments, and short ways between those in the network's largest strongly connected
/// part, so that each of these can be reached from every other.
std::vector<bool> joined_up(const Network& network, std::vector<bool> wanted);

}  // namespace roadsense
