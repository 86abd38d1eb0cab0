#include "sim/metrics/travel_times.hpp"

#include <algorithm>
#include <cmath>
#include <roadsense/random.hpp>
#include <utility>

#include "sim/metrics/route_time.hpp"
#include "sim/metrics/sums.hpp"

namespace roadsense {
namespace {

using Place = RoadArea::Place;

/// A drawn route ends on one of this many segments nearest its start.
constexpr std::size_t kDrawnArea = 2000;
constexpr std::size_t kDrawnRoutes = 32;
constexpr std::size_t kRealTrips = 16;
/// How many segments of listed routes' areas a step looks at, on average.
constexpr std::size_t kListedSegmentsPerStep = 20'000;
/// Detours from a listed route are sought as far as a way this much longer could lead.
constexpr double kDetourFactor = 1.5;
constexpr double kDetourM = 2000;

double sum_over(std::span<const Place> route, std::span<const double> times_s) {
  double sum = 0;
  for (const Place place : route) sum += times_s[place];
  return sum;
}

}  // namespace

void TravelScorer::Trips::add(const Trips& other) {
  count += other.count;
  true_s += other.true_s;
  known_s += other.known_s;
  quickest_s += other.quickest_s;
  for (const auto& [mine, theirs] :
       {std::pair(&own, &other.own), std::pair(&prior, &other.prior)}) {
    mine->predicted_s += theirs->predicted_s;
    mine->absolute_error_s += theirs->absolute_error_s;
    mine->lost_s += theirs->lost_s;
  }
}

TravelScorer::Trips TravelScorer::Trips::as_one() const {
  if (known_s == 0) return {};
  Trips one = *this;
  one.count = 1;
  one.own.absolute_error_s = std::abs(own.predicted_s - true_s);
  one.prior.absolute_error_s = std::abs(prior.predicted_s - true_s);
  return one;
}

void TravelScorer::add_route(const std::vector<SegmentIndex>& stops) {
  Listed route{{stops, network_.segment(stops.front()).length_m, free_flow_time_s(stops.front())}};
  for (std::size_t i = 1; i < stops.size(); ++i) {
    add_leg(route, stops[i - 1], stops[i]);
    listed_segments_ += route.legs.back().area.segments().size();
  }
  listed_.push_back(std::move(route));
  arrived_.listed.emplace_back();
  period_ = 1 + listed_segments_ / kListedSegmentsPerStep;
}

double TravelScorer::free_flow_time_s(SegmentIndex s) const {
  return time_at_speed_s(network_.segment(s).length_m, free_flow_kmh_[s]);
}

void TravelScorer::add_leg(Listed& route, SegmentIndex from, SegmentIndex to) const {
  const std::vector<SegmentIndex> way =
      quickest_route(network_, std::vector{from, to}, [&](auto s) { return free_flow_time_s(s); });
  const auto gap_m = [&](SegmentIndex a, SegmentIndex b) {
    return distance(network_.midpoint(a), network_.midpoint(b));
  };
  double way_m = 0;
  for (std::size_t i = 1; i < way.size(); ++i) {
    way_m += gap_m(way[i - 1], way[i]);
    route.facts.length_m += network_.segment(way[i]).length_m;
    route.facts.free_flow_s += free_flow_time_s(way[i]);
  }
  const auto time_nearby = [&](SegmentIndex s) {
    const bool near = gap_m(from, s) + gap_m(s, to) <= kDetourFactor * way_m + kDetourM;
    return near ? free_flow_time_s(s) : kForever;
  };
  RoadArea area(network_, from, time_nearby, [](SegmentIndex) { return false; });
  const Place end = area.place_of(to).value_or(0);
  route.legs.push_back({std::move(area), end});
}

AgentId TravelScorer::turn_of(const Snapshot& step, const FleetKnowledge& fleet) const {
  const std::span<const AgentId> live = fleet.live_agents();
  return live[step.step / period_ % live.size()];
}

std::vector<TravelScorer::Forecast> TravelScorer::forecast(const RoadArea& area,
                                                           std::span<const Place> ends,
                                                           bool times_origin, const Snapshot& step,
                                                           const FleetKnowledge& fleet) const {
  const std::span<const SegmentIndex> segments = area.segments();
  const Field own = fleet.speeds(turn_of(step, fleet), segments);
  const Field usual = fleet.speeds(FleetKnowledge::kNobody, segments);
  std::vector<double> own_s(segments.size());
  std::vector<double> prior_s(segments.size());
  std::vector<double> true_s(segments.size());
  for (std::size_t i = times_origin ? 0 : 1; i < segments.size(); ++i) {
    const SegmentIndex s = segments[i];
    own_s[i] = prior_s[i] = true_s[i] = free_flow_time_s(s);
    if (std::isnan(step.truth[s])) continue;
    own_s[i] = RoadTime(network_, prior_, s, own.mean[i], own.sd[i]).expected_s();
    prior_s[i] = RoadTime(network_, prior_, s, usual.mean[i], usual.sd[i]).expected_s();
    true_s[i] = time_at_speed_s(network_.segment(s).length_m, step.truth[s]);
  }
  const auto routes_by = [&](std::vector<double> times_s) {
    for (std::size_t i = 1; i < segments.size(); ++i) {
      if (std::binary_search(step.closed.begin(), step.closed.end(), segments[i])) {
        times_s[i] = kForever;
      }
    }
    return area.routes(times_s);
  };
  const GraphSearch quickest = routes_by(true_s);
  const GraphSearch by_own = routes_by(own_s);
  const GraphSearch by_prior = routes_by(prior_s);

  std::vector<Forecast> forecasts;
  forecasts.reserve(ends.size());
  for (const Place end : ends) {
    const std::vector<Place> route = area.route_to(end);
    auto& [trip, roads] = forecasts.emplace_back(
        Forecast{{.own = {sum_over(route, own_s)}, .prior = {sum_over(route, prior_s)}}});
    for (const Place place : std::span(route).subspan(times_origin ? 0 : 1)) {
      const SegmentIndex s = segments[place];
      roads.push_back({s, network_.segment(s).length_m, true_s[place], !std::isnan(step.truth[s])});
    }
    if (std::isinf(quickest.cost(end))) continue;
    trip.quickest_s = quickest.cost(end);
    trip.own.lost_s = sum_over(by_own.path_to(end), true_s) - trip.quickest_s;
    trip.prior.lost_s = sum_over(by_prior.path_to(end), true_s) - trip.quickest_s;
  }
  return forecasts;
}

void TravelScorer::score_drawn(const Snapshot& step, const FleetKnowledge& fleet) {
  Random random(seed_, "routes", step.step);
  std::size_t reached = 0;
  const RoadArea area(
      network_, static_cast<SegmentIndex>(random.below(network_.size())),
      [&](SegmentIndex s) { return free_flow_time_s(s); },
      [&](SegmentIndex) { return ++reached == kDrawnArea; });
  std::vector<Place> ends(std::min(kDrawnRoutes, reached - 1));
  for (Place& end : ends) end = static_cast<Place>(1 + random.below(reached - 1));
  for (Forecast& made : forecast(area, ends, true, step, fleet))
    under_way_.push_back({made.trips, DriveThrough(std::move(made.route))});
}

void TravelScorer::Totals::add(const UnderWay& arrived) {
  Trips trip = arrived.trips;
  trip.true_s = arrived.drive.time_s();
  trip.known_s = arrived.drive.known_s();
  pooled.add(trip.as_one());
  if (arrived.listed) listed[*arrived.listed].add(trip.as_one());
}

void TravelScorer::score(const Snapshot& step, const FleetKnowledge& fleet) {
  for (UnderWay& trip : under_way_) {
    trip.drive.drive(last_truth_kmh_, step.time_s - last_s_);
    if (trip.drive.has_arrived()) arrived_.add(trip);
  }
  std::erase_if(under_way_, [](const UnderWay& trip) { return trip.drive.has_arrived(); });
  last_truth_kmh_ = step.truth;
  last_s_ = step.time_s;

  if (fleet.live_agents().empty()) return;
  if (listed_.empty() && step.step % period_ == 0) return score_drawn(step, fleet);
  for (std::size_t r = step.step % period_; r < listed_.size(); r += period_) {
    const std::vector<Leg>& legs = listed_[r].legs;
    Forecast whole;
    for (const Leg& leg : legs) {
      const Forecast part =
          forecast(leg.area, {&leg.end, 1}, &leg == legs.data(), step, fleet).front();
      whole.trips.add(part.trips);
      whole.route.insert(whole.route.end(), part.route.begin(), part.route.end());
    }
    under_way_.push_back({whole.trips, DriveThrough(std::move(whole.route)), r});
  }
}

void TravelScorer::score_real_trips(const Snapshot& step, const FleetKnowledge& fleet,
                                    TrafficSource& traffic) {
  for (const TimedTrip& arrival : traffic.take_timed_trips()) {
    Trips trip = foretold_.extract(arrival.trip).mapped();
    trip.true_s = trip.known_s = arrival.time_s;
    real_.add(trip.as_one());
  }
  if (!listed_.empty() || fleet.live_agents().empty() || step.step % period_ != 0) return;
  for (const TimedTrip& departure : traffic.time_next_trips(kRealTrips)) {
    const auto foretold_s = [&](AgentId holder) {
      const Field map = fleet.speeds(holder, departure.route);
      double sum_s = time_in_junctions_s(network_, prior_, departure.route);
      for (std::size_t i = 0; i < departure.route.size(); ++i)
        sum_s +=
            RoadTime(network_, prior_, departure.route[i], map.mean[i], map.sd[i]).expected_s();
      return sum_s;
    };
    foretold_[departure.trip] = {.own = {foretold_s(turn_of(step, fleet))},
                                 .prior = {foretold_s(FleetKnowledge::kNobody)}};
  }
}

TravelScorer::Totals TravelScorer::totals() const {
  Totals totals = arrived_;
  for (UnderWay trip : under_way_) {
    trip.drive.drive(last_truth_kmh_, kForever);
    totals.add(trip);
  }
  return totals;
}

std::vector<Figure> TravelScorer::figures() const {
  const Trips routed = totals().pooled;
  const Trips& timed = real_.count > 0 ? real_ : routed;
  return {{"timed_routes", timed.count},
          {"travel_time", ratio(timed.true_s, timed.count)},
          {"travel_time_error", ratio(timed.own.absolute_error_s, timed.known_s)},
          {"travel_time_bias", ratio(timed.own.predicted_s - timed.true_s, timed.known_s)},
          {"routing_loss", ratio(routed.own.lost_s, routed.quickest_s)},
          {"prior_travel_time_error", ratio(timed.prior.absolute_error_s, timed.known_s)},
          {"prior_routing_loss", ratio(routed.prior.lost_s, routed.quickest_s)}};
}

std::vector<RouteOutcome> TravelScorer::outcomes() const {
  std::vector<RouteOutcome> outcomes;
  outcomes.reserve(listed_.size());
  const Totals all = totals();
  for (const Listed& route : listed_) {
    RouteOutcome& outcome = outcomes.emplace_back(route.facts);
    const Trips& trips = all.listed[&route - listed_.data()];
    outcome.true_s = ratio(trips.true_s, trips.count);
    outcome.predicted_s = ratio(trips.own.predicted_s, trips.count);
    outcome.absolute_error_s = ratio(trips.own.absolute_error_s, trips.count);
    outcome.lost_s = ratio(trips.own.lost_s, trips.count);
  }
  return outcomes;
}

}  // namespace roadsense
