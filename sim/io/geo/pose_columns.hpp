#pragma once

#include "core/road/road_index.hpp"
#include "sim/io/geo/projection.hpp"
#include "sim/io/geo/road_map.hpp"
#include "sim/io/table/columns.hpp"

namespace roadsense {

/// Where something was, and which way it faced, in degrees clockwise from north.
struct Pose {
  Point point;
  std::optional<double> heading;
  /// The heading was a word such as `north`, and so is rough.
  bool is_by_compass = false;
};

/// Whether a place lies in the same region of the Earth as the network.
bool is_in_region(LonLat place, const RoadMap& map);
/// Finds x and y that hold degrees. Throws if the positions are in degrees and the network has no
/// place on Earth.
PositionColumns fitted_to_map(const Table& table, PositionColumns position, const RoadMap& map);
/// Throws, with the cause alone, if these points in the network's metres can only be degrees.
void refuse_degrees_as_metres(std::span<const Point> points);

/// The column that holds a point or a line in each cell: the `chosen` one, or one of a usual name.
Column choose_shape_column(const Table& table, const ColumnNames& chosen);
/// The present row's point or line, in the network's metres. Empty if the cell has none.
std::vector<Point> read_shape(const Table& table, std::size_t column, const RoadMap& map);

/// Reads poses from a table's position columns and from its heading column, if it has one.
class PoseColumns {
 public:
  /// With no `position`, only headings can be read.
  PoseColumns(const Table& table, std::optional<PositionColumns> position, const RoadMap& map,
              const std::string& heading = "");
  /// Empty if the row has no position.
  std::optional<Pose> read() const;
  /// At `point`, with the row's heading.
  Pose facing(Point point) const;
  Column heading_column() const { return heading_ ? Column(heading_->column) : std::nullopt; }
  std::vector<std::size_t> columns() const;
  /// A column `direction` of small numbers holds some agency's codes, and gives no headings. That
  /// is a fault where nothing else can tell the way.
  void refuse_direction_codes() const;

 private:
  std::optional<double> read_heading() const;

  const Table& table_;
  PositionColumns position_;
  std::optional<MeasureColumn> heading_;
  Column direction_codes_;
  const Projection* projection_;
};

}  // namespace roadsense
