#include "core/planning/search/surroundings.hpp"

#include <cmath>

namespace roadsense::planning {

GraphSearch surroundings(const AgentView& agent, SegmentIndex start, std::size_t most_links,
                         std::size_t most_segments) {
  GraphSearch search;
  search.offer(start, 0);
  search.breadth_first([&](SegmentIndex s, double links) {
    if (links == most_links || search.labels().size() >= most_segments) return search.stop();
    search.offer(agent.successors(s), links + 1);
  });
  return search;
}

Walk quickest_walk(const AgentView& agent, SegmentIndex start,
                   const std::function<bool(SegmentIndex, double)>& is_last) {
  GraphSearch search;
  const auto leave = [&](SegmentIndex s, double after_s) {
    for (const SegmentIndex next : agent.successors(s)) {
      // A segment takes the same time from every side, so the first way to it is the quickest.
      if (std::isinf(search.cost(next)))
        search.offer(next, after_s + agent.usual_travel_time_s(next));
    }
  };
  Walk walk;
  leave(start, 0);
  search.dijkstra([&](SegmentIndex s, double after_s) {
    if (!is_last(s, after_s)) return leave(s, after_s);
    walk = search.path_to(s);
    search.stop();
  });
  return walk;
}

}  // namespace roadsense::planning
