#pragma once

#include <unordered_map>

#include "sim/io/geo/segment_finder.hpp"
#include "sim/io/places/locations.hpp"
#include "sim/io/places/place_columns.hpp"
#include "sim/io/speeds/read_speeds.hpp"
#include "sim/io/table/time_column.hpp"

namespace roadsense {

/// Gathers speeds in any order, and lays them out as a SpeedTable.
class SpeedCollector {
 public:
  /// Reads `source.locations`, if that is given.
  SpeedCollector(const SpeedFile& source, const RoadMap& map, const Warn& warn);

  /// Whether the id names a segment or one of the locations.
  bool knows(const std::string& id) const;
  /// Where the speeds of `id` go. It is empty, and the id is noted, if that names nothing.
  /// `places`, if given, reads where a new id is.
  Column column_of(const std::string& id, PlaceColumns* places = nullptr);
  /// Of the road that a column's speeds are for. NaN for a detector at one position.
  double length_m(std::size_t column) const { return lengths_m_[column]; }
  SegmentIndex segment_in(std::size_t column) const { return covers_[column].front().segment; }
  /// Rows are any small numbers, and finish() gives them their times. NaN is a missing value.
  /// Throws an InputError, with the cause alone, past the limits.
  void add(std::size_t row, std::size_t column, double speed_kmh);

  /// Values of one detector and time are averaged. The intervals and the end are left to the
  /// caller. A segment that was named but has no speed is kept only if gaps are empty roads.
  SpeedTable finish(const Times& times, bool gaps_are_empty_roads = false);

 private:
  std::optional<Cover> cover_of(const std::string& id) const;
  void extend_covers_to_copies();
  void report_unknown_ids() const;

  const SpeedFile& source_;
  const RoadMap& map_;
  const Warn& warn_;
  SegmentFinder segments_{map_};
  Locations locations_;
  std::unordered_map<std::string, Column> columns_;
  /// For each column. None is empty.
  std::vector<Cover> covers_;
  std::vector<double> lengths_m_;
  std::vector<std::string> unknown_ids_;
  /// For each column, in the order of the file.
  std::vector<SpeedSeries> series_;
  std::size_t count_ = 0;
};

}  // namespace roadsense
