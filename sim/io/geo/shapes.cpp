#include "sim/io/geo/shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <roadsense/error.hpp>

#include "sim/io/table/table.hpp"
#include "sim/io/text/input_limits.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

/// Before it is split, which takes many times the text's memory.
void check_size_of_line(std::string_view text) {
  constexpr std::size_t kMostMarksInPosition = 8;
  const auto is_mark = [](char c) { return (c < '0' || c > '9') && c != '.' && c != '-'; };
  if (std::ranges::count_if(text, is_mark) / kMostMarksInPosition <= input_limit::kPartsOfOneRoad)
    return;
  throw InputError(
      fmt::format("a line has more than the limit of {} positions", input_limit::kPartsOfOneRoad));
}

std::vector<Point> parse_points(std::string_view text, std::string_view between_points,
                                std::string_view between_numbers) {
  check_size_of_line(text);
  std::vector<Point> shape;
  for (const std::string_view point : split(text, between_points)) {
    const std::vector<std::string_view> numbers = split(point, between_numbers);
    if (numbers.empty()) continue;
    const auto is_coordinate = [](std::string_view number) {
      return std::abs(parse_number(number).value_or(INFINITY)) <= input_limit::kMetres;
    };
    if (numbers.size() < 2 || numbers.size() > 4 || !is_coordinate(numbers[0]) ||
        !is_coordinate(numbers[1])) {
      throw InputError(in_quotes(point) + " in a shape is not a point");
    }
    shape.push_back({parse_number(numbers[0]).value_or(0), parse_number(numbers[1]).value_or(0)});
  }
  return shape;
}

}  // namespace

std::vector<Point> parse_sumo_shape(std::string_view text) {
  return parse_points(text, " \t\n", ",");
}

std::vector<Point> parse_wkt_line(std::string_view text) {
  text = trim(text);
  const std::size_t open = std::min(text.find('('), text.size());
  const std::string kind = lower_case(text.substr(0, open));
  const bool is_line = kind.find("linestring") != std::string::npos;
  if (is_line && kind.ends_with("empty")) return {};
  if (!is_line || open == text.size() || !text.ends_with(')')) {
    throw InputError(in_quotes(text) + " is not a line such as LINESTRING (0 0, 10 5)");
  }
  return parse_points(text.substr(open), "(),", " \t\n");
}

std::vector<std::vector<Point>> parse_wkt_parts(std::string_view text) {
  std::vector<std::vector<Point>> parts;
  if (parse_wkt_line(text).empty()) return parts;
  for (const std::string_view part : split(text.substr(text.find('(')), ")"))
    parts.push_back(parse_points(part, "(,", " \t\n"));
  return parts;
}

bool is_wkt_line(std::string_view text) {
  constexpr std::size_t kLongestPrefix = 32;
  return lower_case(text.substr(0, kLongestPrefix)).find("linestring") != std::string::npos &&
         text.ends_with(')');
}

std::optional<std::size_t> find_wkt_column(const Table& table) {
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    if (std::ranges::any_of(table.sample(column), is_wkt_line)) return column;
  }
  return std::nullopt;
}

std::vector<Point> parse_any_line(std::string_view text) {
  if (const std::size_t open = text.find('['); open != std::string_view::npos)
    return parse_points(text.substr(open, text.rfind(']') - open), "]", "[,; \t\n");
  if (const std::size_t open = text.find('('); open != std::string_view::npos) {
    if (open == 0) return parse_points(text, ")", "(,; \t\n");
    // R writes a point as `c(x, y)`.
    if (text.starts_with("c(")) return parse_points(text.substr(open), ")", "(, ");
    const bool is_point = lower_case(text.substr(0, open)).find("point") != std::string::npos;
    return is_point ? parse_points(text.substr(open), "(),", " \t\n") : parse_wkt_line(text);
  }
  check_size_of_line(text);
  std::vector<std::string_view> numbers = split(text, ",;| \t\n");
  // Some feeds cut the text off at a fixed length, in the middle of a number.
  if (numbers.size() > 4 && (numbers.size() % 2 == 1 || !parse_number(numbers.back())))
    numbers.resize((numbers.size() - 1) / 2 * 2);
  if (numbers.size() % 2 == 1) throw InputError(in_quotes(text) + " is not a line of points");
  std::vector<Point> line;
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    const std::string pair = std::string(numbers[i]) + ',' + std::string(numbers[i + 1]);
    line.push_back(parse_points(pair, "", ",").front());
  }
  return line;
}

double shape_length(const std::vector<Point>& shape) {
  double length = 0;
  for (std::size_t i = 1; i < shape.size(); ++i) length += distance(shape[i - 1], shape[i]);
  return length;
}

}  // namespace roadsense
