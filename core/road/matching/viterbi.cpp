#include "core/road/matching/viterbi.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/quantile.hpp"

// Costs are negative log probabilities.
namespace roadsense {
namespace {

using Move = MatchedCluster::Move;

/// In standard deviations of a fix.
constexpr double kClusterRadius = 2.8;
/// Lanes lie beside a road's line, and no number of fixes averages that away.
constexpr double kRoadSdM = 5;
/// The degrees of freedom of Student's t, whose tails suit GPS better than a Gaussian's.
constexpr double kTail = 6;

/// The usual detour: some metres, and a share of the straight line.
constexpr double kDetourSds = 0.8;
constexpr double kDetourShare = 0.18;

/// A detour beyond the usual is an errand or a turn back, and its length then says little.
constexpr double kDetourTail = 3;
/// In usual detours.
constexpr double kLongestDetour = 15;

constexpr double kSkipCost = 7;
constexpr double kFreshStartCost = 16;
constexpr double kTurnBackCost = 4;
/// For each cluster on a way for buses: of a bus, and of any other vehicle.
constexpr double kBusWayCost = 0.3;
constexpr double kBusWayCostOfOthers = 1.5;
/// In place of a fresh start, for a bus that takes such a way.
constexpr double kOntoBusWayCost = 5;
/// For each cluster against a one-way street, as in a bus lane that the map lacks.
constexpr double kAgainstOneWayCost = 2.3;
constexpr double kBriskMps = 14;
/// For driving twice as fast as the vehicle does before and after, as the way to an outlier needs.
constexpr double kHurryCost = 12;
constexpr double kWrongWayCost = 3;
constexpr double kHeadingKnownFromKmh = 3;

constexpr std::size_t kMostSkipped = 5;
constexpr std::size_t kMostCandidates = 16;
/// A path this much worse than the best is not worth a search.
constexpr double kBeam = 9;

constexpr std::size_t kNone = std::numeric_limits<std::size_t>::max();

/// The first and the last fix stand alone, since they say where the trip starts and ends.
std::vector<FixCluster> cluster(std::span<const Fix> trip, double radius_m) {
  std::vector<FixCluster> clusters;
  for (std::size_t first = 0, end = 1; first < trip.size(); first = end++) {
    Point centre = trip[first].point;
    const auto is_near = [&](std::size_t i) { return distance(trip[i].point, centre) <= radius_m; };
    for (double count = 1; first > 0 && end + 1 < trip.size(); ++end) {
      if (is_near(end)) {
        count += 1;
        centre.x += (trip[end].point.x - centre.x) / count;
        centre.y += (trip[end].point.y - centre.y) / count;
      } else if (!is_near(end + 1)) {
        break;
      }
    }
    clusters.push_back({trip.subspan(first, end - first), centre});
  }
  return clusters;
}

class Lattice {
 public:
  Lattice(std::span<const Fix> trip, const Network& network, const RoadIndex& index,
          RouteSearch& search, TripFacts facts)
      : network_(network),
        index_(index),
        search_(search),
        sd_m_(facts.sd_m),
        reach_m_(facts.reach_m),
        bus_ways_(facts.bus_ways),
        is_bus_(facts.is_bus),
        clusters_(cluster(trip, kClusterRadius * sd_m_)) {
    for (std::size_t k = 0; k < clusters_.size(); ++k) add_layer(k);
  }

  std::vector<MatchedCluster> best_path() const {
    std::vector<MatchedCluster> path;
    for (std::size_t i = ending_.state; i != kNone; i = states_[i].previous) {
      path.push_back(
          {clusters_[states_[i].layer], states_[i].place, states_[i].searched_m, states_[i].move});
    }
    std::reverse(path.begin(), path.end());
    return path;
  }

