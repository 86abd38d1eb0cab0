#include "sim/io/gtfs/feed.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "core/base/interrupt.hpp"
#include "core/base/step_time.hpp"
#include "sim/io/packed/archive.hpp"
#include "sim/io/table/columns.hpp"
#include "sim/io/text/clock.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

namespace fs = std::filesystem;

/// No trip ends later after the midnight of its day.
constexpr double kLatestCallS = 10 * kDayS;
constexpr std::size_t kMostDepartures = 10'000'000;
/// Stands for a route or a trip that is not a bus's.
constexpr std::uint32_t kNoBus = ~std::uint32_t{0};

using Places = std::unordered_map<std::string, std::uint32_t>;

/// A table in which one bad row breaks the feed, since other rows refer to it.
class FeedTable : public Table {
 public:
  FeedTable(const fs::path& file, std::string_view key)
      : Table(file,
              [key](Cells header) { return find_column(header, bare_name(key)).has_value(); }) {}

  Column optional(std::string_view name) const { return find_column(header(), bare_name(name)); }
  std::size_t required(std::string_view name) const {
    if (const Column column = optional(name)) return *column;
    throw error(fmt::format("has no column '{}', which GTFS requires", name));
  }
  std::string text_of(Column column) const { return column ? text(*column) : ""; }

  void read_rows(const std::function<void()>& read) {
    const Warn refuse = [](const std::string& fault) {
      throw InputError(fault.substr(0, fault.rfind("; left out")));
    };
    for_each_row(refuse, [&] {
      stop_if_interrupted();
      try {
        read();
      } catch (const BadRow& fault) {
        throw fault.as_refusal();
      }
    });
  }

  void define(std::size_t column, Places& places, std::size_t place) const {
    if (!places.try_emplace(id(column), place).second) throw error(column, "is there twice");
  }
  std::uint32_t look_up(std::size_t column, const Places& places, const char* source) const {
    const auto found = places.find(id(column));
    if (found == places.end()) throw error(column, fmt::format("is not in {}", source));
    return found->second;
  }

  std::uint32_t whole(std::size_t column, std::uint32_t least = 0,
                      std::uint32_t most = kNoBus) const {
    const double value = number(column);
    if (value >= least && value <= most && value == std::floor(value))
      return static_cast<std::uint32_t>(value);
    throw error(column, most == kNoBus
                            ? fmt::format("is not a whole number of {} or more", least)
                            : fmt::format("is not a whole number from {} to {}", least, most));
  }

  GtfsFeed::Day day(std::size_t column) const {
    const std::string date = id(column);
    const auto midnight_s =
        parse_date_time(date.size() == 8 ? fmt::format("{}-{}-{}", date.substr(0, 4),
                                                       date.substr(4, 2), date.substr(6))
                                         : date);
    if (!midnight_s) throw error(column, "is not a date such as 20240131");
    return static_cast<GtfsFeed::Day>(std::floor(*midnight_s / kDayS));
  }

  float time_s(std::size_t column) const {
    const std::string time = id(column);
    const std::vector<std::string_view> parts = split(time, ":");
    const auto part = [&](std::size_t i) {
      return i < parts.size() ? parse_number(parts[i]).value_or(-1) : 0;
    };
    const double seconds = kHourS * part(0) + 60 * part(1) + part(2);
    if (parts.size() < 2 || parts.size() > 3 || std::min({part(0), part(1), part(2)}) < 0 ||
        std::max(part(1), part(2)) >= 60 || seconds > kLatestCallS)
      throw error(column, "is not a time such as 07:30:00 or 25:10:00");
    return static_cast<float>(seconds);
  }

  LonLat place(std::size_t longitude, std::size_t latitude) const {
    const LonLat found{number(longitude), number(latitude)};
    if (!found.on_earth()) throw bad_row("this position is not on Earth");
    return found;
  }
};

/// Buses, coaches and trolleybuses, by the basic and the extended route types.
bool runs_on_roads(std::uint32_t type) {
  return type == 3 || type == 11 || type / 100 == 2 || type / 100 == 7 || type / 100 == 8;
}

class FeedReader {
 public:
  FeedReader(const fs::path& path, const Warn& warn) : warn_(warn), feed_{path} {}

