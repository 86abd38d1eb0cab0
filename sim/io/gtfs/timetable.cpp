#include "sim/io/gtfs/timetable.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <map>
#include <roadsense/error.hpp>

#include "core/base/interrupt.hpp"
#include "core/base/step_time.hpp"
#include "sim/io/gtfs/bus_line.hpp"
#include "sim/io/gtfs/service_days.hpp"

namespace roadsense {
namespace {

/// As the crow flies, of an empty bus on its way to its next trip.
constexpr double kDeadheadMps = 6;
/// Stops so near one another are one terminus.
constexpr double kTerminusM = 500;

/// Lays each line on the network once.
class BusLines {
 public:
  BusLines(const GtfsFeed& feed, const RoadMap& map, double snap_m)
      : feed_(feed), projection_(*map.projection), matcher_(map.network, snap_m, map.bus_ways) {
    for (const LonLat stop : feed.stops)
      stops_.push_back(stop.on_earth() ? projection_.to_plane(stop) : Point{NAN, NAN});
  }

  Point place_of(const GtfsFeed::Call& call) const { return stops_[call.stop]; }

  const BusLine& of(const GtfsFeed::Trip& trip) {
    stop_if_interrupted();
    std::vector<std::uint32_t> numbers;
    std::ranges::transform(trip.calls, std::back_inserter(numbers), &GtfsFeed::Call::stop);
    const auto [entry, is_new] = lines_.try_emplace({trip.shape, std::move(numbers)});
    if (!is_new) return entry->second;
    std::vector<Point> stops;
    std::vector<Point> shape;
    stops.reserve(trip.calls.size());
    for (const GtfsFeed::Call& call : trip.calls) stops.push_back(place_of(call));
    if (trip.shape) {
      for (const LonLat place : feed_.shapes[*trip.shape])
        shape.push_back(projection_.to_plane(place));
    }
    const auto is_lost = [](Point point) { return !std::isfinite(point.x + point.y); };
    std::erase_if(shape, is_lost);
    if (std::ranges::none_of(stops, is_lost)) entry->second = lay_bus_line(stops, shape, matcher_);
    return entry->second;
  }

