#include "core/road/paths.hpp"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <cmath>
#include <limits>

#include "core/base/quantile.hpp"

namespace roadsense {
namespace {

struct Arc {
  double weight = 0;
};

}  // namespace

struct Paths::Graph : boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Arc,
                                                         boost::no_property, SegmentIndex> {
  using compressed_sparse_row_graph::compressed_sparse_row_graph;
  const compressed_sparse_row_graph& base() const { return *this; }
};

Paths::Paths(const Network& network, std::span<const double> weights) {
  std::vector<std::pair<SegmentIndex, SegmentIndex>> ends;
  std::vector<Arc> arcs;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const Link& link = network.links()[i];
    ends.emplace_back(link.from, link.to);
    ends.emplace_back(link.to, link.from);
    arcs.insert(arcs.end(), 2, {weights[i]});
  }
  graph_ = std::make_unique<Graph>(boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(),
                                   arcs.begin(), network.size());
}

Paths::~Paths() = default;

std::vector<double> Paths::from(SegmentIndex source) const {
  const auto& graph = graph_->base();
  std::vector<double> distances(num_vertices(graph));
  boost::dijkstra_shortest_paths_no_color_map(
      graph, source,
      boost::weight_map(get(&Arc::weight, graph))
          .distance_map(distances.data())
          .distance_inf(std::numeric_limits<double>::infinity()));
  return distances;
}

double typical_spacing_m(const Network& network) {
  std::vector<double> lengths;
  for (const Link& link : network.links()) {
    if (link.length_m > 0) lengths.push_back(link.length_m);
  }
  if (!lengths.empty()) return quantile(lengths, 0.5);
  return std::max(1.0, extent_m(network) / std::sqrt(network.size()));
}

double extent_m(const Network& network) {
  Point low = network.midpoint(0);
  Point high = low;
  for (SegmentIndex s = 1; s < network.size(); ++s) {
    const Point p = network.midpoint(s);
    low = {std::min(low.x, p.x), std::min(low.y, p.y)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y)};
  }
  return distance(low, high);
}

}  // namespace roadsense
