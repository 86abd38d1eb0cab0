#pragma once

#include <span>
#include <vector>

#include "sim/render/map/street_names.hpp"

namespace roadsense {

/// The shortest way through these segments, in order. Throws InputError if there is none.
std::vector<SegmentIndex> route_through(const Network& network,
                                        std::span<const SegmentIndex> stops);

/// From one end of a street to the other, in the direction in which it can be followed further.
std::vector<SegmentIndex> route_along(const Network& network, const Street& street);

/// By its shape, since a replay has no lengths. A lone point reaches to its nearest successor.
double drawn_length_m(const Network& network, SegmentIndex s);

}  // namespace roadsense
