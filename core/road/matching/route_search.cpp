#include "core/road/matching/route_search.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace roadsense {
namespace {

constexpr double kRightAngleM = 8;
constexpr double kUTurnM = 40;
/// At 0 drivers would take the shortest route, and at 1 the fastest on empty roads.
constexpr double kHaste = 0.7;
constexpr double kTownKmh = 50;

double turn_m(const std::vector<Point>& from, const std::vector<Point>& to) {
  if (from.size() < 2 || to.size() < 2) return 0;
  const double degrees = std::abs(
      std::remainder(bearing(to[0], to[1]) - bearing(from[from.size() - 2], from.back()), 360));
  return degrees > 160 ? kUTurnM : kRightAngleM * std::pow(degrees / 90, 2);
}

}  // namespace

RouteSearch::RouteSearch(const Network& network, const RoadIndex& index)
    : index_(index),
      links_(network, WeightedLinks::Direction::forwards,
             [&](const Link& link) {
               return gap_m(network, link.from, link.to) +
                      turn_m(network.segment(link.from).shape, network.segment(link.to).shape);
             }),
      distances_m_(network.size()),
      search_(network.size()) {
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    const double limit_kmh = std::max(network.segment(s).speed_limit_kmh.value_or(kTownKmh), 10.0);
    starts_.push_back(network.segment(s).shape.front());
    efforts_.push_back(index.length_m(s) * std::pow(kTownKmh / limit_kmh, kHaste));
  }
}

void RouteSearch::run(SegmentIndex source, std::span<const SegmentIndex> targets, double reach_m) {
  Point low{INFINITY, INFINITY};
  Point high{-INFINITY, -INFINITY};
  for (const SegmentIndex target : targets) {
    low = {std::min(low.x, starts_[target].x), std::min(low.y, starts_[target].y)};
    high = {std::max(high.x, starts_[target].x), std::max(high.y, starts_[target].y)};
  }
  // No route is shorter than the straight line to the box around the targets.
  const auto may_reach = [&](Point from, double left_m) {
    const double east = std::max({low.x - from.x, from.x - high.x, 0.0});
    const double north = std::max({low.y - from.y, from.y - high.y, 0.0});
    return left_m >= 0 && east * east + north * north <= left_m * left_m;
  };
  const auto leave = [&](SegmentIndex s, double effort, double end_m) {
    for (const WeightedLinks::Arc& arc : links_.from(s)) {
      if (!may_reach(starts_[arc.to], reach_m - end_m - arc.cost) ||
          effort + arc.cost >= search_.cost(arc.to))
        continue;
      distances_m_[arc.to] = end_m + arc.cost;
      search_.offer(arc.to, effort + arc.cost);
    }
  };
  search_.clear();
  if (targets.empty()) return;
  auto missing = std::ssize(targets);
  leave(source, 0, 0);
  search_.dijkstra([&](SegmentIndex s, double effort) {
    missing -= std::ranges::count(targets, s);
    if (missing == 0) return search_.stop();
    leave(s, effort + efforts_[s], distances_m_[s] + index_.length_m(s));
  });
}

double RouteSearch::distance_m(SegmentIndex target) const {
  return std::isinf(search_.cost(target)) ? INFINITY : distances_m_[target];
}

double gap_m(const Network& network, SegmentIndex from, SegmentIndex to) {
  return distance(network.segment(from).shape.back(), network.segment(to).shape.front());
}

}  // namespace roadsense