 private:
  struct State {
    RoadPlace place;
    double emission = 0;
    /// Of the best path to here, with the emission.
    double cost = 0;
    std::size_t previous = kNone;
    std::uint32_t layer = 0;
    Move move = Move::fresh_start;
    double searched_m = 0;
    /// Of the road there, in degrees.
    double heading = 0;
    /// How far it is behind the furthest place on this segment that its path has reached.
    double behind_m = 0;
  };
  /// The best path that has left the roads at `state`, and passed over every cluster since.
  struct Departure {
    double cost = 0;
    std::size_t state = kNone;

    void advance(double passing_cost, const Departure& from_here) {
      cost += passing_cost;
      if (from_here.cost < cost) *this = from_here;
    }
  };

  std::span<State> layer(std::size_t k) {
    return std::span(states_).subspan(first_state_[k], first_state_[k + 1] - first_state_[k]);
  }

  /// A point's direction is only a guess from its links, and so gets more room.
  bool runs_against(const NearPlace& road, double heading) const {
    const bool is_point = std::isnan(road.heading);
    if (is_point && network_.successors(road.place.segment).empty()) return false;
    const double own = is_point ? network_.heading(road.place.segment) : road.heading;
    return std::abs(std::remainder(heading - own, 360)) > (is_point ? 90 : 60);
  }

  double emission_of(const NearPlace& road, const FixCluster& cluster) const {
    const double variance =
        kRoadSdM * kRoadSdM + sd_m_ * sd_m_ / static_cast<double>(cluster.fixes.size());
    return (kTail + 1) / 2 * std::log1p(road.away_m * road.away_m / variance / kTail);
  }

  void add_candidates(std::size_t k) {
    const FixCluster& here = clusters_[k];
    const Fix& middle = here.fixes[here.fixes.size() / 2];
    const bool alone = clusters_.size() == 1;
    near_ = index_.near(here.centre, reach_m_);
    for (const NearPlace& road : near_) {
      if (states_.size() - first_state_[k] == kMostCandidates) break;
      double emission = emission_of(road, here);
      if (runs_against(road, middle.heading)) {
        if (alone) continue;
        if (!(middle.speed_kmh < kHeadingKnownFromKmh)) emission += kWrongWayCost;
      }
      states_.push_back({road.place, emission, restart_.cost + emission, restart_.state,
                         static_cast<std::uint32_t>(k), Move::fresh_start, 0, road.heading});
    }
    first_state_.push_back(states_.size());
  }

  /// A speed that the vehicle may well reach on its way to cluster `k`.
  double brisk_mps(std::size_t k) const {
    constexpr std::size_t kAround = 5;
    std::vector<double> speeds{0};
    for (std::size_t i = std::max(k, kAround + 1) - kAround;
         i < std::min(k + kAround + 1, clusters_.size()); ++i) {
      speeds.push_back(distance(clusters_[i - 1].centre, clusters_[i].centre) /
                       std::max(clusters_[i].middle_s() - clusters_[i - 1].middle_s(), 1.0));
    }
    return std::max(kBriskMps, 1.3 * quantile(std::move(speeds), 0.6));
  }

  void add_layer(std::size_t k) {
    add_candidates(k);
    brisk_mps_ = brisk_mps(k);
    least_emission_ = INFINITY;
    for (const State& state : layer(k)) least_emission_ = std::min(least_emission_, state.emission);
    for (std::size_t skipped = 0; skipped < k && skipped <= kMostSkipped; ++skipped) {
      const std::size_t j = k - 1 - skipped;
      if (layer(k).empty()) break;
      // Passing over fixes is tried only where it could about match the best path.
      const double slack = skipped == 0 ? kBeam : kSkipCost / 2;
      for (const State& from : layer(j)) {
        const double cost = from.cost + kSkipCost * static_cast<double>(skipped);
        const double limit = std::min(restart_.cost, best(k).cost - least_emission_ + slack);
        if (cost < limit) move_on(from, cost, limit - cost, k);
      }
    }
    const double course = course_at(k);
    if (std::isnan(course) && has_time_to_turn(k)) turn_round(k);

    const double on_bus_way = bus_way_cost(k, course);
    const double passing = std::min({kSkipCost, on_bus_way, against_one_way_cost(k, course)});
    if (is_bus_ && k > 0 && on_bus_way < kSkipCost)
      restart_.advance(0, {best(k - 1).cost + kOntoBusWayCost, best(k - 1).state});
    const Departure here = best(k);
    restart_.advance(passing, {here.cost + kFreshStartCost, here.state});
    ending_.advance(passing, here);
  }

