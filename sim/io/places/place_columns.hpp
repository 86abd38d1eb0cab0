#pragma once

#include "sim/io/geo/pose_columns.hpp"
#include "sim/io/places/line_matcher.hpp"
#include "sim/io/places/osm_matcher.hpp"

namespace roadsense {

/// Whether a header has columns that say where its rows are, other than by a segment's id.
bool has_place_columns(Cells header);

/// Whether a column holds the ids of the network's segments. A vendor's own numbers may happen to
/// be such ids too, and only the positions beside them tell.
bool names_segments(const Table& table, std::size_t column, const RoadMap& map);

/// Reads where the rows of a table are, and keeps count. The first of these that a row has counts:
/// OpenStreetMap's way and nodes, a line, two ends, or a position.
class PlaceColumns {
 public:
  PlaceColumns(const Table& table, const TableOptions& options, const RoadMap& map);

  bool found() const { return !columns_.empty(); }
  bool gives_links() const { return way_ || to_node_ || line_ || end_; }
  /// The same for rows of the same place.
  std::string key() const;
  /// Of the present row. Empty if it has no place, or none on the network.
  Cover read();
  /// Of the link that was last read: as stated, as drawn, or as covered. NaN for a single position.
  double length_m() const { return length_m_; }
  /// What matched and what did not, in one line. Empty if nothing was read.
  std::string report() const;

 private:
  std::optional<Cover> read_osm();
  std::vector<Point> read_points() const;
  Point to_plane(Point point, bool in_degrees) const;
  Cover snap(const Pose& pose);

  const Table& table_;
  const RoadMap& map_;
  double reach_m_;
  Column way_;
  Column from_node_;
  Column to_node_;
  Column line_;
  std::optional<PositionColumns> start_;
  std::optional<PositionColumns> end_;
  std::optional<MeasureColumn> length_;
  std::optional<PoseColumns> poses_;
  /// For a position in one cell.
  std::optional<PoseColumns> headings_;
  double length_m_ = 0;
  std::vector<std::size_t> columns_;

  RoadIndex index_;
  std::optional<LineMatcher> lines_;
  std::optional<OsmMatcher> osm_;

  std::size_t read_ = 0;
  std::size_t without_place_ = 0;
  std::size_t unknown_to_osm_ = 0;
  std::size_t without_route_ = 0;
  std::size_t too_far_ = 0;
  std::size_t wrong_way_ = 0;
  std::size_t undecided_ = 0;
  std::vector<double> distances_m_;
};

}  // namespace roadsense
