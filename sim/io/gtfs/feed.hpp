#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/warn.hpp"
#include "sim/io/geo/projection.hpp"

namespace roadsense {

/// The buses of a GTFS feed. Times count from the midnight of a trip's day of service, and may pass
/// 24 hours.
struct GtfsFeed {
  /// Since 1970.
  using Day = int;

  struct Route {
    std::string id;
    /// As passengers know it.
    std::string name;
  };

  struct Service {
    /// A bit for each day of the week, from Monday on.
    unsigned weekdays = 0;
    Day first = 0;
    Day last = -1;
    /// Days on which it runs, or does not, whatever the weekday.
    std::map<Day, bool> exceptions;
  };

  struct Call {
    std::uint32_t stop = 0;
    /// Both are NaN where the feed leaves them blank, which it never does at a trip's ends.
    float arrival_s = 0;
    float departure_s = 0;
    std::uint32_t sequence = 0;
    /// Of stop_times.txt.
    std::uint32_t line = 0;
  };

  struct Trip {
    std::uint32_t route = 0;
    std::uint32_t service = 0;
    std::optional<std::uint32_t> shape;
    /// Trips of one block are made by one bus. It may be empty.
    std::string block;
    /// Two or more, in order.
    std::vector<Call> calls;
    /// When it leaves its first stop: once, or at each of its frequencies.
    std::vector<double> departures_s;

    double duration_s() const { return calls.back().arrival_s - calls.front().departure_s; }
  };

  std::filesystem::path file;
  std::vector<Route> routes;
  std::vector<Service> services;
  std::vector<LonLat> stops;
  std::vector<std::vector<LonLat>> shapes;
  /// Never empty.
  std::vector<Trip> trips;
  /// Those of trains, trams, ferries and the like.
  std::size_t routes_off_road = 0;
};

/// Whether a zip or a folder is meant as a feed, be it whole or not.
bool is_gtfs(const std::filesystem::path& path);

/// From a zip or a folder. A broken feed is refused with its file and row.
GtfsFeed read_gtfs(const std::filesystem::path& path, const Warn& warn);

}  // namespace roadsense
