#pragma once

#include <cstdint>
#include <filesystem>
#include <roadsense/network.hpp>
#include <string_view>
#include <unordered_map>
#include <vector>

// The text of TNTP's files, as numbers in the file's own units. `file` is for messages only.
namespace roadsense {

struct TntpLink {
  std::int64_t from = 0;
  std::int64_t to = 0;
  double capacity = 0;
  double length = 0;
  double free_flow_time = 0;
  double speed = 0;
  std::size_t line = 0;
};

struct TntpNet {
  /// Nodes up to this one are zones.
  std::int64_t zones = 0;
  /// No route passes through a node below this one.
  std::int64_t first_through_node = 1;
  std::optional<std::int64_t> stated_links;
  /// From a heading such as `length (miles)`.
  std::optional<double> length_unit_m;
  std::optional<double> time_unit_s;
  std::optional<double> speed_unit_kmh;
  std::vector<TntpLink> links;
};

/// One cell of a table of trips.
struct TntpTrips {
  std::int64_t origin = 0;
  std::int64_t destination = 0;
  double trips = 0;
  std::size_t line = 0;
};

/// Whether a file that begins so is a table of trips.
bool is_tntp_trips(std::string_view start);
std::vector<TntpTrips> parse_tntp_trips(std::string_view text, const std::filesystem::path& file);

TntpNet parse_tntp_net(std::string_view text, const std::filesystem::path& file);
std::unordered_map<std::int64_t, Point> parse_tntp_nodes(std::string_view text,
                                                         const std::filesystem::path& file);

}  // namespace roadsense
