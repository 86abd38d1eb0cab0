#include "sim/render/route/route.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <roadsense/error.hpp>

#include "core/road/graph_search.hpp"
#include "sim/io/geo/shapes.hpp"

namespace roadsense {
namespace {

/// What a metre off a street, or of it left out, counts against one along it.
constexpr double kOffStreet = 4;

std::vector<SegmentIndex> follow_street(const Network& network, const Street& street, Point from,
                                        Point to) {
  GraphSearch search;
  for (const SegmentIndex s : street.segments)
    search.offer(s, kOffStreet * distance(from, network.segment(s).shape.front()) +
                        drawn_length_m(network, s));
  double least = HUGE_VAL;
  SegmentIndex last = street.segments.front();
  search.dijkstra([&](SegmentIndex s, double cost) {
    if (cost > least) return search.stop();
    const double whole = cost + kOffStreet * distance(network.segment(s).shape.back(), to);
    if (network.segment(s).name == street.name && whole < least) {
      least = whole;
      last = s;
    }
    for (const SegmentIndex next : network.successors(s))
      search.offer(next, cost + drawn_length_m(network, next) *
                                    (network.segment(next).name == street.name ? 1 : kOffStreet));
  });
  return search.path_to(last);
}

}  // namespace

double drawn_length_m(const Network& network, SegmentIndex s) {
  const std::vector<Point>& shape = network.segment(s).shape;
  if (shape.size() > 1) return std::max(shape_length(shape), 1.0);
  double nearest_m = HUGE_VAL;
  for (const SegmentIndex next :
       network.successors(s).empty() ? network.predecessors(s) : network.successors(s))
    nearest_m = std::min(nearest_m, distance(shape.front(), network.midpoint(next)));
  return std::isinf(nearest_m) ? 1 : std::max(nearest_m, 1.0);
}

std::vector<SegmentIndex> route_through(const Network& network,
                                        std::span<const SegmentIndex> stops) {
  std::vector<SegmentIndex> route{stops.front()};
  for (const SegmentIndex stop : stops.subspan(1)) {
    GraphSearch search;
    search.offer(route.back(), 0);
    search.dijkstra([&](SegmentIndex s, double metres) {
      if (s == stop) return search.stop();
      for (const SegmentIndex next : network.successors(s))
        search.offer(next, metres + drawn_length_m(network, next));
    });
    const std::vector<SegmentIndex> leg = search.path_to(stop);
    if (leg.empty()) {
      throw InputError(fmt::format("no road leads from {} to {}{}",
                                   network.segment(route.back()).id, network.segment(stop).id,
                                   network.links().empty()
                                       ? ": this replay holds no turns, so run its scenario again"
                                       : ""));
    }
    route.insert(route.end(), leg.begin() + 1, leg.end());
  }
  return route;
}

std::vector<SegmentIndex> route_along(const Network& network, const Street& street) {
  const auto farthest_from = [&](Point from) {
    Point farthest = from;
    for (const SegmentIndex s : street.segments) {
      for (const Point point : network.segment(s).shape) {
        if (distance(from, point) > distance(from, farthest)) farthest = point;
      }
    }
    return farthest;
  };
  const Point end = farthest_from(network.midpoint(street.segments.front()));
  const Point start = farthest_from(end);
  const std::vector<SegmentIndex> there = follow_street(network, street, start, end);
  const std::vector<SegmentIndex> back = follow_street(network, street, end, start);
  return back.size() > there.size() ? back : there;
}

}  // namespace roadsense
