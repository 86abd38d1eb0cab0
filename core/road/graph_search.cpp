#include "core/road/graph_search.hpp"

#include <algorithm>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/property_map/function_property_map.hpp>
#include <cmath>
#include <numeric>

namespace roadsense {

WeightedLinks::WeightedLinks(const Network& network, Direction direction,
                             const std::function<double(const Link&)>& cost_of)
    : starts_(network.size() + 2) {
  std::vector<double> costs;
  costs.reserve(network.links().size());
  for (const Link& link : network.links()) costs.push_back(cost_of(link));
  const auto for_each_arc = [&](const auto& take) {
    for (std::uint32_t i = 0; i < costs.size(); ++i) {
      const Link& link = network.links()[i];
      if (std::isinf(costs[i])) continue;
      if (direction != Direction::backwards) take(link.from, Arc{link.to, i, costs[i]});
      if (direction != Direction::forwards) take(link.to, Arc{link.from, i, costs[i]});
    }
  };
  // A counting sort, whose placing moves each start down by one entry.
  for_each_arc([&](SegmentIndex from, const Arc&) { ++starts_[from + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  arcs_.resize(starts_.back());
  for_each_arc([&](SegmentIndex from, const Arc& arc) { arcs_[starts_[from + 1]++] = arc; });
}

/// The search as Boost.Graph sees it. Its vertices are places in `labels_`, so that all its maps
/// grow with the search, and the edges out of one are the offers of its visit.
struct GraphSearch::Graph {
  using vertex_descriptor = std::uint32_t;
  using edge_descriptor = const Label*;
  using out_edge_iterator = boost::counting_iterator<edge_descriptor>;
  using degree_size_type = std::size_t;
  using directed_category = boost::directed_tag;
  using edge_parallel_category = boost::allow_parallel_edge_tag;
  using traversal_category = boost::incidence_graph_tag;
  using Places = boost::counting_iterator<vertex_descriptor>;

  /// Places are given out in the order of a breadth-first search, so they are its queue.
  struct Queue {
    const GraphSearch& search;
    vertex_descriptor head = 0;

    bool empty() const { return search.stopped_ || head == search.labels_.size(); }
    vertex_descriptor top() const { return head; }
    void pop() { ++head; }
    void push(vertex_descriptor /*place*/) {}
  };

  GraphSearch& search;
  const Visit& visit;

  /// Returns the end of their places.
  Places place_sources() const {
    for (const Label& source : search.offers_) {
      double& cost = search.labels_[source.node].cost;
      cost = std::min(cost, source.cost);
    }
    return Places(search.labels_.size());
  }

  /// A property map that follows `items` as that grows.
  template <typename Item, typename Member = std::identity>
  static auto map_of(std::vector<Item>& items, Member member = {}) {
    return boost::make_function_property_map<vertex_descriptor>([
      &items, member
    ](vertex_descriptor at) -> auto& { return std::invoke(member, items[at]); });
  }

  friend std::pair<out_edge_iterator, out_edge_iterator> out_edges(vertex_descriptor place,
                                                                   const Graph& graph) {
    return graph.offers_from(place);
  }
  friend std::size_t out_degree(vertex_descriptor /*place*/, const Graph& /*graph*/) { return 0; }
  friend vertex_descriptor source(edge_descriptor offer, const Graph&) { return offer->previous; }
  friend vertex_descriptor target(edge_descriptor offer, const Graph&) { return offer->node; }

  std::pair<out_edge_iterator, out_edge_iterator> offers_from(vertex_descriptor place) const {
    search.offers_.clear();
    search.visiting_ = place;
    if (!search.stopped_) visit(search.labels_[place].node, search.labels_[place].cost);
    return {search.offers_.data(), search.offers_.data() + search.offers_.size()};
  }
};

void GraphSearch::add_offer(Node node, double cost) {
  const auto next = static_cast<std::uint32_t>(labels_.size());
  const std::uint32_t place =
      dense_.empty() ? sparse_.add(node).first : dense_[node] = std::min(dense_[node], next);
  offers_.push_back({place, visiting_, cost});
  if (place != next) return;
  labels_.push_back({node, place});
  colours_.push_back(boost::white_color);
}

void GraphSearch::dijkstra(const Visit& visit) {
  const Graph graph{*this, visit};
  boost::dijkstra_shortest_paths_no_init(
      graph, Graph::Places(0), graph.place_sources(),
      Graph::map_of(
          labels_, [](Label & label) -> auto& { return label.previous; }),
      Graph::map_of(
          labels_, [](Label & label) -> auto& { return label.cost; }),
      boost::make_function_property_map<const Label*>(
          [](const Label* offer) { return offer->cost; }),
      boost::typed_identity_property_map<std::uint32_t>(), std::less<>(),
      [](double /*so_far*/, double offered) { return offered; }, 0.0,
      boost::default_dijkstra_visitor(), Graph::map_of(colours_));
}

void GraphSearch::dijkstra(const WeightedLinks& links) {
  dijkstra([&](SegmentIndex s, double so_far) {
    for (const WeightedLinks::Arc& arc : links.from(s)) offer(arc.to, so_far + arc.cost);
  });
}

void GraphSearch::breadth_first(const Visit& visit) {
  struct Labeller : boost::default_bfs_visitor {
    static void tree_edge(const Label* offer, const Graph& graph) {
      Label& label = graph.search.labels_[offer->node];
      label = {label.node, offer->previous, offer->cost};
    }
  };
  const Graph graph{*this, visit};
  Graph::Queue queue{*this};
  boost::breadth_first_visit(graph, Graph::Places(0), graph.place_sources(), queue, Labeller(),
                             Graph::map_of(colours_));
}

void GraphSearch::clear() {
  for (std::size_t i = 0; i < labels_.size() && !dense_.empty(); ++i) {
    dense_[labels_[i].node] = kNone;
  }
  sparse_ = {};
  labels_.clear();
  colours_.clear();
  offers_.clear();
  stopped_ = false;
}

std::vector<GraphSearch::Node> GraphSearch::nodes() const {
  std::vector<Node> all(labels_.size());
  std::ranges::transform(labels_, all.begin(), &Label::node);
  return all;
}

std::vector<GraphSearch::Node> GraphSearch::path_to(Node node) const {
  std::vector<Node> path;
  for (std::uint32_t place = place_of(node), after = kNone; place != after;) {
    path.push_back(labels_[place].node);
    after = std::exchange(place, labels_[place].previous);
  }
  std::ranges::reverse(path);
  return path;
}

std::vector<SegmentIndex> nearest_by_links(const Network& network, SegmentIndex from,
                                           std::size_t count) {
  GraphSearch search;
  search.offer(from, 0);
  search.breadth_first([&](SegmentIndex s, double links) {
    if (search.labels().size() >= count) return search.stop();
    search.offer(network.successors(s), links + 1);
    search.offer(network.predecessors(s), links + 1);
  });
  return search.nodes();
}

}  // namespace roadsense
