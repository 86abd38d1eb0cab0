#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <roadsense/network.hpp>
#include <span>
#include <vector>

#include "core/road/segment_numbers.hpp"

namespace roadsense {

/// A network's links with a cost each, listed by the segment from which a search follows them.
class WeightedLinks {
 public:
  enum class Direction { forwards, backwards, both };
  struct Arc {
    SegmentIndex to = 0;
    /// Its place in `network.links()`.
    std::uint32_t link = 0;
    double cost = 0;
  };

  /// Links of infinite cost are left out.
  WeightedLinks(const Network& network, Direction direction,
                const std::function<double(const Link&)>& cost_of);

  std::span<const Arc> from(SegmentIndex s) const {
    return {arcs_.data() + starts_[s], arcs_.data() + starts_[s + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<Arc> arcs_;
};

/// Boost.Graph's searches, on a graph that the caller reveals as they go. Offer the sources, and
/// then on each visit the nodes that come next, with the whole cost of the way to them:
///
///     search.offer(origin, 0);
///     search.dijkstra([&](SegmentIndex s, double time_s) {
///       if (s == destination) return search.stop();
///       for (SegmentIndex next : network.successors(s)) search.offer(next, time_s + on(next));
///     });
///
/// Of two ways of equal cost, the first offered stays. For one thread at a time.
class GraphSearch {
 public:
  /// A segment, or any other number.
  using Node = std::uint32_t;
  using Visit = std::function<void(Node node, double cost)>;
  static constexpr double kUnreached = std::numeric_limits<double>::infinity();

  struct Label {
    Node node = 0;
    /// The place in `labels()` of the node before it. A source has its own.
    std::uint32_t previous = 0;
    double cost = kUnreached;
  };

  /// Sparse storage: work and memory follow what the search reaches.
  GraphSearch() = default;
  /// Dense storage for the nodes below `nodes`: faster where it reaches many, or is used again.
  explicit GraphSearch(std::size_t nodes) : dense_(nodes, kNone) {}

  /// An infinite cost is no offer. None may be below 0, or below the cost of the present visit.
  void offer(Node node, double cost) {
    if (cost < this->cost(node)) add_offer(node, cost);
  }
  void offer(std::span<const Node> nodes, double cost) {
    for (const Node node : nodes) offer(node, cost);
  }

  /// Visits each node once, at its least cost, and the cheapest first.
  void dijkstra(const Visit& visit);
  /// The whole tree of shortest paths.
  void dijkstra(const WeightedLinks& links);
  /// Visits each node once, at the cost of its first offer, and in the order of those.
  void breadth_first(const Visit& visit);
  /// Makes this visit the last.
  void stop() { stopped_ = true; }
  /// Comes between two searches, and takes time only for what the last one reached.
  void clear();

  /// Of every node that was offered, in the order of the first offers. One that has not been
  /// visited has the best so far.
  std::span<const Label> labels() const { return labels_; }
  std::vector<Node> nodes() const;
  /// kUnreached if it was not offered.
  double cost(Node node) const {
    const std::uint32_t place = place_of(node);
    return place == kNone ? kUnreached : labels_[place].cost;
  }
  /// From a source up to and with `node`; empty if it was not offered.
  std::vector<Node> path_to(Node node) const;

 private:
  struct Graph;
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  std::uint32_t place_of(Node node) const {
    return dense_.empty() ? sparse_.find(node).value_or(kNone) : dense_[node];
  }
  void add_offer(Node node, double cost);

  /// Each node's place in `labels_` stands in one of these two.
  std::vector<std::uint32_t> dense_;
  SegmentNumbers sparse_;
  std::vector<Label> labels_;
  std::vector<std::uint8_t> colours_;
  /// Of the present visit, each with the place of its node in place of the node.
  std::vector<Label> offers_;
  std::uint32_t visiting_ = kNone;
  bool stopped_ = false;
};

/// `from`, and then the segments fewest links away in either direction, until they are `count` or
/// a few more.
std::vector<SegmentIndex> nearest_by_links(const Network& network, SegmentIndex from,
                                           std::size_t count);

}  // namespace roadsense