 private:
  const GtfsFeed& feed_;
  const Projection& projection_;
  MapMatcher matcher_;
  std::vector<Point> stops_;
  std::map<std::pair<std::optional<std::uint32_t>, std::vector<std::uint32_t>>, BusLine> lines_;
};

/// Between two stops with times, a bus is due at an even speed.
double due_after_start_s(const GtfsFeed::Trip& trip, const BusLine& line, double along_m) {
  const std::vector<GtfsFeed::Call>& calls = trip.calls;
  std::size_t next = std::ranges::upper_bound(line.stops_m, along_m) - line.stops_m.begin();
  if (next == 0 || next == calls.size()) return next == 0 ? 0 : trip.duration_s();
  std::size_t last = next - 1;
  while (std::isnan(calls[last].departure_s)) --last;
  while (std::isnan(calls[next].arrival_s)) ++next;
  const double share = (along_m - line.stops_m[last]) / (line.stops_m[next] - line.stops_m[last]);
  return std::lerp(1.0 * calls[last].departure_s, 1.0 * calls[next].arrival_s, share) -
         calls.front().departure_s;
}

std::vector<Timetable::Leg> timed_legs(const std::vector<Leg>& stretch, const GtfsFeed::Trip& trip,
                                       const BusLine& line, double start_s) {
  std::vector<Timetable::Leg> legs;
  // The trip's own ends are no halts on the way.
  std::size_t stop = std::max<std::size_t>(
      std::ranges::lower_bound(line.stops_m, stretch.front().start_m) - line.stops_m.begin(), 1);
  for (const Leg& leg : stretch) {
    Timetable::Leg timed{leg.segment,
                         static_cast<float>(start_s + due_after_start_s(trip, line, leg.start_m))};
    for (; stop + 1 < trip.calls.size() && line.stops_m[stop] < leg.end_m; ++stop) {
      ++timed.stops;
      timed.wait_s += std::fmax(trip.calls[stop].departure_s - trip.calls[stop].arrival_s, 0.0F);
    }
    legs.push_back(timed);
  }
  return legs;
}

/// The runs of each bus. A block is one bus. Without blocks, a route's next trip goes to the bus
/// that has last come free and can be at its start in time.
std::vector<std::vector<TripRun>> assign_buses(const GtfsFeed& feed, std::span<const TripRun> runs,
                                               const BusLines& lines) {
  std::vector<std::vector<TripRun>> buses;
  std::map<std::pair<std::string, std::uint32_t>, std::vector<std::size_t>> pools;
  for (const TripRun& run : runs) {
    stop_if_interrupted();
    const GtfsFeed::Trip& trip = feed.trips[run.trip];
    std::vector<std::size_t>& pool = pools[{trip.block, trip.block.empty() ? trip.route : 0}];
    std::size_t chosen = buses.size();
    double latest_s = -HUGE_VAL;
    for (const std::size_t bus : pool) {
      const TripRun& last = buses[bus].back();
      const double away_m = distance(lines.place_of(feed.trips[last.trip].calls.back()),
                                     lines.place_of(trip.calls.front()));
      const double ready_s =
          last.end_s + (trip.block.empty() && away_m > kTerminusM ? away_m / kDeadheadMps : 0);
      if (ready_s <= run.start_s && ready_s > latest_s)
        std::tie(chosen, latest_s) = std::pair(bus, ready_s);
    }
    if (chosen == buses.size()) {
      pool.push_back(chosen);
      buses.emplace_back();
    }
    buses[chosen].push_back(run);
  }
  return buses;
}

InputError no_service(const GtfsFeed& feed, GtfsFeed::Day day, double start_s, double end_s,
                      BusLines& lines) {
  std::vector<TripRun> runs = runs_between(feed, day, 0, kDayS);
  if (runs.empty()) {
    const ServiceDays days = service_days(feed);
    return {feed.file, 0,
            fmt::format("has no bus on {}; its service runs from {} to {}, and on a typical day "
                        "such as {} from {}. "
                        "Leave the date out of time.start, or set the group's day",
                        day_text(day), day_text(days.first), day_text(days.last),
                        day_text(days.typical),
                        hours_text(runs_between(feed, days.typical, 0, kDayS)))};
  }
  std::erase_if(
      runs, [&](const TripRun& run) { return lines.of(feed.trips[run.trip]).stretches.empty(); });
  if (runs.empty())
    return {feed.file, 0,
            "has no bus that drives on this network; is it the feed of another place?"};
  return {feed.file, 0,
          fmt::format("has no bus on this network from {} to {} on {}; that day its buses run from "
                      "{}, so set time.start to such an hour",
                      hour_text(start_s), hour_text(end_s), day_text(day), hours_text(runs))};
}

}  // namespace

Timetable make_timetable(const GtfsFeed& feed, const RoadMap& map, GtfsFeed::Day day,
                         double start_s, double duration_s, double snap_m) {
  if (!map.projection)
    throw InputError(feed.file, 0, "cannot be laid on a network that has no place on Earth");
  BusLines lines(feed, map, snap_m);
  const std::vector<TripRun> runs = runs_between(feed, day, start_s, start_s + duration_s);
  Timetable timetable{feed.routes};
  std::vector<bool> reaches_map(feed.routes.size());
  for (const std::vector<TripRun>& duty : assign_buses(feed, runs, lines)) {
    Timetable::Bus& bus = timetable.buses.emplace_back();
    for (const TripRun& run : duty) {
      const GtfsFeed::Trip& trip = feed.trips[run.trip];
      if (std::ranges::count(bus.routes, trip.route) == 0) bus.routes.push_back(trip.route);
      const BusLine& line = lines.of(trip);
      for (const std::vector<Leg>& stretch : line.stretches) {
        std::vector<Timetable::Leg> legs = timed_legs(stretch, trip, line, run.start_s - start_s);
        // A bus that is under way at the start is where the timetable has it.
        legs.erase(legs.begin(),
                   std::find_if(legs.begin() + 1, legs.end(), [](const Timetable::Leg& leg) {
                     return leg.due_s > 0;
                   }) - 1);
        if (legs.size() < 2 || legs.front().due_s >= duration_s) continue;
        reaches_map[trip.route] = true;
        bus.stretches.push_back(std::move(legs));
      }
    }
  }
  for (Timetable::Bus& bus : timetable.buses)
    std::erase_if(bus.routes, [&](std::uint32_t route) { return !reaches_map[route]; });
  std::erase_if(timetable.buses, [](const Timetable::Bus& bus) { return bus.routes.empty(); });
  if (timetable.buses.empty()) throw no_service(feed, day, start_s, start_s + duration_s, lines);
  return timetable;
}

}  // namespace roadsense
