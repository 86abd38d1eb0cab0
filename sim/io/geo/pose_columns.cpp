#include "sim/io/geo/pose_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/io/geo/projection.hpp"
#include "sim/io/geo/shapes.hpp"
#include "sim/io/table/usual_names.hpp"
#include "sim/io/text/input_file.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

/// From `N`, `NNE`, `NB`, `north-east` or `North Bound`.
std::optional<double> compass_heading(std::string_view text) {
  constexpr std::array<std::string_view, 16> kPoints{"n",  "nne", "ne", "ene", "e",  "ese",
                                                     "se", "sse", "s",  "ssw", "sw", "wsw",
                                                     "w",  "wnw", "nw", "nnw"};
  std::string letters = bare_name(text);
  for (const std::string_view word : {"north", "east", "south", "west", "bound"}) {
    for (std::size_t at = 0; (at = letters.find(word)) != std::string::npos;)
      letters.erase(at + 1, word.size() - 1);
  }
  if (letters.ends_with('b')) letters.pop_back();
  const auto point = std::find(kPoints.begin(), kPoints.end(), letters);
  if (point == kPoints.end()) return std::nullopt;
  return 22.5 * static_cast<double>(point - kPoints.begin());
}

bool holds_codes(const Table& table, std::size_t column) {
  const std::vector<std::string> cells = table.sample(column);
  const auto is_digit = [](const std::string& cell) {
    return cell.size() == 1 && parse_number(cell);
  };
  return bare_name(table.header()[column]).find("dir") != std::string::npos &&
         std::ranges::all_of(cells, is_digit) && std::ranges::count(cells, "0") < std::ssize(cells);
}

