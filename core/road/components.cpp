#include "core/road/components.hpp"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace roadsense {

std::vector<SegmentIndex> largest_connected_part(const Network& network,
                                                 const std::vector<bool>& usable) {
  const auto is_usable = [&](SegmentIndex s) { return usable.empty() || usable[s]; };
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  for (const Link& link : network.links()) {
    if (is_usable(link.from) && is_usable(link.to)) edges.emplace_back(link.from, link.to);
  }
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_sorted, edges.begin(),
                                                   edges.end(), network.size());
  std::vector<std::size_t> part_of(network.size());
  std::vector<std::size_t> sizes(boost::strong_components(
      graph, boost::make_iterator_property_map(part_of.begin(), get(boost::vertex_index, graph))));
  for (SegmentIndex s = 0; s < network.size(); ++s) sizes[part_of[s]] += is_usable(s) ? 1 : 0;

  const std::size_t largest = std::max_element(sizes.begin(), sizes.end()) - sizes.begin();
  std::vector<SegmentIndex> members;
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    if (part_of[s] == largest && is_usable(s)) members.push_back(s);
  }
  return members;
}

}  // namespace roadsense