  static double degrees_apart(double a, double b) { return std::abs(std::remainder(a - b, 360)); }

  /// An outlier also lies out and back, but sooner than a vehicle could get there and turn.
  bool has_time_to_turn(std::size_t k) const {
    constexpr double kTurningS = 3;
    if (k == 0 || k + 1 == clusters_.size()) return false;
    const Fix& before = clusters_[k - 1].fixes.back();
    const Fix& after = clusters_[k + 1].fixes.front();
    const double way_m = distance(before.point, clusters_[k].centre) +
                         distance(clusters_[k].centre, after.point) - 2 * sd_m_;
    return after.time_s - before.time_s >= kTurningS + way_m / brisk_mps_;
  }

  /// Offers each state the path through one on the other side of its road.
  void turn_round(std::size_t k) {
    constexpr double kWidestRoadM = 15;
    const auto point_of = [&](const RoadPlace& place) {
      return network_.point_along(place.segment, place.along_m / index_.length_m(place.segment));
    };
    for (const State& from : layer(k)) {
      if (from.move == Move::fresh_start || from.move == Move::turn_back) continue;
      for (State& to : layer(k)) {
        const double cost = from.cost + kTurnBackCost + std::max(to.emission - from.emission, 0.0);
        if (cost >= to.cost || !(degrees_apart(from.heading, to.heading) > 160) ||
            distance(point_of(from.place), point_of(to.place)) > kWidestRoadM)
          continue;
        to.cost = cost;
        to.previous = &from - states_.data();
        to.move = Move::turn_back;
        to.behind_m = 0;
      }
    }
  }

  /// The direction in which the vehicle goes through a cluster. NaN where it bends or has none.
  double course_at(std::size_t k) const {
    const Point here = clusters_[k].centre;
    const Point before = clusters_[std::max<std::size_t>(k, 1) - 1].centre;
    const Point after = clusters_[std::min(k + 1, clusters_.size() - 1)].centre;
    const double straight_m = distance(before, after);
    const bool is_clear = straight_m > kClusterRadius * sd_m_ &&
                          straight_m > 0.9 * (distance(before, here) + distance(here, after));
    return is_clear ? bearing(before, after) : NAN;
  }

  double bus_way_cost(std::size_t k, double course) const {
    if (bus_ways_ == nullptr) return INFINITY;
    for (const NearPlace& way : bus_ways_->near(clusters_[k].centre, reach_m_)) {
      if (degrees_apart(way.heading, course) > 60) continue;
      return emission_of(way, clusters_[k]) + (is_bus_ ? kBusWayCost : kBusWayCostOfOthers);
    }
    return INFINITY;
  }

  /// Infinite unless the nearest road runs against the course, with none beside it that runs along.
  double against_one_way_cost(std::size_t k, double course) const {
    constexpr double kBesideM = 15;
    if (near_.empty() || !(degrees_apart(near_.front().heading, course) > 150)) return INFINITY;
    for (const NearPlace& road : near_) {
      if (road.away_m > near_.front().away_m + kBesideM) break;
      if (degrees_apart(road.heading, course) < 45) return INFINITY;
    }
    return emission_of(near_.front(), clusters_[k]) + kAgainstOneWayCost;
  }

  Departure best(std::size_t k) const {
    Departure best{INFINITY};
    for (std::size_t i = first_state_[k]; i < first_state_[k + 1]; ++i) {
      if (states_[i].cost < best.cost) best = {states_[i].cost, i};
    }
    return best;
  }

