#include "sim/io/gtfs/bus_line.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/interrupt.hpp"

namespace roadsense {
namespace {

/// The matcher follows a vehicle, so a line is shown to it as driven at this speed.
constexpr double kLineMps = 5;
constexpr double kShapeSpacingM = 30;
constexpr double kMostShapeFixes = 5000;
/// Stops that lie further from a shape on average are not on it.
constexpr double kStrayStopsM = 200;

std::vector<Fix> fixes_at(std::span<const Point> points) {
  std::vector<Fix> fixes;
  for (const Point point : points) {
    const double time_s =
        fixes.empty() ? 0 : fixes.back().time_s + distance(fixes.back().point, point) / kLineMps;
    fixes.push_back({time_s, point});
  }
  return fixes;
}

std::vector<Fix> evenly_spaced(const std::vector<Fix>& corners) {
  const double whole_s = corners.back().time_s;
  const auto count = static_cast<std::size_t>(
      std::clamp(std::ceil(whole_s * kLineMps / kShapeSpacingM), 1.0, kMostShapeFixes));
  std::vector<Fix> fixes;
  auto next = corners.begin() + 1;
  for (std::size_t i = 0; i <= count; ++i) {
    const double time_s = whole_s * static_cast<double>(i) / static_cast<double>(count);
    while (next + 1 != corners.end() && next->time_s < time_s) ++next;
    const Fix& last = next[-1];
    const double share =
        next->time_s > last.time_s ? (time_s - last.time_s) / (next->time_s - last.time_s) : 0;
    fixes.push_back({time_s,
                     {std::lerp(last.point.x, next->point.x, share),
                      std::lerp(last.point.y, next->point.y, share)}});
  }
  return fixes;
}

/// The nearest places that keep the stops in their order, since a line may pass one place twice.
/// Empty if they are far from it.
std::vector<double> stops_along(std::span<const Point> stops, std::span<const Fix> line) {
  // By place: the least sum of distances with the latest stop there or before.
  std::vector<double> sums_m(line.size());
  std::vector<std::vector<bool>> is_there;
  for (const Point stop : stops) {
    stop_if_interrupted();
    std::vector<bool>& there = is_there.emplace_back(line.size());
    for (std::size_t i = 0; i < line.size(); ++i) {
      const double sum_m = sums_m[i] + distance(stop, line[i].point);
      there[i] = i == 0 || sum_m < sums_m[i - 1];
      sums_m[i] = there[i] ? sum_m : sums_m[i - 1];
    }
  }
  if (sums_m.back() > kStrayStopsM * static_cast<double>(stops.size())) return {};
  std::vector<double> along_m(stops.size());
  for (std::size_t stop = stops.size(), i = line.size() - 1; stop-- > 0;) {
    while (!is_there[stop][i]) --i;
    along_m[stop] = line[i].time_s * kLineMps;
  }
  return along_m;
}

/// From a distance along the track's roads.
double along_line_m(const Track& track, double along_m) {
  const auto next = std::ranges::upper_bound(track.points, along_m, {}, &TrackPoint::along_m);
  if (next == track.points.begin()) return next->time_s * kLineMps + along_m - next->along_m;
  const TrackPoint& last = next[-1];
  if (next == track.points.end()) return last.time_s * kLineMps + along_m - last.along_m;
  return kLineMps * std::lerp(last.time_s, next->time_s,
                              (along_m - last.along_m) / (next->along_m - last.along_m));
}

}  // namespace

BusLine lay_bus_line(std::span<const Point> stops, std::span<const Point> shape,
                     MapMatcher& matcher) {
  BusLine line;
  std::vector<Fix> fixes;
  if (shape.size() > 1) {
    fixes = evenly_spaced(fixes_at(shape));
    line.stops_m = stops_along(stops, fixes);
  }
  if (line.stops_m.empty()) {
    fixes = fixes_at(stops);
    for (const Fix& fix : fixes) line.stops_m.push_back(fix.time_s * kLineMps);
  }
  // A trip may make only a part of its shape.
  std::erase_if(fixes, [&](const Fix& fix) {
    return fix.time_s * kLineMps < line.stops_m.front() ||
           fix.time_s * kLineMps > line.stops_m.back();
  });

  const auto is_on_map = [&](const Fix& fix) { return matcher.has_road_near(fix.point); };
  for (auto end = fixes.begin(); end != fixes.end();) {
    const auto first = std::find_if(end, fixes.end(), is_on_map);
    end = std::find_if_not(first, fixes.end(), is_on_map);
    if (end - first < 2) continue;
    for (const Track& track : matcher.match({first, end}, /*is_bus=*/true)) {
      if (track.legs.size() < 2) continue;
      std::vector<Leg>& legs = line.stretches.emplace_back();
      for (const Leg& leg : track.legs)
        legs.push_back(
            {leg.segment, along_line_m(track, leg.start_m), along_line_m(track, leg.end_m)});
    }
  }
  return line;
}

}  // namespace roadsense
