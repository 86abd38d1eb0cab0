#include "sim/traffic/vehicles/router.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/parallel.hpp"
#include "core/road/bisection.hpp"
#include "sim/traffic/vehicles/route_tree.hpp"

namespace roadsense::vehicles {

/// One thread's searches.
class Router::Search {
 public:
  Search(const Router& router, const TurnsIn& turns)
      : router_(router), turns_(turns), trunk_(turns), local_(turns) {}

  /// The district or zone of the next requests.
  void aim_at(std::span<const SegmentIndex> targets) { trunk_.restart(targets); }

  Route route(const Request& request) {
    const RoadLayout& layout = router_.layout_;
    const std::size_t segments = layout.roads.size();
    Route route;
    double least_s = HUGE_VAL;
    for (const SegmentIndex s : request.from < segments
                                    ? std::span(&request.from, 1)
                                    : router_.zones_[request.from - segments].exits) {
      trunk_.reach(s);
      const double cost_s = trunk_.cost_s(s) + layout.roads[s].length_m / layout.roads[s].cruise;
      if (cost_s < least_s) std::tie(route.first, least_s) = std::pair(s, cost_s);
    }
    if (route.first == kNone) return route;
    way_.assign(1, route.first);
    taken_.clear();
    follow(trunk_);
    if (request.to < segments && !lead_to(request.to)) return {};
    route.turns = taken_;
    return route;
  }

 private:
  void follow(const RouteTree& tree) {
    for (TurnIndex turn = tree.next_turn(way_.back()); turn != kNone;
         turn = tree.next_turn(way_.back())) {
      taken_.push_back(turn);
      way_.push_back(router_.layout_.turns[turn].to);
    }
  }

  /// The place on the way from which the destination is reached soonest, of those within that cost
  /// of it. kNone if there is none.
  std::uint32_t best_exit(float within_s) const {
    std::uint32_t best = kNone;
    float least_s = INFINITY;
    for (auto i = static_cast<std::uint32_t>(way_.size());
         i-- > 0 && trunk_.cost_s(way_[i]) <= within_s;) {
      const float extra_s = local_.cost_s(way_[i]) - trunk_.cost_s(way_[i]);
      if (local_.cost_s(way_[i]) <= within_s && extra_s < least_s)
        std::tie(best, least_s) = std::pair(i, extra_s);
    }
    return best;
  }

  /// The search goes a little beyond the first place where it meets the way, since that may have
  /// passed a better one just before.
  bool lead_to(SegmentIndex destination) {
    constexpr float kBeyond = 1.25;
    if (std::exchange(destination_, destination) != destination) local_.restart({&destination, 1});
    float within_s = 4 * turns_.small_cost_s();
    for (;; within_s *= kBeyond) {
      if (!local_.grow_to(within_s) && std::isinf(local_.cost_s(way_.front()))) return false;
      if (best_exit(within_s) != kNone) break;
    }
    local_.grow_to(within_s *= kBeyond);
    taken_.resize(best_exit(within_s));
    way_.resize(taken_.size() + 1);
    follow(local_);
    return true;
  }

  const Router& router_;
  const TurnsIn& turns_;
  RouteTree trunk_;
  RouteTree local_;
  SegmentIndex destination_ = kNone;
  std::vector<SegmentIndex> way_;
  std::vector<TurnIndex> taken_;
};

Router::Router(const RoadLayout& layout, std::vector<DemandTable::ZoneRoads> zones)
    : layout_(layout), zones_(std::move(zones)), district_of_(layout.roads.size()) {
  // Smaller districts need more trees, and larger ones longer last stretches.
  std::vector<SegmentIndex> segments(layout.roads.size());
  std::iota(segments.begin(), segments.end(), 0);
  const auto count = static_cast<std::size_t>(
      std::ceil(std::min(3 * std::sqrt(segments.size()), segments.size() / 8.0)));
  const auto halve = [](Share whole) {
    return Share{whole.items * (whole.parts / 2) / whole.parts, whole.parts / 2};
  };
  for (const std::span<SegmentIndex> part :
       bisect(segments, count, midpoints_of(layout.network), halve)) {
    for (const SegmentIndex s : part) district_of_[s] = districts_.size();
    districts_.emplace_back(part.begin(), part.end());
  }
}

std::pair<SegmentIndex, SegmentIndex> Router::ends_of(const Request& trip, Random& random) const {
  const auto segment_of = [&](TripEnd end, auto side) {
    if (end < layout_.roads.size()) return end;
    const std::vector<SegmentIndex>& roads = zones_[end - layout_.roads.size()].*side;
    return static_cast<SegmentIndex>(roads.empty() ? random.below(layout_.roads.size())
                                                   : roads[random.below(roads.size())]);
  };
  return {segment_of(trip.from, &DemandTable::ZoneRoads::exits),
          segment_of(trip.to, &DemandTable::ZoneRoads::entries)};
}

std::vector<Route> Router::routes(std::span<const Request> requests,
                                  std::span<const float> costs_s) const {
  std::vector<Route> found(requests.size());
  if (requests.empty()) return found;
  const std::size_t segments = layout_.roads.size();
  std::vector<std::vector<std::uint32_t>> by_target(districts_.size() + zones_.size());
  for (std::uint32_t i = 0; i < requests.size(); ++i) {
    const TripEnd to = requests[i].to;
    by_target[to < segments ? district_of_[to] : districts_.size() + to - segments].push_back(i);
  }
  const TurnsIn turns(layout_.network, costs_s);
  tbb::enumerable_thread_specific<Search> searches([&] { return Search(*this, turns); });
  parallel_for(by_target.size(), [&](std::size_t target) {
    if (by_target[target].empty()) return;
    // Trips to one segment share their last search too.
    std::ranges::stable_sort(by_target[target], {},
                             [&](std::uint32_t i) { return requests[i].to; });
    Search& search = searches.local();
    search.aim_at(target < districts_.size() ? districts_[target]
                                             : zones_[target - districts_.size()].entries);
    for (const std::uint32_t i : by_target[target]) found[i] = search.route(requests[i]);
  });
  return found;
}

}  // namespace roadsense::vehicles
