#pragma once

#include <optional>
#include <roadsense/network.hpp>
#include <string_view>
#include <vector>

// Lines written as text. Heights are dropped. A fault throws an InputError with the cause alone.
namespace roadsense {

/// SUMO's `x,y x,y,z`.
std::vector<Point> parse_sumo_shape(std::string_view text);

/// Well-known text: `LINESTRING (x y, x y)`. The parts of a MULTILINESTRING are joined.
std::vector<Point> parse_wkt_line(std::string_view text);

std::vector<std::vector<Point>> parse_wkt_parts(std::string_view text);
bool is_wkt_line(std::string_view text);
class Table;
/// The first column that holds such lines.
std::optional<std::size_t> find_wkt_column(const Table& table);

/// Well-known text, GeoJSON's coordinates, or bare pairs as in `48.2,16.3 48.3,16.4`. A single
/// point counts as a line.
std::vector<Point> parse_any_line(std::string_view text);

double shape_length(const std::vector<Point>& shape);

}  // namespace roadsense
