#pragma once

#include <roadsense/network.hpp>
#include <vector>

namespace roadsense {

/// The largest strongly connected part, in rising order. With `usable` given, only of those
/// segments; it is empty if none is usable.
std::vector<SegmentIndex> largest_connected_part(const Network& network,
                                                 const std::vector<bool>& usable = {});

}  // namespace roadsense
