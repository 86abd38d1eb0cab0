#include "sim/io/places/place_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/quantile.hpp"
#include "sim/io/geo/projection.hpp"
#include "sim/io/geo/segment_finder.hpp"
#include "sim/io/geo/shapes.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

namespace names = usual_names;

/// How much further off than it is a road counts for not running the pose's way. Infinite if it
/// cannot be meant.
double cost_of_heading_m(const NearPlace& near, const Pose& pose, const Network& network) {
  const SegmentIndex s = near.place.segment;
  const bool is_point = std::isnan(near.heading);
  if (!pose.heading || (is_point && network.successors(s).empty())) return 0;
  const double own = is_point ? network.heading(s) : near.heading;
  const double degrees = std::abs(std::remainder(*pose.heading - own, 360));
  // A point's direction is only a guess from its links, and so gets more room.
  if (degrees <= (is_point ? 90 : 60)) return 0;
  // So does a road that is signed as northbound, wherever it happens to run.
  constexpr double kWidthOfRoadM = 15;
  return pose.is_by_compass && degrees <= 85 ? kWidthOfRoadM : INFINITY;
}

}  // namespace

bool has_place_columns(Cells header) {
  return find_position_columns(header) || find_position_columns(header, names::kEnd) ||
         find_column(header, names::kLine) || find_column(header, names::kOsmWay) ||
         find_column(header, names::kOsmToNode);
}

bool names_segments(const Table& table, std::size_t column, const RoadMap& map) {
  constexpr double kFarM = 300;
  const SegmentFinder segments(map);
  const std::vector<std::string> ids = table.sample(column);
  if (!segments.finds_most_of(ids)) return false;
  auto position = find_position_columns(table.header(), names::kStart);
  if (!position) position = find_position_columns(table.header());
  if (!position || !position->in_degrees || !map.projection) return true;
  const std::vector<std::string> longitudes = table.sample(position->x);
  const std::vector<std::string> latitudes = table.sample(position->y);
  // With gaps, the samples are not of the same rows.
  if (longitudes.size() != ids.size() || latitudes.size() != ids.size()) return true;
  std::size_t far = 0;
  for (std::size_t row = 0; row < ids.size(); ++row) {
    const std::optional<SegmentIndex> s = segments.find(ids[row]);
    const LonLat place{parse_number(longitudes[row]).value_or(NAN),
                       parse_number(latitudes[row]).value_or(NAN)};
    if (!s || !place.on_earth()) continue;
    const double away_m = distance(map.projection->to_plane(place), map.network.midpoint(*s));
    far += away_m > kFarM + map.network.segment(*s).length_m ? 1 : 0;
  }
  return 2 * far <= ids.size();
}

PlaceColumns::PlaceColumns(const Table& table, const TableOptions& options, const RoadMap& map)
    : table_(table),
      map_(map),
      reach_m_(options.snap_m),
      way_(choose_column(table, options.columns.way, names::kOsmWay)),
      from_node_(choose_column(table, options.columns.from_node, names::kOsmFromNode)),
      to_node_(choose_column(table, options.columns.to_node, names::kOsmToNode)),
      line_(choose_shape_column(table, options.columns)),
      start_(choose_position_columns(table, options.columns.start, names::kStart)),
      end_(choose_position_columns(table, options.columns.end, names::kEnd)),
      length_(choose_measure(table, "", names::kVendorLength, &length_unit_m)),
      index_(map.network) {
  const ColumnNames& chosen = options.columns;
  if (!from_node_ || !to_node_) from_node_ = to_node_ = std::nullopt;
  const auto position = choose_position_columns(table, chosen);
  if (!start_) start_ = position;
  if (!start_ || !end_) start_ = end_ = std::nullopt;
  if (map.osm_stretches.empty() && (way_ || to_node_)) {
    if (!line_ && !end_ && !position)
      throw table.error(
          "gives places by OpenStreetMap's ids, so network.file must be OpenStreetMap's, or "
          "OSMnx's GraphML");
    way_ = from_node_ = to_node_ = std::nullopt;
  }
  if (line_ && !position && !end_) headings_.emplace(table, std::nullopt, map, chosen.heading);
  if (position && !end_) {
    poses_.emplace(table, *position, map, chosen.heading);
    poses_->refuse_direction_codes();
    columns_ = poses_->columns();
  }
  if (start_ && end_) {
    start_ = fitted_to_map(table, *start_, map);
    end_ = fitted_to_map(table, *end_, map);
    columns_.insert(columns_.end(), {start_->x, start_->y, end_->x, end_->y});
  }
  for (const Column& column :
       {way_, from_node_, to_node_, line_, headings_ ? headings_->heading_column() : Column{}}) {
    if (column) columns_.push_back(*column);
  }
}

std::string PlaceColumns::key() const {
  std::string text;
  for (const std::size_t column : columns_) text += (text.empty() ? "" : " ") + table_.text(column);
  return text;
}