  GtfsFeed read() {
    read_routes({needed("routes.txt"), "route_id"});
    read_stops({needed("stops.txt"), "stop_id"});
    if (const fs::path file = find("calendar.txt"); !file.empty())
      read_calendar({file, "service_id"});
    if (const fs::path file = find("calendar_dates.txt"); !file.empty())
      read_exceptions({file, "service_id"});
    if (feed_.services.empty())
      throw InputError(feed_.file, 0, "has no service in calendar.txt or calendar_dates.txt");
    if (const fs::path file = find("shapes.txt"); !file.empty()) read_shapes({file, "shape_id"});
    read_trips({needed("trips.txt"), "trip_id"});
    read_calls({needed("stop_times.txt"), "trip_id"});
    if (const fs::path file = find("frequencies.txt"); !file.empty())
      read_frequencies({file, "trip_id"});
    std::erase_if(feed_.trips, [](const GtfsFeed::Trip& trip) { return trip.calls.size() < 2; });
    for (GtfsFeed::Trip& trip : feed_.trips) {
      if (trip.departures_s.empty()) trip.departures_s = {trip.calls.front().departure_s};
    }
    if (!feed_.trips.empty()) return std::move(feed_);
    throw InputError(feed_.file, 0,
                     feed_.routes.empty()
                         ? "has no route of buses, and other vehicles do not drive on roads"
                         : "has no bus trip with two stops or more");
  }

 private:
  /// Empty if it is missing or holds nothing.
  fs::path find(const char* name) const {
    const fs::path file = find_file(feed_.file, {name});
    return file.empty() || CsvReader(file).at_end() ? fs::path() : file;
  }

  fs::path needed(const char* name) const {
    if (fs::path file = find(name); !file.empty()) return file;
    throw InputError(
        feed_.file, 0,
        fmt::format("has no {}; a GTFS feed is a zip or a folder with that file", name));
  }

  void read_routes(FeedTable table) {
    const std::size_t id = table.required("route_id");
    const std::size_t type = table.required("route_type");
    const Column short_name = table.optional("route_short_name");
    table.read_rows([&] {
      const bool is_bus = runs_on_roads(table.whole(type));
      table.define(id, routes_, is_bus ? feed_.routes.size() : kNoBus);
      feed_.routes_off_road += is_bus ? 0 : 1;
      if (!is_bus) return;
      const std::string name = table.text_of(short_name);
      feed_.routes.push_back({table.id(id), name.empty() ? table.id(id) : name});
    });
  }

  void read_stops(FeedTable table) {
    const std::size_t id = table.required("stop_id");
    const std::size_t latitude = table.required("stop_lat");
    const std::size_t longitude = table.required("stop_lon");
    table.read_rows([&] {
      table.define(id, stops_, feed_.stops.size());
      // The passages inside a station need no position.
      feed_.stops.push_back(table.is_missing(latitude) ? LonLat{NAN, NAN}
                                                       : table.place(longitude, latitude));
    });
  }

