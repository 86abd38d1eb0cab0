#include "core/road/components.hpp"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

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
