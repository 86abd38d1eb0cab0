#pragma once

#include <functional>
#include <limits>
#include <roadsense/policy.hpp>

#include "core/road/graph_search.hpp"

// Searches over the moves that are legal for an agent.
namespace roadsense::planning {

/// The segments that it can reach from `start`, which comes first. A cost is a number of links.
GraphSearch surroundings(const AgentView& agent, SegmentIndex start, std::size_t most_links,
                         std::size_t most_segments = std::numeric_limits<std::size_t>::max());

/// Calls `is_last(segment, after_s)` for the segments that it can reach from `start`, the soonest
/// first by the usual travel times, and returns the walk to the one for which that holds, if any.
/// The start itself comes when a loop leads back to it.
Walk quickest_walk(const AgentView& agent, SegmentIndex start,
                   const std::function<bool(SegmentIndex, double)>& is_last);

}  // namespace roadsense::planning
