#include "core/road/regions.hpp"

#include <algorithm>
#include <limits>

#include "core/road/components.hpp"

namespace roadsense {

std::vector<std::uint32_t> regions_of(const Network& network, std::size_t most) {
  constexpr std::size_t kSmallestRegion = 16;
  const std::size_t count = std::min(most, network.size() / kSmallestRegion);
  const std::vector<SegmentIndex> connected = largest_connected_part(network);
  std::vector<std::uint32_t> region(network.size());
  std::vector<std::uint32_t> hops(network.size(), std::numeric_limits<std::uint32_t>::max());

  // Each new centre is the segment farthest from all others, and takes what lies nearer to it.
  for (std::uint32_t next = 0; next < count; ++next) {
    std::vector<SegmentIndex> queue;
    const auto claim = [&](SegmentIndex s, std::uint32_t distance) {
      if (distance >= hops[s]) return;
      hops[s] = distance;
      region[s] = next;
      queue.push_back(s);
    };
    claim(*std::max_element(connected.begin(), connected.end(),
                            [&](SegmentIndex a, SegmentIndex b) { return hops[a] < hops[b]; }),
          0);
    for (std::size_t head = 0; head < queue.size();) {
      const SegmentIndex s = queue[head++];
      for (const SegmentIndex after : network.successors(s)) claim(after, hops[s] + 1);
      for (const SegmentIndex before : network.predecessors(s)) claim(before, hops[s] + 1);
    }
  }
  return region;
}

}  // namespace roadsense
