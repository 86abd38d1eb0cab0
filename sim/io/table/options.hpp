#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/io/text/instant.hpp"

namespace roadsense {

/// Each column is given by its name, or by its position from 1. An empty one has a usual name.
struct PositionNames {
  std::string latitude;
  std::string longitude;
  std::string x;
  std::string y;
  bool operator==(const PositionNames&) const = default;
};

/// As `heading` or `agent`, it says that the table has no such column.
constexpr const char* kNoColumn = "none";

/// The columns of a long table, of the places that it names, or of probe records.
struct ColumnNames : PositionNames {
  /// One, or the parts of a time.
  std::vector<std::string> time;
  std::string segment;
  std::string speed;
  std::string travel_time;
  std::string agent;
  std::string noise;
  std::string type;
  std::string heading;
  /// In a list of places.
  std::string id;
  PositionNames start;
  PositionNames end;
  std::string line;
  /// A position in one cell.
  std::string point;
  std::string way;
  std::string from_node;
  std::string to_node;
  bool operator==(const ColumnNames&) const = default;

  /// Those that tell what a row holds, and those that tell a place, as far as they are given.
  std::vector<std::string> of_readings() const;
  std::vector<std::string> of_places() const;
};

/// What the plain seconds of probe records count from: `time.start`, the midnight before it, or the
/// traffic file's own zero.
enum class SecondsFrom : std::uint8_t { start, midnight, traffic };

/// How to read a table of speeds or of probe records.
struct TableOptions {
  /// km/h in one of the file's speeds.
  std::optional<double> unit_kmh;
  ColumnNames columns;
  std::optional<double> missing;
  DateOrder date_order = DateOrder::unstated;
  /// The zone whose clock a timestamp with an offset is converted to, such as Europe/Rome.
  std::string timezone;
  /// How far a position may lie from the segment that it is matched to.
  double snap_m = 50;
  /// Between the rows of a table of speeds, or the positions of a trip that is one row.
  std::optional<double> interval_s;
  std::optional<SecondsFrom> seconds_from;
  bool operator==(const TableOptions&) const = default;
};

}  // namespace roadsense
