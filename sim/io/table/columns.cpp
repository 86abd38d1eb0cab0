#include "sim/io/table/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/io/geo/projection.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

Column first_named(const std::vector<std::string>& bare_header, std::string_view names) {
  for (const std::string_view name : split(names, " ")) {
    const auto found = std::find(bare_header.begin(), bare_header.end(), bare_name(name));
    if (found != bare_header.end()) return found - bare_header.begin();
  }
  return std::nullopt;
}

/// Each of `names` with each of `ends` before it, and after it.
std::string names_at(std::string_view ends, std::string_view names) {
  if (ends.empty()) return std::string(names);
  std::string all;
  for (const std::string_view end : split(ends, " ")) {
    for (const std::string_view name : split(names, " "))
      all += fmt::format("{0}_{1} {1}_{0} ", end, name);
  }
  return all;
}

}  // namespace

Column find_column(Cells header, std::string_view names) {
  std::vector<std::string> bare(header.size());
  std::transform(header.begin(), header.end(), bare.begin(), bare_name);
  return first_named(bare, names);
}

Column find_column(Cells header, std::string_view names, UnitOf unit_of, std::string_view fillers) {
  if (const Column column = find_column(header, names)) return column;
  const std::vector<std::string_view> ignored = split(fillers, " ");
  std::vector<std::string> bare;
  for (const std::string& name : header) {
    bare.emplace_back();
    for (const std::string& word : take_unit(name, unit_of).words) {
      if (std::find(ignored.begin(), ignored.end(), word) == ignored.end()) bare.back() += word;
    }
  }
  return first_named(bare, names);
}

Column choose_column(const Table& table, const std::string& chosen, std::string_view names) {
  if (chosen.empty()) return find_column(table.header(), names);
  if (const Column column = chosen_column(table.header(), chosen)) return column;
  throw no_such_column(table, chosen, "");
}

std::size_t require_column(const Table& table, std::string_view names, std::string_view advice) {
  if (const Column column = find_column(table.header(), names)) return *column;
  throw no_such_column(table, split(names, " ").front(), advice);
}

InputError no_such_column(const Table& table, std::string_view name, std::string_view advice) {
  return table.error(fmt::format("no column {} in the header {}{}{}", in_quotes(name),
                                 listed(table.header()), advice.empty() ? "" : "; ", advice));
}

std::optional<double> unit_of_column(const Table& table, std::size_t column, UnitOf unit_of) {
  const std::optional<double> in_name = take_unit(table.header()[column], unit_of).unit;
  const std::optional<double> in_row = take_unit(table.unit_text(column), unit_of).unit;
  if (in_name && in_row && in_name != in_row) {
    throw table.error(
        fmt::format("column {} has another unit, {}, under it; correct one, or set "
                    "unit if these are speeds",
                    in_quotes(table.header()[column]), in_quotes(table.unit_text(column))));
  }
  return in_name ? in_name : in_row;
}

std::optional<double> speed_unit_of(const Table& table, std::size_t column) {
  if (const std::optional<double> unit = unit_of_column(table, column, &speed_unit_kmh))
    return unit;
  const std::string& name = table.header()[column];
  const std::vector<std::string> words = words_of(name);
  const bool names_a_rate =
      name.find('/') != std::string::npos || std::count(words.begin(), words.end(), "per") > 0;
  if (!names_a_rate && words_of(table.unit_text(column)).empty()) return std::nullopt;
  throw table.error(
      fmt::format("{} gives a unit of speed that is not known; set unit to km/h, "
                  "mph or m/s",
                  in_quotes(names_a_rate ? name : table.unit_text(column))));
}

std::optional<MeasureColumn> choose_measure(const Table& table, const std::string& chosen,
                                            std::string_view names, UnitOf unit_of) {
  const Column column = chosen.empty() ? find_column(table.header(), names, unit_of)
                                       : choose_column(table, chosen, "");
  if (!column) return std::nullopt;
  return MeasureColumn{*column, unit_of_column(table, *column, unit_of)};
}

Column find_speed_column(Cells header) {
  constexpr std::string_view kFillers = "avg average mean median in";
  if (const Column column = find_column(header, usual_names::kSpeed, &speed_unit_kmh, kFillers))
    return column;
  for (std::size_t column = 0; column < header.size(); ++column) {
    // A unit alone, but not `ms` or `kn`, which may be ids or other quantities.
    const NameWithUnit name = take_unit(header[column], &speed_unit_kmh);
    const auto is_filler = [](const std::string& word) {
      return is_one_of(word, {"", "avg", "average", "mean", "median", "v"});
    };
    if (name.unit && header[column].size() > 2 &&
        std::all_of(name.words.begin(), name.words.end(), is_filler))
      return column;
  }
  return std::nullopt;
}

Point PositionColumns::read(const Table& table) const {
  const Point point{table.number(x) * unit.value_or(1), table.number(y) * unit.value_or(1)};
  if (in_degrees && !LonLat{point.x, point.y}.on_earth()) {
    throw table.bad_row(fmt::format(
        "latitude {} and longitude {} are not on Earth; are they swapped?", point.y, point.x));
  }
  if (std::abs(point.x) > input_limit::kMetres) throw table.error(x, "is too large");
  if (std::abs(point.y) > input_limit::kMetres) throw table.error(y, "is too large");
  return point;
}

std::optional<PositionColumns> find_position_columns(Cells header, std::string_view ends) {
  const auto find = [&](std::string_view names, UnitOf unit_of) {
    return find_column(header, names_at(ends, names), unit_of,
                       "wgs84 wgs 84 gps in point position location vehicle");
  };
  const Column longitude = find(usual_names::kLongitude, &angle_unit_degrees);
  const Column latitude = find(usual_names::kLatitude, &angle_unit_degrees);
  if (longitude && latitude) return PositionColumns{*longitude, *latitude, true};
  const Column x = find(usual_names::kX, &length_unit_m);
  const Column y = find(usual_names::kY, &length_unit_m);
  if (x && y) return PositionColumns{*x, *y, false};
  return std::nullopt;
}

std::optional<PositionColumns> choose_position_columns(const Table& table,
                                                       const PositionNames& chosen,
                                                       std::string_view ends) {
  const auto choose = [&](const std::string& name, std::string_view names) {
    const std::string usual = names_at(ends, names);
    if (const Column column = choose_column(table, name, usual)) return *column;
    throw no_such_column(table, split(usual, " ").front(), "name both coordinates with columns");
  };
  std::optional<PositionColumns> found;
  if (!chosen.latitude.empty() || !chosen.longitude.empty()) {
    found = {choose(chosen.longitude, usual_names::kLongitude),
             choose(chosen.latitude, usual_names::kLatitude), true};
  } else if (!chosen.x.empty() || !chosen.y.empty()) {
    found = {choose(chosen.x, usual_names::kX), choose(chosen.y, usual_names::kY), false};
  } else {
    found = find_position_columns(table.header(), ends);
  }
  if (found) {
    found->unit =
        unit_of_column(table, found->x, found->in_degrees ? &angle_unit_degrees : &length_unit_m);
  }
  return found;
}

void name_columns_of_bare_positions(Table& table) {
  if (table.has_header() && table.header().size() == 3 && table.try_number(1) &&
      table.try_number(2)) {
    table.name_columns({"id", "latitude", "longitude"});
  }
}

}  // namespace roadsense
