#include "core/road/joining.hpp"

#include <unordered_map>

#include "core/road/components.hpp"

namespace roadsense {
namespace {

using Neighbours = std::span<const SegmentIndex> (Network::*)(SegmentIndex) const;

/// The fewest segments that lead from `start`, itself aside, to one that is `joined`.
std::vector<SegmentIndex> way_to(const std::vector<bool>& joined, SegmentIndex start,
                                 const Network& network, Neighbours neighbours) {
  std::unordered_map<SegmentIndex, SegmentIndex> came_from{{start, start}};
  std::vector<SegmentIndex> queue{start};
  std::size_t head = 0;
  for (; !joined[queue.at(head)]; ++head) {
    for (const SegmentIndex next : (network.*neighbours)(queue[head])) {
      if (came_from.try_emplace(next, queue[head]).second) queue.push_back(next);
    }
  }
  std::vector<SegmentIndex> way;
  for (SegmentIndex s = queue[head]; s != start; s = came_from[s]) way.push_back(s);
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
