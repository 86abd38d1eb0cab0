#include "sim/setup/bus_setup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <roadsense/random.hpp>
#include <set>

#include "core/base/step_time.hpp"
#include "sim/io/gtfs/service_days.hpp"
#include "sim/io/text/text.hpp"
#include "sim/scenario/limits.hpp"

namespace roadsense {
namespace {

/// An id goes before a name, which several routes may share.
std::vector<std::uint32_t> routes_named(const std::string& name, const Timetable& timetable) {
  std::vector<std::uint32_t> found;
  for (std::uint32_t r = 0; r < timetable.routes.size(); ++r) {
    if (timetable.routes[r].id == name) return {r};
    if (timetable.routes[r].name == name) found.push_back(r);
  }
  return found;
}

std::vector<std::size_t> buses_on(const std::vector<std::uint32_t>& routes,
                                  const Timetable& timetable) {
  const std::set<std::uint32_t> wanted(routes.begin(), routes.end());
  std::vector<std::size_t> buses;
  for (std::size_t b = 0; b < timetable.buses.size(); ++b) {
    if (std::ranges::any_of(timetable.buses[b].routes,
                            [&](std::uint32_t r) { return wanted.contains(r); }))
      buses.push_back(b);
  }
  return buses;
}

std::string some_routes_in_service(const Timetable& timetable) {
  constexpr std::size_t kMostNamed = 12;
  std::set<std::string> names;
  for (const Timetable::Bus& bus : timetable.buses) {
    if (names.size() < kMostNamed)
      names.insert(in_quotes(timetable.routes[bus.routes.front()].name));
  }
  return fmt::format("routes with buses on this network during the run include {}",
                     fmt::join(names, ", "));
}

}  // namespace

GtfsFeed::Day settle_service_day(FleetGroup& group, const GtfsFeed& feed, const Setup& setup,
                                 bool start_has_date, const Warn& warn) {
  const auto day_of = [](Instant moment) {
    return static_cast<GtfsFeed::Day>(std::floor(moment.seconds / kDayS));
  };
  if (group.day) return day_of(*group.day);
  const GtfsFeed::Day own = day_of(setup.start);
  if (start_has_date ||
      (setup.recorded && setup.start.dated && !runs_between(feed, own, 0, kDayS).empty()))
    return own;
  const GtfsFeed::Day typical = service_days(feed).typical;
  group.day = Instant{typical * kDayS, true};
  warn(
      fmt::format("{}: time.start has no date, so the buses drive the timetable of {}, a typical "
                  "day of the feed",
                  feed.file.filename().string(), day_text(typical)));
  return typical;
}

void count_buses(FleetGroup& group, const Timetable& timetable, const Warn& warn) {
  std::vector<std::string> idle;
  for (const std::string& name : group.routes) {
    const std::vector<std::uint32_t> routes = routes_named(name, timetable);
    if (routes.empty())
      throw InputError(group.gtfs, 0,
                       fmt::format("has no bus route {}; {}", in_quotes(name),
                                   some_routes_in_service(timetable)));
    if (buses_on(routes, timetable).empty()) idle.push_back(in_quotes(name));
  }
  const std::string absence =
      fmt::format("has no bus of {} on this network during the run", fmt::join(idle, ", "));
  const auto all = static_cast<double>(buses_on(routes_of(group, timetable), timetable).size());
  if (all == 0) throw InputError(group.gtfs, 0, absence + "; " + some_routes_in_service(timetable));
  if (!idle.empty()) warn(group.gtfs.filename().string() + ": " + absence);
  group.agents = std::max<std::size_t>(std::lround(group.share.value_or(1) * all), 1);
  if (group.agents > limit::kAgents)
    throw InputError(group.gtfs, 0,
                     fmt::format("has more than {} buses; set the group's share", limit::kAgents));
}

std::vector<std::uint32_t> routes_of(const FleetGroup& group, const Timetable& timetable) {
  std::vector<std::uint32_t> routes(group.routes.empty() ? timetable.routes.size() : 0);
  std::iota(routes.begin(), routes.end(), 0);
  for (const std::string& name : group.routes)
    std::ranges::copy(routes_named(name, timetable), std::back_inserter(routes));
  return routes;
}

std::vector<std::size_t> buses_of(const FleetGroup& group, const Timetable& timetable,
                                  std::uint64_t seed) {
  std::vector<std::size_t> buses = buses_on(routes_of(group, timetable), timetable);
  Random random(seed, "share of the buses");
  for (std::size_t i = 0; i < group.agents; ++i)
    std::swap(buses[i], buses[i + random.below(buses.size() - i)]);
  buses.resize(group.agents);
  std::ranges::sort(buses);
  return buses;
}

}  // namespace roadsense