  /// Offers each state of layer `k` the path through `from`, by moves that cost at most `budget`.
  void move_on(const State& from, double cost, double budget, std::size_t k) {
    const FixCluster& before = clusters_[from.layer];
    const double straight_m = distance(before.centre, clusters_[k].centre);
    const double usual_detour_m = kDetourSds * sd_m_ + kDetourShare * straight_m;
    const double lapse_s = clusters_[k].fixes.back().time_s - before.fixes.front().time_s;
    const auto longest_within = [&](double spare) {
      return std::min(
          straight_m + usual_detour_m *
                           std::min(kDetourTail * std::expm1(spare / kDetourTail), kLongestDetour),
          std::min(3 * brisk_mps_, kTopSpeedMps) * lapse_s + 2 * reach_m_);
    };
    const double longest_m = longest_within(budget);
    double searched_m = 0;
    const double rest_m = index_.length_m(from.place.segment) - from.place.along_m;
    const auto offer = [&](State& to, double route_m, Move move) {
      const double detours = std::abs(route_m - straight_m) / usual_detour_m;
      const double limit_kmh = network_.segment(to.place.segment).speed_limit_kmh.value_or(0);
      const double brisk_m = std::max(brisk_mps_, limit_kmh / 3.6) * lapse_s + 3 * sd_m_;
      const double total = cost + kDetourTail * std::log1p(detours / kDetourTail) +
                           kHurryCost * std::max(route_m / brisk_m - 1, 0.0) + to.emission;
      if (route_m > longest_m || total >= to.cost) return;
      to.cost = total;
      to.previous = &from - states_.data();
      to.searched_m = searched_m;
      to.move = move;
      to.behind_m = move == Move::same_segment ? std::max(from.behind_m - route_m, 0.0) : 0;
    };

    targets_.clear();
    for (State& to : layer(k)) {
      const double ahead_m = to.place.along_m - from.place.along_m;
      // Noise may put a fix a little behind the one before.
      if (to.place.segment == from.place.segment && ahead_m - from.behind_m > -reach_m_) {
        offer(to, ahead_m, Move::same_segment);
      } else if (cost + to.emission < to.cost) {
        // The search goes only as far as a route could still better that state's path.
        const double spare = std::min(budget + least_emission_, to.cost - cost) - to.emission;
        const double between_m = longest_within(spare) - rest_m - to.place.along_m;
        if (spare < 0 || gap_m(network_, from.place.segment, to.place.segment) > between_m)
          continue;
        searched_m = std::max(searched_m, between_m);
        targets_.push_back(to.place.segment);
      }
    }
    if (targets_.empty()) return;
    search_.run(from.place.segment, targets_, searched_m);
    for (State& to : layer(k)) {
      if (std::find(targets_.begin(), targets_.end(), to.place.segment) == targets_.end()) continue;
      offer(to, rest_m + search_.distance_m(to.place.segment) + to.place.along_m, Move::route);
    }
  }

  const Network& network_;
  const RoadIndex& index_;
  RouteSearch& search_;
  /// Of the latest cluster.
  double brisk_mps_ = 0;
  double least_emission_ = 0;
  double sd_m_;
  double reach_m_;
  const RoadIndex* bus_ways_;
  bool is_bus_;
  std::vector<FixCluster> clusters_;
  std::vector<State> states_;
  std::vector<std::size_t> first_state_{0};
  std::vector<SegmentIndex> targets_;
  /// The roads near the latest cluster.
  std::vector<NearPlace> near_;
  /// With the cost of starting afresh, which the trip's own start is spared.
  Departure restart_;
  Departure ending_{INFINITY};
};

}  // namespace

std::vector<MatchedCluster> likeliest_places(std::span<const Fix> trip, const Network& network,
                                             const RoadIndex& index, RouteSearch& search,
                                             TripFacts facts) {
  return Lattice(trip, network, index, search, facts).best_path();
}

}  // namespace roadsense
