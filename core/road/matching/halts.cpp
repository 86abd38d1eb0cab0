#include "core/road/matching/halts.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace roadsense {
namespace {

/// Over this long, the noise of the fixes does not hide a walking pace.
constexpr double kShortestHaltS = 10;
constexpr double kWalkingMps = 2;
constexpr double kStandingKmh = 2;
/// What creeps on further than this is a queue.
constexpr double kLongestHaltM = 60;
constexpr double kLongestDwellS = 120;
/// Half the length of a stop, with the braking before it and the pulling away after.
constexpr double kStopM = 20;
/// A red light holds vehicles up to this far before the middle of its junction.
constexpr double kStopLineM = 35;

struct Halt {
  std::size_t first = 0;
  std::size_t last = 0;
  /// The point at which it stood.
  std::size_t middle = 0;
};

/// For each point, whether the vehicle all but stood from there to the next.
std::vector<bool> slow_intervals(std::span<const TrackPoint> points) {
  std::vector<bool> slow(points.size());
  for (std::size_t from = 0, to = 0, marked = 0; from < points.size(); ++from) {
    while (to < points.size() && points[to].time_s - points[from].time_s < kShortestHaltS) ++to;
    if (to == points.size()) break;
    const double metres = points[to].along_m - points[from].along_m;
    if (metres >= kWalkingMps * (points[to].time_s - points[from].time_s)) continue;
    for (marked = std::max(marked, from); marked < to; ++marked) slow[marked] = true;
  }
  return slow;
}

std::vector<Halt> halts_of(std::span<const TrackPoint> points) {
  const std::vector<bool> slow = slow_intervals(points);
  std::vector<Halt> halts;
  for (std::size_t first = 0, last = 0; first < points.size(); first = ++last) {
    while (slow[last]) ++last;
    const std::size_t middle = (first + last) / 2;
    const double speed_kmh = points[middle].speed_kmh;
    // A roadside sensor stays in one place, and reports the speed of others.
    const bool stands = last > first ? !(speed_kmh > 3.6 * kWalkingMps) : speed_kmh < kStandingKmh;
    // A trip may start from rest.
    if (last == 0) continue;
    if (!stands || points[last].along_m - points[first].along_m > kLongestHaltM) continue;
    if (!halts.empty() && halts.back().last + 1 == first &&
        points[middle].along_m - points[halts.back().middle].along_m < kStopM) {
      halts.back().last = last;
    } else {
      halts.push_back({first, last, middle});
    }
  }
  return halts;
}

/// Where buses, or all other vehicles, have halted on one segment.
struct SegmentHalts {
  double passes = 0;
  /// Sorted, in metres before the segment's end.
  std::vector<double> places_m;

  double halts_between(double from_m, double to_m) const {
    return static_cast<double>(std::upper_bound(places_m.begin(), places_m.end(), to_m) -
                               std::lower_bound(places_m.begin(), places_m.end(), from_m));
  }

  bool has_stop_at(double place_m, bool of_buses) const {
    const double halts = halts_between(place_m - kStopM, place_m + kStopM);
    // A queue goes on to its light, where a stop has open road ahead.
    const double ahead = halts_between(place_m - 3 * kStopM, place_m - kStopM);
    constexpr double kFewest = 3;
    // No light is red for nearly every bus.
    if (place_m < kStopLineM) return of_buses && halts >= std::max(kFewest, 0.9 * passes);
    if (of_buses) return 3 * halts >= passes && halts > ahead;
    return place_m > 3 * kStopM && halts >= std::max({kFewest, 2 * passes / 3, 4 * ahead});
  }
};

double before_end_m(const Track& track, const Halt& halt) {
  const TrackPoint& point = track.points[halt.middle];
  return track.legs[point.leg].end_m - point.along_m;
}

Pause with_braking(const Track& track, const Halt& halt, Pause::Cause cause) {
  const std::vector<TrackPoint>& points = track.points;
  const double place_m = points[halt.middle].along_m;
  Pause pause{halt.first, halt.last, cause};
  while (pause.first > 0 && points[pause.first].along_m > place_m - kStopM) --pause.first;
  while (pause.last + 1 < points.size() && points[pause.last].along_m < place_m + kStopM) {
    ++pause.last;
  }
  return pause;
}

}  // namespace

std::vector<std::vector<Pause>> find_pauses(std::span<const Track* const> tracks,
                                            const std::vector<bool>& is_bus) {
  std::map<std::pair<bool, SegmentIndex>, SegmentHalts> segments;
  const auto segment_of = [&](const Track& track, const Halt& halt) -> SegmentHalts& {
    return segments[{is_bus[track.agent], track.legs[track.points[halt.middle].leg].segment}];
  };
  std::vector<std::vector<Halt>> halts;
  halts.reserve(tracks.size());
  for (const Track* track : tracks) {
    for (const Leg& leg : track->legs) segments[{is_bus[track->agent], leg.segment}].passes += 1;
    for (const Halt& halt : halts.emplace_back(halts_of(track->points))) {
      segment_of(*track, halt).places_m.push_back(before_end_m(*track, halt));
    }
  }
  for (auto& entry : segments)
    std::sort(entry.second.places_m.begin(), entry.second.places_m.end());

  std::vector<std::vector<Pause>> pauses(tracks.size());
  for (std::size_t t = 0; t < tracks.size(); ++t) {
    const Track& track = *tracks[t];
    // How far it went before it turned is not known, and so neither is its speed.
    const std::size_t last = track.points.size() - 1;
    if (track.turning_at_start > 0)
      pauses[t].push_back({0, std::min(track.turning_at_start, last), Pause::Cause::turning});
    if (track.turning_at_end > 0)
      pauses[t].push_back(
          {last - std::min(track.turning_at_end, last), last, Pause::Cause::turning});
    for (const Halt& halt : halts[t]) {
      const double lasted_s = track.points[halt.last].time_s - track.points[halt.first].time_s;
      if (lasted_s > kParkedAfterS) {
        pauses[t].push_back(with_braking(track, halt, Pause::Cause::parked));
      } else if (lasted_s <= kLongestDwellS &&
                 segment_of(track, halt)
                     .has_stop_at(before_end_m(track, halt), is_bus[track.agent])) {
        pauses[t].push_back(with_braking(track, halt, Pause::Cause::dwell));
      }
    }
  }
  return pauses;
}

}  // namespace roadsense
