#include "core/road/matching/passages.hpp"

#include <algorithm>
#include <cmath>

#include "core/road/matching/viterbi.hpp"

namespace roadsense {
namespace {

/// A speed is timed over at least this far, and this many standard deviations of the fixes.
constexpr double kShortestTimedM = 10;
constexpr double kShortestTimedSds = 6;
/// Or else for this long.
constexpr double kShortestTimedS = 10;

double share_between(double value, double from, double to) {
  return to > from ? std::clamp((value - from) / (to - from), 0.0, 1.0) : 0;
}

/// Fixes that drift off their road may be put on a loop that there was no time to drive. Then the
/// straight line between them is the better measure.
double driven_m(const TrackPoint& from, const TrackPoint& to, double scatter_m) {
  constexpr double kRoundCorner = 1.5;
  constexpr double kSwerveMps2 = 0.25;
  const double route_m = to.along_m - from.along_m;
  const double straight_m = distance(from.fix, to.fix);
  const double lapse_s = to.time_s - from.time_s;
  const double longest_m =
      kRoundCorner * straight_m + 2 * scatter_m + kSwerveMps2 * lapse_s * lapse_s;
  return route_m > longest_m ? straight_m : route_m;
}

/// The distance and the time that a track has driven, without its pauses.
class Odometer {
 public:
  struct Reading {
    double metres = 0;
    double seconds = 0;
  };

  Odometer(const Track& track, std::span<const Pause> pauses)
      : points_(track.points),
        shortest_m_(std::max(kShortestTimedM, kShortestTimedSds * track.scatter_m)),
        paused_(points_.size()),
        readings_(points_.size()) {
    for (const Pause& pause : pauses) {
      for (std::size_t i = pause.first; i < pause.last; ++i) paused_[i] = true;
    }
    for (std::size_t i = 1; i < points_.size(); ++i) {
      readings_[i] = readings_[i - 1];
      if (paused_[i - 1]) continue;
      readings_[i].metres += driven_m(points_[i - 1], points_[i], track.scatter_m);
      readings_[i].seconds += points_[i].time_s - points_[i - 1].time_s;
    }
  }

  bool is_paused_at(std::size_t point) const {
    const bool is_last = point + 1 == points_.size();
    return point == 0 ? paused_[0] : paused_[point - 1] && (is_last || paused_[point]);
  }

  /// Where too little was driven between the two places, it takes in the road on either side.
  double speed_kmh(double from_m, double to_m) const {
    for (double wider_m = 0;; wider_m += std::max(shortest_m_, wider_m) / 4) {
      const Reading from = at(from_m - wider_m);
      const Reading to = at(to_m + wider_m);
      const bool is_whole =
          from_m - wider_m <= points_.front().along_m && to_m + wider_m >= points_.back().along_m;
      if (to.metres - from.metres < shortest_m_ && !is_whole) continue;
      const double seconds = to.seconds - from.seconds;
      return seconds > 0 ? 3.6 * (to.metres - from.metres) / seconds : NAN;
    }
  }

  Reading at_point(std::size_t point) const { return readings_[point]; }

  Reading at(double along_m) const {
    if (along_m < points_.front().along_m) return {};
    const std::size_t next =
        std::partition_point(points_.begin(), points_.end(),
                             [&](const TrackPoint& point) { return point.along_m <= along_m; }) -
        points_.begin();
    if (next == points_.size()) return readings_.back();
    const double share = share_between(along_m, points_[next - 1].along_m, points_[next].along_m);
    return {std::lerp(readings_[next - 1].metres, readings_[next].metres, share),
            std::lerp(readings_[next - 1].seconds, readings_[next].seconds, share)};
  }

 private:
  std::span<const TrackPoint> points_;
  double shortest_m_;
  /// From each point to the next.
  std::vector<bool> paused_;
  std::vector<Reading> readings_;
};

/// The speeds that a vehicle reported on one segment.
struct ReportedSpeeds {
  double count = 0;
  double speeds_kmh = 0;
  double noises_kmh = 0;

  void add(const TrackPoint& point) {
    count += 1;
    speeds_kmh += point.speed_kmh;
    noises_kmh += point.noise_kmh;
  }
  Passage passage(SegmentIndex s, double left_s, double known_s) const {
    return {s, left_s, known_s, speeds_kmh / count, noises_kmh / count, count == 1};
  }
};

/// A shape may be a straight line that stands for a winding road.
double winding(const Leg& leg, const Network& network) {
  const double shape_m = leg.end_m - leg.start_m;
  const double stated_m = network.segment(leg.segment).length_m;
  return shape_m > kShortestTimedM ? std::max(stated_m / shape_m, 1.0) : 1;
}

/// NaN for a speed that no car drives, as between fixes that a faulty clock puts an instant apart.
double if_possible(double speed_kmh) { return speed_kmh <= 3.6 * kTopSpeedMps ? speed_kmh : NAN; }

/// NaN if the time is too short to tell.
double speed_between(const Odometer::Reading& from, const Odometer::Reading& to) {
  const double seconds = to.seconds - from.seconds;
  return seconds >= kShortestTimedS ? 3.6 * (to.metres - from.metres) / seconds : NAN;
}

}  // namespace

std::vector<Passage> passages_of(const Track& track, std::span<const Pause> pauses,
                                 const Network& network, double longest_s) {
  const std::vector<TrackPoint>& points = track.points;
  const Odometer odometer(track, pauses);
  std::vector<Passage> passages;
  std::size_t next = 0;
  for (std::size_t l = 0; l < track.legs.size(); ++l) {
    const Leg& leg = track.legs[l];
    const double from_m = l == 0 ? points.front().along_m - 1 : leg.start_m;
    const std::size_t before_leg = passages.size();
    Odometer::Reading since = odometer.at(from_m);
    ReportedSpeeds reported;
    for (; next < points.size() && points[next].leg == l; ++next) {
      if (odometer.is_paused_at(next)) continue;
      if (!std::isnan(points[next].speed_kmh)) reported.add(points[next]);
      const Odometer::Reading now = odometer.at_point(next);
      if (now.seconds - since.seconds < longest_s) continue;
      const double now_s = points[next].time_s;
      passages.push_back(
          reported.count > 0
              ? reported.passage(leg.segment, now_s, now_s)
              : Passage{leg.segment, now_s, now_s,
                        if_possible(winding(leg, network) * speed_between(since, now)), NAN});
      since = now;
      reported = {};
    }
    // A vehicle that parks has said all that it will about the traffic.
    std::size_t last = std::max<std::size_t>(next, 1) - 1;
    while (next == points.size() && last > 0 && points[last - 1].leg == l &&
           odometer.is_paused_at(last)) {
      --last;
    }
    const TrackPoint& before = points[last];
    const TrackPoint& after = next < points.size() ? points[next] : before;
    const double left_s = std::lerp(before.time_s, after.time_s,
                                    share_between(leg.end_m, before.along_m, after.along_m));
    if (reported.count > 0) {
      passages.push_back(reported.passage(leg.segment, left_s, after.time_s));
      continue;
    }
    const bool is_whole = passages.size() == before_leg;
    const double speed_kmh = is_whole ? odometer.speed_kmh(from_m, leg.end_m)
                                      : speed_between(since, odometer.at(leg.end_m));
    if (is_whole || !std::isnan(speed_kmh)) {
      passages.push_back(
          {leg.segment, left_s, after.time_s, if_possible(winding(leg, network) * speed_kmh), NAN});
    }
  }
  return passages;
}

}  // namespace roadsense