std::optional<Cover> PlaceColumns::read_osm() {
  const auto id_in = [&](const Column& column) {
    const double id = column ? table_.optional_number(*column).value_or(0) : 0;
    if (column && std::abs(id) > 1e15) throw table_.error(*column, "is no id of OpenStreetMap");
    return std::llround(id);
  };
  const std::int64_t way = id_in(way_);
  const std::int64_t from = id_in(from_node_);
  const std::int64_t to = id_in(to_node_);
  const bool has_nodes = from != 0 && to != 0;
  // A way alone gives no direction, and no place along it.
  if (!has_nodes && (way == 0 || line_ || end_ || poses_)) return std::nullopt;
  if (!osm_) osm_.emplace(map_);
  return has_nodes ? osm_->between(way, from, to) : osm_->of_way(way);
}

Point PlaceColumns::to_plane(Point point, bool in_degrees) const {
  return in_degrees ? map_.projection->to_plane({point.x, point.y}) : point;
}

std::vector<Point> PlaceColumns::read_points() const {
  std::vector<Point> line = line_ ? read_shape(table_, *line_, map_) : std::vector<Point>{};
  std::erase_if(line, [](Point point) { return !std::isfinite(point.x + point.y); });
  if (!line.empty()) return line;
  std::vector<Point> ends;
  for (const std::optional<PositionColumns>& end : {start_, end_}) {
    if (!end || !table_.optional_number(end->x) || !table_.optional_number(end->y)) return {};
    ends.push_back(to_plane(end->read(table_), end->in_degrees));
  }
  return ends;
}

Cover PlaceColumns::snap(const Pose& pose) {
  const std::vector<NearPlace> near = index_.near(pose.point, reach_m_);
  const auto cost_m = [&](const NearPlace& place) {
    return place.away_m + cost_of_heading_m(place, pose, map_.network);
  };
  const auto best = std::ranges::min_element(near, {}, cost_m);
  if (near.empty() || std::isinf(cost_m(*best))) {
    ++(near.empty() ? too_far_ : wrong_way_);
    return {};
  }
  const auto ties = [&](const NearPlace& other) {
    return other.away_m == best->away_m && other.place.segment != best->place.segment;
  };
  undecided_ += !pose.heading && std::ranges::any_of(near, ties) ? 1 : 0;
  distances_m_.push_back(best->away_m);
  return {{best->place.segment}};
}

Cover PlaceColumns::read() {
  std::optional<Cover> cover = read_osm();
  const std::vector<Point> line = cover && !cover->empty() ? std::vector<Point>{} : read_points();
  std::optional<Pose> pose = line.size() < 2 && !cover && poses_ ? poses_->read() : std::nullopt;
  if (!pose && line.size() == 1)
    pose = headings_ ? headings_->facing(line.front()) : Pose{line.front()};
  const double stated_m = length_ && length_->unit
                              ? table_.try_number(length_->column).value_or(0) * *length_->unit
                              : 0;
  if (line.size() > 1) {
    if (!lines_) lines_.emplace(map_.network, index_, reach_m_);
    cover = lines_->along(line, stated_m);
    without_route_ += cover->empty() ? 1 : 0;
  } else if (cover) {
    unknown_to_osm_ += cover->empty() ? 1 : 0;
  } else if (pose) {
    cover = snap(*pose);
  } else {
    ++without_place_;
  }
  ++read_;
  const bool has_ends = line.size() > 1 || (to_node_ && !table_.is_missing(*to_node_));
  length_m_ = stated_m > 0      ? stated_m
              : line.size() > 2 ? shape_length(line)
              : has_ends        ? covered_length_m(cover.value_or(Cover{}), map_.network)
                                : NAN;
  return cover.value_or(Cover{});
}

std::string PlaceColumns::report() const {
  if (read_ == 0) return "";
  const std::size_t lost =
      without_place_ + unknown_to_osm_ + without_route_ + too_far_ + wrong_way_;
  std::string text =
      fmt::format("matched {} of {} to segments", read_ - lost,
                  counted(read_, gives_links() && distances_m_.empty() ? "link" : "detector"));
  if (!distances_m_.empty()) text += fmt::format(", typically {:.0f} m away", median(distances_m_));
  const std::string within = fmt::format("within {:g} m (the option snap)", reach_m_);
  for (const auto& [count, what] :
       {std::pair<std::size_t, std::string>{without_place_, "had no position"},
        {unknown_to_osm_, "named ways or nodes that no segment runs along"},
        {without_route_, "had no road that runs their way " + within},
        {too_far_, "had no road " + within},
        {wrong_way_, "headed against every road near them"},
        {undecided_, "had no heading to choose a direction by (columns.heading names it)"}}) {
    if (count > 0) text += fmt::format("; {} {}", count, what);
  }
  return text;
}

}  // namespace roadsense