/// A number with a decimal comma is no pair of coordinates, and an address is none.
bool is_shape(const std::string& text) {
  const std::size_t numbers = split(text, " ,;").size();
  const bool is_bare = text.find_first_of("([") == std::string::npos;
  if (is_bare && (numbers < 2 || (numbers < 4 && std::ranges::count(text, '.') < 2))) return false;
  try {
    return !parse_any_line(text).empty();
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

void refuse_degrees_as_metres(std::span<const Point> points) {
  double farthest = 0;
  bool is_fine = false;
  for (const Point point : points) {
    if (!LonLat{point.x, point.y}.on_earth()) return;
    farthest = std::max(farthest, distance(point, points.front()));
    is_fine = is_fine || std::abs(std::remainder(point.x, 0.001)) > 1e-7;
  }
  if (farthest == 0 || farthest >= 1 || !is_fine) return;
  throw InputError(
      "x and y are degrees of longitude and latitude, but the network has no place on Earth, or "
      "another one; give segment ids, or x and y in its own metres");
}

PositionColumns fitted_to_map(const Table& table, PositionColumns position, const RoadMap& map) {
  if (position.in_degrees && !map.projection) {
    throw table.error(
        "the network has no place on Earth, so give segment ids, or x and y in its "
        "own metres, and not latitude and longitude");
  }
  if (position.in_degrees || position.unit) return position;
  const std::vector<std::string> xs = table.sample(position.x);
  const std::vector<std::string> ys = table.sample(position.y);
  std::vector<Point> points;
  std::size_t as_written = 0;
  std::size_t swapped = 0;
  for (std::size_t row = 0; row < std::min(xs.size(), ys.size()); ++row) {
    const Point point{parse_number(xs[row]).value_or(0), parse_number(ys[row]).value_or(0)};
    if (point.x == 0 && point.y == 0) continue;
    points.push_back(point);
    as_written += is_in_region({point.x, point.y}, map) ? 1 : 0;
    swapped += is_in_region({point.y, point.x}, map) ? 1 : 0;
  }
  if (2 * as_written > points.size()) return {position.x, position.y, true};
  if (2 * swapped > points.size()) return {position.y, position.x, true};
  naming_file(table.path(), [&] { refuse_degrees_as_metres(points); });
  return position;
}

bool is_in_region(LonLat place, const RoadMap& map) {
  constexpr double kSameRegionM = 100'000;
  return map.projection && place.on_earth() &&
         distance(map.projection->to_plane(place), map.network.midpoint(0)) < kSameRegionM;
}

Column choose_shape_column(const Table& table, const ColumnNames& chosen) {
  const std::string& name = chosen.point.empty() ? chosen.line : chosen.point;
  if (!name.empty()) return choose_column(table, name, "");
  for (const std::string_view usual : split(usual_names::kLine, " ")) {
    const Column column = find_column(table.header(), usual);
    if (column && std::ranges::any_of(table.sample(*column), is_shape)) return column;
  }
  return std::nullopt;
}

std::vector<Point> read_shape(const Table& table, std::size_t column, const RoadMap& map) {
  const std::string text = table.text(column);
  if (text.find_first_of("0123456789") == std::string::npos) return {};
  std::vector<Point> line;
  try {
    line = parse_any_line(text);
  } catch (const InputError& cause) {
    throw table.bad_row(cause.what());
  }
  if (!map.projection || line.empty() ||
      std::max(std::abs(line.front().x), std::abs(line.front().y)) > 180)
    return line;
  // Bare pairs have the latitude first as a rule, but only one order can lie on the network.
  const bool is_pairs = text.find_first_of("([") == std::string::npos;
  const LonLat middle = map.projection->to_earth(map.network.midpoint(0));
  const double as_written = distance(line.front(), {middle.longitude, middle.latitude});
  const double swapped = distance(line.front(), {middle.latitude, middle.longitude});
  const bool is_latitude_first = is_pairs ? swapped < as_written + 1 : swapped + 1 < as_written;
  for (Point& point : line) {
    if (is_latitude_first) std::swap(point.x, point.y);
    point = map.projection->to_plane({point.x, point.y});
  }
  return line;
}

PoseColumns::PoseColumns(const Table& table, std::optional<PositionColumns> position,
                         const RoadMap& map, const std::string& heading)
    : table_(table),
      position_(position ? fitted_to_map(table, *position, map) : PositionColumns{}),
      projection_(map.projection.get()) {
  if (heading == kNoColumn) return;
  heading_ = choose_measure(table, heading, usual_names::kHeading, &angle_unit_degrees);
  if (heading.empty() && heading_ && !heading_->unit && holds_codes(table, heading_->column)) {
    direction_codes_ = heading_->column;
    heading_.reset();
  }
}

std::vector<std::size_t> PoseColumns::columns() const {
  std::vector<std::size_t> all{position_.x, position_.y};
  if (heading_) all.push_back(heading_->column);
  return all;
}

void PoseColumns::refuse_direction_codes() const {
  if (!direction_codes_) return;
  throw table_.error(
      fmt::format("column {} holds codes, and not degrees or points of the compass; "
                  "set columns.heading to another column, or to none",
                  in_quotes(table_.header()[*direction_codes_])));
}

std::optional<Pose> PoseColumns::read() const {
  if (!table_.optional_number(position_.x) || !table_.optional_number(position_.y))
    return std::nullopt;
  const Point point = position_.read(table_);
  return facing(position_.in_degrees ? projection_->to_plane({point.x, point.y}) : point);
}

Pose PoseColumns::facing(Point point) const {
  return {point, read_heading(), heading_ && !table_.try_number(heading_->column)};
}

std::optional<double> PoseColumns::read_heading() const {
  if (!heading_) return std::nullopt;
  const std::size_t column = heading_->column;
  if (const auto angle = table_.try_number(column)) {
    if (*angle == -1) return std::nullopt;  // as phones write when they do not know
    return *angle * heading_->unit.value_or(1);
  }
  const std::optional<double> compass = compass_heading(table_.text(column));
  if (compass || table_.is_missing(column)) return compass;
  throw table_.error(column,
                     "is not degrees or a point of the compass; set columns.heading to another "
                     "column, or to none");
}

}  // namespace roadsense
