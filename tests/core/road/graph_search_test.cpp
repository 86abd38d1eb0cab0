#include "core/road/graph_search.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <roadsense/random.hpp>
#include <string>

using namespace roadsense;

namespace {

constexpr SegmentIndex kNodes = 40;

/// Whole lengths, so that many ways tie.
Network random_links(std::uint64_t seed) {
  Random random(seed, "graph");
  std::vector<Segment> segments;
  std::vector<Link> links;
  for (SegmentIndex s = 0; s < kNodes; ++s) {
    segments.push_back({std::to_string(s), "", {{0, 0}}, 10});
    for (int i = 0; i < 2; ++i) {
      links.push_back({s, static_cast<SegmentIndex>(random.below(kNodes)),
                       1 + static_cast<double>(random.below(5))});
    }
  }
  return {segments, links};
}

std::vector<double> by_bellman_ford(const Network& network, WeightedLinks::Direction direction,
                                    const std::function<double(const Link&)>& cost_of,
                                    std::vector<double> costs) {
  for (SegmentIndex round = 0; round < kNodes; ++round) {
    for (const Link& link : network.links()) {
      if (direction != WeightedLinks::Direction::backwards) {
        costs[link.to] = std::min(costs[link.to], costs[link.from] + cost_of(link));
      }
      if (direction != WeightedLinks::Direction::forwards) {
        costs[link.from] = std::min(costs[link.from], costs[link.to] + cost_of(link));
      }
    }
  }
  return costs;
}

}  // namespace

TEST_CASE("a search finds the cheapest ways from several sources, in any storage and direction") {
  using enum WeightedLinks::Direction;
  const auto cost_of = [](const Link& link) {
    return link.length_m < 5 ? link.length_m : HUGE_VAL;
  };
  for (GraphSearch search : {GraphSearch(), GraphSearch(kNodes)}) {
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
      const Network network = random_links(seed);
      const auto direction = std::array{forwards, backwards, both}[seed % 3];
      const WeightedLinks links(network, direction, cost_of);
      std::vector<double> at_start(kNodes, HUGE_VAL);
      search.clear();
      search.offer(7, at_start[7] = 0);
      search.offer(3, 9);
      search.offer(3, at_start[3] = 2);
      search.dijkstra(links);

      const std::vector<double> best = by_bellman_ford(network, direction, cost_of, at_start);
      for (SegmentIndex s = 0; s < kNodes; ++s) {
        REQUIRE_EQ(search.cost(s), best[s]);
        const std::vector<SegmentIndex> path = search.path_to(s);
        REQUIRE_EQ(path.empty(), std::isinf(best[s]));
        if (path.empty()) continue;
        double cost = at_start[path.front()];
        for (std::size_t i = 1; i < path.size(); ++i) {
          double least = HUGE_VAL;
          for (const auto& arc : links.from(path[i - 1])) {
            if (arc.to == path[i]) least = std::min(least, network.links()[arc.link].length_m);
          }
          cost += least;
        }
        CHECK_EQ(cost, best[s]);
      }
    }
  }
}

TEST_CASE("at one a link, both searches visit the nearest first, and stop when told") {
  const Network network = random_links(1);
  const auto visits = [&](bool by_cost, std::size_t most) {
    GraphSearch search;
    std::vector<std::pair<SegmentIndex, double>> seen;
    const GraphSearch::Visit visit = [&](SegmentIndex s, double links) {
      seen.emplace_back(s, links);
      if (seen.size() == most) search.stop();
      search.offer(network.successors(s), links + 1);
    };
    search.offer(0, 0);
    by_cost ? search.dijkstra(visit) : search.breadth_first(visit);
    CHECK(std::ranges::is_sorted(seen, {}, [](const auto& at) { return at.second; }));
    std::ranges::sort(seen);
    return seen;
  };
  CHECK_GT(visits(true, kNodes).size(), 10);
  CHECK(visits(true, kNodes) == visits(false, kNodes));
  CHECK_EQ(visits(true, 5).size(), 5);
  CHECK_EQ(visits(false, 5).size(), 5);
}

TEST_CASE("a sparse search holds only what it reaches, however high the nodes' numbers") {
  GraphSearch search;
  search.offer(4'000'000'000, 0);
  search.dijkstra([&](GraphSearch::Node node, double cost) {
    if (cost < 3) search.offer(node + 1000, cost + 1);
  });
  CHECK_EQ(search.labels().size(), 4);
  CHECK_EQ(search.cost(4'000'003'000), 3);
}
