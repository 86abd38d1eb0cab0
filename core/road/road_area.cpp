#include "core/road/road_area.hpp"

#include <cmath>

// Time is spent on segments and not on links, so the first way to come to one is the quickest.
namespace roadsense {

RoadArea::RoadArea(const Network& network, SegmentIndex origin,
                   const std::function<double(SegmentIndex)>& time_on,
                   const std::function<bool(SegmentIndex)>& is_last) {
  GraphSearch& search = first_search_;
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
  for (const SegmentIndex s : segments_) {
    for (const SegmentIndex next : network.successors(s)) {
      if (const auto place = place_of(next)) successors_.push_back(*place);
    }
    starts_.push_back(successors_.size());
  }
}

std::vector<RoadArea::Place> RoadArea::route_to(Place destination) const {
  std::vector<Place> route = first_search_.path_to(segments_[destination]);
  for (Place& step : route) step = place_of(step).value_or(0);
  return route;
}

GraphSearch RoadArea::routes(std::span<const double> times_s) const {
  GraphSearch search(segments_.size());
  search.offer(0, times_s[0]);
  search.dijkstra([&](Place place, double time_s) {
    for (std::size_t i = starts_[place]; i < starts_[place + 1]; ++i) {
      search.offer(successors_[i], time_s + times_s[successors_[i]]);
    }
  });
  return search;
}

}  // namespace roadsense
