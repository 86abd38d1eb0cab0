#include "core/road/regions.hpp"

#include <algorithm>

#include "core/road/components.hpp"
#include "core/road/graph_search.hpp"

namespace roadsense {

std::vector<std::uint32_t> regions_of(const Network& network, std::size_t most) {
  constexpr std::size_t kSmallestRegion = 16;
  const std::size_t count = std::min(most, network.size() / kSmallestRegion);
  const std::vector<SegmentIndex> connected = largest_connected_part(network);
  std::vector<std::uint32_t> region(network.size());
  std::vector<double> hops(network.size(), GraphSearch::kUnreached);
  GraphSearch search(network.size());
  // Each new centre is the segment farthest from all others, and takes what lies nearer to it.
  for (std::uint32_t next = 0; next < count; ++next) {
    search.clear();
    search.offer(std::ranges::max(connected, {}, [&](SegmentIndex s) { return hops[s]; }), 0);
    search.breadth_first([&](SegmentIndex s, double links) {
      if (links >= hops[s]) return;
      hops[s] = links;
      region[s] = next;
      search.offer(network.successors(s), links + 1);
      search.offer(network.predecessors(s), links + 1);
    });
  }
  return region;
}

}  // namespace roadsense
