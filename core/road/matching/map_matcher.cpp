#include "core/road/matching/map_matcher.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/quantile.hpp"

namespace roadsense {
namespace {

using Move = MatchedCluster::Move;

/// In standard deviations of the fixes: how far into a segment a track must reach at either end.
constexpr double kSureOfEnd = 0.3;
constexpr double kTurningM = 25;
/// What fixes are taken for at first, and the best that they are ever trusted to be.
constexpr double kUsualSdM = 10;
constexpr double kLeastSdM = 5;
/// The route was chosen to lie near the fixes, so their scatter about it flatters them.
constexpr double kOptimism = 1.1;

constexpr double kShortSilenceS = 180;
constexpr double kLongSilenceS = 600;

/// Judged by the intervals so far, so that a later fix moves no earlier cut.
bool is_silence(std::span<const Fix> fixes, std::size_t next) {
  const auto interval_s = [&](std::size_t i) { return fixes[i].time_s - fixes[i - 1].time_s; };
  // The local clock goes back in autumn.
  if (fixes[next].starts_trip || interval_s(next) < 0) return true;
  if (interval_s(next) <= kShortSilenceS) return false;
  if (interval_s(next) > kLongSilenceS) return true;
  const bool has_past = next > 1 && fixes[next - 2].agent == fixes[next].agent;
  return !has_past || interval_s(next) > 3 * interval_s(next - 1);
}

/// The nearest distances, by least squares, that never fall: pooling of adjacent violators.
void never_go_back(std::vector<TrackPoint>& points) {
  struct Pool {
    double mean_m = 0;
    double count = 0;
  };
  std::vector<Pool> pools;
  for (const TrackPoint& point : points) {
    Pool pool{point.along_m, 1};
    for (; !pools.empty() && pools.back().mean_m > pool.mean_m; pools.pop_back()) {
      pool.count += pools.back().count;
      pool.mean_m += (pools.back().mean_m - pool.mean_m) * pools.back().count / pool.count;
    }
    pools.push_back(pool);
  }
  auto point = points.begin();
  for (const Pool& pool : pools) {
    for (int i = 0; i < pool.count; ++i) (point++)->along_m = pool.mean_m;
  }
}

/// Gives each direction its own part of the cluster at a turn, and both its furthest fix.
void part_at_turns(std::vector<MatchedCluster>& places) {
  for (std::size_t i = 2; i < places.size(); ++i) {
    if (places[i].move != Move::turn_back) continue;
    const std::span<const Fix> fixes = places[i].cluster.fixes;
    const auto furthest = std::ranges::max_element(fixes, {}, [&](const Fix& fix) {
      return distance(fix.point, places[i - 2].cluster.centre);
    });
    places[i - 1].cluster.fixes = {fixes.begin(), furthest + 1};
    places[i].cluster.fixes = {furthest, fixes.end()};
  }
}

double scatter_m(const std::vector<TrackPoint>& points) {
  constexpr double kSdOverMedian = 1.48;
  std::vector<double> distances;
  distances.reserve(points.size());
  for (const TrackPoint& point : points) distances.push_back(point.away_m);
  return kSdOverMedian * median(std::move(distances));
}

/// Drops the legs at either end that only the noise of a fix reaches, and gives each point its leg.
void settle_legs(Track& track, std::span<const Fix> trip) {
  std::vector<Leg>& legs = track.legs;
  const bool came_in = track.points.front().time_s > trip.front().time_s;
  const bool went_on = track.points.back().time_s < trip.back().time_s;
  const auto is_barely_driven = [&](const Leg& leg, double driven_m, bool at_turn) {
    // A vehicle that turns round or leaves the network at a junction passes the mouths of other
    // roads.
    const double margin_m =
        std::max(kSureOfEnd * track.scatter_m,
                 at_turn ? std::min(kTurningM, (leg.end_m - leg.start_m) / 2) : 0);
    return driven_m < 0 || (leg.end_m > leg.start_m && driven_m <= margin_m);
  };
  while (
      legs.size() > 1 &&
      is_barely_driven(legs.back(), track.points.back().along_m - legs.back().start_m, went_on)) {
    legs.pop_back();
  }
  legs.erase(legs.begin(), std::find_if(legs.begin(), legs.end() - 1, [&](const Leg& leg) {
               return !is_barely_driven(leg, leg.end_m - track.points.front().along_m, came_in);
             }));
  std::size_t leg = 0;
  for (TrackPoint& point : track.points) {
    while (leg + 1 < legs.size() && point.along_m > legs[leg].end_m) ++leg;
    point.leg = leg;
  }
}

}  // namespace

std::vector<std::span<const Fix>> split_into_trips(std::span<const Fix> fixes) {
  std::vector<std::span<const Fix>> trips;
  for (std::size_t first = 0, end = 1; first < fixes.size(); first = end++) {
    while (end < fixes.size() && fixes[end].agent == fixes[first].agent &&
           !is_silence(fixes, end)) {
      ++end;
    }
    trips.push_back(fixes.subspan(first, end - first));
  }
  return trips;
}

MapMatcher::MapMatcher(const Network& network, double reach_m,
                       std::span<const std::vector<Point>> bus_ways)
    : network_(network), reach_m_(reach_m), index_(network), search_(network, index_) {
  if (bus_ways.empty()) return;
  std::vector<Segment> ways;
  for (const std::vector<Point>& line : bus_ways)
    ways.push_back({.id = std::to_string(ways.size()), .shape = line});
  bus_way_index_.emplace(bus_ways_.emplace(std::move(ways), std::vector<Link>{}));
}

void MapMatcher::add_leg(Track& track, SegmentIndex s) const {
  const double start_m =
      track.legs.empty() ? 0
                         : track.legs.back().end_m + gap_m(network_, track.legs.back().segment, s);
  track.legs.push_back({s, start_m, start_m + index_.length_m(s)});
}

bool MapMatcher::extend_route(Track& track, SegmentIndex to, double reach_m) {
  search_.run(track.legs.back().segment, {&to, 1}, reach_m);
  if (std::isinf(search_.distance_m(to))) return false;
  for (const SegmentIndex s : search_.route_to(to)) add_leg(track, s);
  return true;
}

/// Puts a fix on the nearest part of the route that is within reach of its cluster's place.
void MapMatcher::add_point(Track& track, const Fix& fix, std::size_t near_leg,
                           double near_m) const {
  const std::vector<Leg>& legs = track.legs;
  TrackPoint best{fix.time_s, 0, 0, fix.speed_kmh, fix.noise_kmh, INFINITY, fix.point};
  const auto try_leg = [&](const Leg& leg) {
    const double from_m = std::max(near_m - reach_m_, leg.start_m) - leg.start_m;
    const double to_m = std::min(near_m + reach_m_, leg.end_m) - leg.start_m;
    if (from_m > to_m) return false;
    const NearPlace found = index_.nearest_on(leg.segment, fix.point, from_m, to_m);
    if (found.away_m < best.away_m) {
      best.along_m = leg.start_m + found.place.along_m;
      best.away_m = found.away_m;
    }
    return true;
  };
  for (std::size_t leg = near_leg; leg < legs.size() && try_leg(legs[leg]);) ++leg;
  for (std::size_t leg = near_leg; leg > 0 && try_leg(legs[leg - 1]);) --leg;
  if (best.away_m <= reach_m_) track.points.push_back(best);
}

Track MapMatcher::track_through(std::span<const MatchedCluster> places, bool ends_in_turn) {
  Track track{places.front().cluster.fixes.front().agent};
  std::vector<std::size_t> leg_of;
  leg_of.reserve(places.size());
  for (const MatchedCluster& matched : places) {
    if (track.legs.empty()) add_leg(track, matched.place.segment);
    if (matched.move == Move::route) extend_route(track, matched.place.segment, matched.searched_m);
    leg_of.push_back(track.legs.size() - 1);
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    const double near_m = track.legs[leg_of[i]].start_m + places[i].place.along_m;
    const std::size_t before = track.points.size();
    for (const Fix& fix : places[i].cluster.fixes) add_point(track, fix, leg_of[i], near_m);
    if (places[i].move == Move::turn_back) track.turning_at_start = track.points.size();
    if (i + 1 == places.size() && ends_in_turn) track.turning_at_end = track.points.size() - before;
  }
  return track;
}

std::vector<Track> MapMatcher::match(std::span<const Fix> trip, bool is_bus) {
  std::vector<Track> tracks = tracks_of(trip, kUsualSdM, is_bus);
  // The first match shows how good the fixes are. A few of them say little against the usual.
  constexpr double kUsualWeight = 5;
  double count = kUsualWeight;
  double sum_m = kUsualWeight * kUsualSdM;
  for (const Track& track : tracks) {
    count += static_cast<double>(track.points.size());
    sum_m += static_cast<double>(track.points.size()) * track.scatter_m * kOptimism;
  }
  const double sd_m = std::max(sum_m / count, kLeastSdM);
  return std::abs(std::log(sd_m / kUsualSdM)) < 0.25 ? tracks : tracks_of(trip, sd_m, is_bus);
}

std::vector<Track> MapMatcher::tracks_of(std::span<const Fix> trip, double sd_m, bool is_bus) {
  std::vector<MatchedCluster> places =
      likeliest_places(trip, network_, index_, search_,
                       {sd_m, reach_m_, bus_way_index_ ? &*bus_way_index_ : nullptr, is_bus});
  part_at_turns(places);
  std::vector<Track> tracks;
  for (std::size_t first = 0, end = 1; first < places.size(); first = end++) {
    const auto turns = [&] { return end < places.size() && places[end].move == Move::turn_back; };
    while (end < places.size() && places[end].move != Move::fresh_start && !turns()) ++end;
    Track track = track_through(std::span(places).subspan(first, end - first), turns());
    if (track.points.empty()) continue;
    never_go_back(track.points);
    track.scatter_m = scatter_m(track.points);
    settle_legs(track, trip);
    tracks.push_back(std::move(track));
  }
  return tracks;
}

double MapMatcher::along_m(const Fix& fix) const {
  const double length_m = index_.length_m(fix.segment);
  if (!std::isnan(fix.share)) return fix.share * length_m;
  if (!std::isfinite(fix.point.x)) return length_m / 2;
  return index_.nearest_on(fix.segment, fix.point, 0, length_m).place.along_m;
}

std::vector<Track> MapMatcher::join(std::span<const Fix> trip) {
  // A route much longer than the straight line is not the one driven: the network lacks that one.
  const auto reaches = [&](Track& track, const Fix& fix) {
    const SegmentIndex last = track.legs.back().segment;
    const double lapse_s = fix.time_s - track.points.back().time_s;
    return last == fix.segment ||
           extend_route(track, fix.segment,
                        2 * reach_m_ + std::min(kTopSpeedMps * lapse_s,
                                                2 * gap_m(network_, last, fix.segment)));
  };
  std::vector<Track> tracks;
  bool is_open = false;
  for (const Fix& fix : trip) {
    const bool was_open = std::exchange(is_open, fix.segment != kNoSegment);
    if (!is_open) continue;
    if (!was_open || !reaches(tracks.back(), fix)) {
      tracks.push_back({fix.agent});
      add_leg(tracks.back(), fix.segment);
    }
    Track& track = tracks.back();
    const double here_m = track.legs.back().start_m + along_m(fix);
    track.points.push_back(
        {fix.time_s, std::max(here_m, track.points.empty() ? 0 : track.points.back().along_m),
         track.legs.size() - 1, fix.speed_kmh, fix.noise_kmh});
  }
  return tracks;
}

}  // namespace roadsense
