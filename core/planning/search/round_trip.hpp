#pragma once

#include <roadsense/policy.hpp>
#include <span>
#include <vector>

namespace roadsense::planning {

/// `stops` in an order that makes a short closed route, starting with the nearest to `from`. Those
/// that cannot be reached are left out.
std::vector<SegmentIndex> round_trip(const AgentView& agent, SegmentIndex from,
                                     std::span<const SegmentIndex> stops);

}  // namespace roadsense::planning
