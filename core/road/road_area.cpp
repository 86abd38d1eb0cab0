#include "core/road/road_area.hpp"

#include <algorithm>
#include <cmath>

#include "core/road/graph_search.hpp"

// Time is spent on segments and not on links, so the first way to come to one is the quickest.
namespace roadsense {

namespace {

template <typename PlaceOf>
RoadArea::Routes routes_of(const GraphSearch& search, std::size_t places, PlaceOf place_of) {
  RoadArea::Routes routes{std::vector(places, GraphSearch::kUnreached),
                          std::vector<RoadArea::Place>(places)};
  for (const GraphSearch::Label& label : search.labels()) {
    if (const auto place = place_of(label.node)) {
      routes.times_s[*place] = label.cost;
      routes.previous[*place] = place_of(search.labels()[label.previous].node).value_or(0);
    }
  }
  return routes;
}

}  // namespace

std::vector<RoadArea::Place> RoadArea::Routes::to(Place destination) const {
  std::vector<Place> route{destination};
  while (route.back() != 0) route.push_back(previous[route.back()]);
  std::reverse(route.begin(), route.end());
  return route;
}

RoadArea::RoadArea(const Network& network, SegmentIndex origin,
                   const std::function<double(SegmentIndex)>& time_on,
                   const std::function<bool(SegmentIndex)>& is_last) {
  GraphSearch search;
  search.offer(origin, time_on(origin));
  search.dijkstra([&](SegmentIndex s, double time_s) {
    places_.add(s);
    segments_.push_back(s);
    if (is_last(s)) return search.stop();
    for (const SegmentIndex next : network.successors(s)) {
      // Time is spent on segments and not on links, so the first way to one is the quickest.
      if (std::isinf(search.cost(next))) search.offer(next, time_s + time_on(next));
    }
  });
  routes_ = routes_of(search, segments_.size(), [&](SegmentIndex s) { return place_of(s); });
  for (const SegmentIndex s : segments_) {
    for (const SegmentIndex next : network.successors(s)) {
      if (const auto place = place_of(next)) successors_.push_back(*place);
    }
    starts_.push_back(successors_.size());
  }
}

RoadArea::Routes RoadArea::routes(std::span<const double> times_s) const {
  GraphSearch search(segments_.size());
  search.offer(0, times_s[0]);
  search.dijkstra([&](Place place, double time_s) {
    for (std::size_t i = starts_[place]; i < starts_[place + 1]; ++i) {
      search.offer(successors_[i], time_s + times_s[successors_[i]]);
    }
  });
  return routes_of(search, segments_.size(), [](Place place) { return std::optional(place); });
}

}  // namespace roadsense