  void read_calendar(FeedTable table) {
    const std::size_t id = table.required("service_id");
    const std::size_t first = table.required("start_date");
    const std::size_t last = table.required("end_date");
    std::vector<std::size_t> weekdays;
    for (const char* name :
         {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"})
      weekdays.push_back(table.required(name));
    table.read_rows([&] {
      table.define(id, services_, feed_.services.size());
      GtfsFeed::Service& service = feed_.services.emplace_back();
      for (std::size_t i = 0; i < weekdays.size(); ++i)
        service.weekdays |= table.whole(weekdays[i], 0, 1) << i;
      service.first = table.day(first);
      service.last = table.day(last);
    });
  }

  void read_exceptions(FeedTable table) {
    const std::size_t id = table.required("service_id");
    const std::size_t date = table.required("date");
    const std::size_t type = table.required("exception_type");
    table.read_rows([&] {
      const auto [entry, is_new] = services_.try_emplace(table.id(id), feed_.services.size());
      if (is_new) feed_.services.emplace_back();
      feed_.services[entry->second].exceptions[table.day(date)] = table.whole(type, 1, 2) == 1;
    });
  }

  void read_shapes(FeedTable table) {
    const std::size_t id = table.required("shape_id");
    const std::size_t latitude = table.required("shape_pt_lat");
    const std::size_t longitude = table.required("shape_pt_lon");
    const std::size_t sequence = table.required("shape_pt_sequence");
    using Numbered = std::pair<std::uint32_t, LonLat>;
    std::vector<std::vector<Numbered>> shapes;
    table.read_rows([&] {
      const auto [entry, is_new] = shapes_.try_emplace(table.id(id), shapes.size());
      if (is_new) shapes.emplace_back();
      shapes[entry->second].emplace_back(table.whole(sequence), table.place(longitude, latitude));
    });
    for (std::vector<Numbered>& points : shapes) {
      std::ranges::stable_sort(points, {}, &Numbered::first);
      std::ranges::transform(points, std::back_inserter(feed_.shapes.emplace_back()),
                             &Numbered::second);
    }
  }

  void read_trips(FeedTable table) {
    const std::size_t id = table.required("trip_id");
    const std::size_t route = table.required("route_id");
    const std::size_t service = table.required("service_id");
    const Column block = table.optional("block_id");
    const Column shape = table.optional("shape_id");
    std::size_t lost_shapes = 0;
    table.read_rows([&] {
      GtfsFeed::Trip trip{.route = table.look_up(route, routes_, "routes.txt"),
                          .block = table.text_of(block)};
      table.define(id, trips_, trip.route == kNoBus ? kNoBus : feed_.trips.size());
      if (trip.route == kNoBus) return;
      trip.service = table.look_up(service, services_, "calendar.txt or calendar_dates.txt");
      if (const auto found = shapes_.find(table.text_of(shape)); found != shapes_.end()) {
        trip.shape = found->second;
      } else if (!table.text_of(shape).empty()) {
        ++lost_shapes;
      }
      feed_.trips.push_back(std::move(trip));
    });
    if (lost_shapes == 0) return;
    warn_(fmt::format("{}: the feed lacks the shapes of {}, whose ways are found from their stops",
                      table.path().string(), counted(lost_shapes, "trip")));
  }

  void read_calls(FeedTable table) {
    const std::size_t trip = table.required("trip_id");
    const std::size_t stop = table.required("stop_id");
    const std::size_t sequence = table.required("stop_sequence");
    const std::size_t arrival = table.required("arrival_time");
    const std::size_t departure = table.required("departure_time");
    const Column window = table.optional("start_pickup_drop_off_window");
    const auto time_s = [&](std::size_t own, std::size_t other) {
      return !table.is_missing(own)     ? table.time_s(own)
             : !table.is_missing(other) ? table.time_s(other)
                                        : NAN;
    };
    table.read_rows([&] {
      const std::uint32_t place = table.look_up(trip, trips_, "trips.txt");
      // A call on demand has neither a time nor a fixed way.
      if (place == kNoBus || !table.text_of(window).empty()) return;
      const std::uint32_t at = table.look_up(stop, stops_, "stops.txt");
      if (std::isnan(feed_.stops[at].latitude))
        throw table.error(stop, "has no position in stops.txt");
      feed_.trips[place].calls.push_back({at, time_s(arrival, departure),
                                          time_s(departure, arrival), table.whole(sequence),
                                          static_cast<std::uint32_t>(table.row().line)});
    });
    for (GtfsFeed::Trip& each : feed_.trips) put_in_order(each.calls, table.path());
  }

  static void put_in_order(std::vector<GtfsFeed::Call>& calls, const fs::path& file) {
    std::ranges::stable_sort(calls, {}, &GtfsFeed::Call::sequence);
    float latest_s = 0;
    for (std::size_t i = 0; i < calls.size(); ++i) {
      GtfsFeed::Call& call = calls[i];
      const auto fault = [&](const char* cause) { return InputError(file, call.line, cause); };
      if (i > 0 && call.sequence == calls[i - 1].sequence)
        throw fault("this trip has that stop_sequence twice");
      if (std::isnan(call.arrival_s)) {
        if (i == 0 || i + 1 == calls.size())
          throw fault("the first and the last stop of a trip need a time");
        continue;
      }
      for (float* time_s : {&call.arrival_s, &call.departure_s}) {
        // Some feeds go on from 23:59 with 00:00.
        if (*time_s < latest_s - kDayS / 2) *time_s += kDayS;
        if (*time_s < latest_s)
          throw fault("this time is earlier than the one before it in its trip");
        latest_s = *time_s;
      }
    }
  }

  void read_frequencies(FeedTable table) {
    const std::size_t trip = table.required("trip_id");
    const std::size_t start = table.required("start_time");
    const std::size_t end = table.required("end_time");
    const std::size_t headway = table.required("headway_secs");
    std::size_t departures = 0;
    table.read_rows([&] {
      const std::uint32_t place = table.look_up(trip, trips_, "trips.txt");
      if (place == kNoBus) return;
      const double headway_s = table.whole(headway, 1);
      const double end_s = table.time_s(end);
      double time_s = table.time_s(start);
      if (end_s < time_s) throw table.error(end, "is before the start_time");
      do {
        if (++departures > kMostDepartures)
          throw table.error(fmt::format("has more than {} departures", kMostDepartures));
        feed_.trips[place].departures_s.push_back(time_s);
        time_s += headway_s;
      } while (time_s < end_s);
    });
  }

  const Warn& warn_;
  GtfsFeed feed_;
  Places routes_;
  Places stops_;
  Places services_;
  Places shapes_;
  Places trips_;
};

}  // namespace

bool is_gtfs(const fs::path& path) {
  return !find_file(path, {"stop_times.txt", "trips.txt", "stops.txt"}).empty();
}

GtfsFeed read_gtfs(const fs::path& path, const Warn& warn) { return FeedReader(path, warn).read(); }

}  // namespace roadsense
