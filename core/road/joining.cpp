#include "core/road/joining.hpp"

#include "core/road/components.hpp"
#include "core/road/graph_search.hpp"

namespace roadsense {
namespace {

using Neighbours = std::span<const SegmentIndex> (Network::*)(SegmentIndex) const;

/// The fewest segments that lead from `start`, itself aside, to one that is `joined`.
std::vector<SegmentIndex> way_to(const std::vector<bool>& joined, SegmentIndex start,
                                 const Network& network, Neighbours neighbours) {
  GraphSearch search;
  std::vector<SegmentIndex> way;
  search.offer((network.*neighbours)(start), 1);
  search.breadth_first([&](SegmentIndex s, double links) {
    if (!joined[s]) return search.offer((network.*neighbours)(s), links + 1);
    way = search.path_to(s);
    search.stop();
  });
  return way;
}

}  // namespace

std::vector<bool> joined_up(const Network& network, std::vector<bool> wanted) {
  std::vector<bool> reachable(network.size());
  for (const SegmentIndex s : largest_connected_part(network)) reachable[s] = wanted[s];
  std::vector<bool> joined(network.size());
  for (const SegmentIndex s : largest_connected_part(network, reachable)) joined[s] = true;

  for (SegmentIndex start = 0; start < network.size(); ++start) {
    if (!reachable[start] || joined[start]) continue;
    const auto there = way_to(joined, start, network, &Network::successors);
    const auto back = way_to(joined, start, network, &Network::predecessors);
    joined[start] = true;
    for (const auto* way : {&there, &back}) {
      for (const SegmentIndex s : *way) joined[s] = wanted[s] = true;
    }
  }
  return wanted;
}

}  // namespace roadsense
