#include "sim/io/table/header.hpp"

#include <algorithm>

#include "sim/io/text/clock.hpp"
#include "sim/io/text/data_units.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kMostRowsAboveHeader = 30;

std::size_t filled_cells(Cells cells) {
  return cells.size() - std::count(cells.begin(), cells.end(), "");
}

/// From 1, and 0 for a name.
std::size_t position_in(const std::string& chosen) {
  if (chosen.size() > 6 || chosen.find_first_not_of("0123456789") != std::string::npos) return 0;
  return static_cast<std::size_t>(parse_number(chosen).value_or(0));
}

bool is_number(std::string cell) {
  std::replace(cell.begin(), cell.end(), ',', '.');
  return parse_number(cell).has_value();
}

bool is_value(const std::string& cell) {
  return is_number(cell) || parse_time_of_day(cell) || parse_timestamp(cell);
}

/// pandas heads unnamed columns 0, 1, 2.
bool is_numbered_from_zero(Cells header) {
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (header[column] != std::to_string(column)) return false;
  }
  return header.size() > 1;
}

bool looks_like_unit(const std::string& cell) {
  return speed_unit_kmh(cell) || length_unit_m(cell) || time_unit_s(cell) ||
         angle_unit_degrees(cell) || cell.starts_with('[') ||
         (cell.find('/') != std::string::npos && bare_name(cell) != "na" && !cell.starts_with('#'));
}

}  // namespace

std::string bare_name(std::string_view name) {
  std::string letters;
  for (const std::string& word : words_of(name)) letters += word;
  return letters.empty() ? std::string(name) : letters;
}

std::size_t used_width(Cells cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

std::string listed(Cells cells) {
  // Only a table with a column for each segment has more.
  constexpr std::size_t kMostShown = 200;
  std::string text;
  for (const std::string& cell : cells.first(std::min(cells.size(), kMostShown))) {
    const std::string quoted = in_quotes(cell);
    text += (text.empty() ? "'" : ", ") + quoted.substr(1, quoted.size() - 2);
  }
  text += '\'';
  if (cells.size() > kMostShown) text += " and " + counted(cells.size() - kMostShown, "other");
  return text;
}

std::optional<std::size_t> chosen_column(Cells header, const std::string& chosen) {
  const std::size_t position = position_in(chosen);
  if (position > 0 && position <= header.size() && !is_numbered_from_zero(header))
    return position - 1;
  auto found = std::find(header.begin(), header.end(), chosen);
  if (found == header.end()) {
    const std::string bare = bare_name(chosen);
    found = std::find_if(header.begin(), header.end(),
                         [&](const std::string& name) { return bare_name(name) == bare; });
  }
  if (found == header.end()) return std::nullopt;
  return found - header.begin();
}

HeaderPlace find_header(const std::deque<CsvRow>& rows, const std::function<bool(Cells)>& is_header,
                        const std::vector<std::string>& chosen) {
  const bool by_position =
      !chosen.empty() && std::all_of(chosen.begin(), chosen.end(), position_in);
  const auto has_chosen = [&](Cells row) {
    const auto has = [&](const std::string& name) { return chosen_column(row, name).has_value(); };
    return !chosen.empty() && std::all_of(chosen.begin(), chosen.end(), has);
  };
  const auto is_data = [&](Cells row) {
    const auto holds_value = [&](const std::string& name) {
      return position_in(name) <= row.size() && is_value(row[position_in(name) - 1]);
    };
    return by_position && !is_numbered_from_zero(row) && filled_cells(row) > 1 &&
           std::any_of(chosen.begin(), chosen.end(), holds_value);
  };

  const std::size_t count = std::min(rows.size(), kMostRowsAboveHeader);
  const std::size_t width = usual_width(rows).cells;
  const auto is_filled_in = [&](Cells row) {
    return row.size() >= width && 2 * filled_cells(row) > used_width(row) &&
           filled_cells(row) >= std::min<std::size_t>(width, 2);
  };
  for (std::size_t above = 0; above < count; ++above) {
    const Cells row = rows[above].cells;
    if (is_data(row)) return {above, true};
    // A title may well be the name of a column.
    const bool is_title = filled_cells(row) < std::min<std::size_t>(width, 2) && !row[0].empty();
    if ((is_header(row) && !is_title) || (has_chosen(row) && is_filled_in(row)))
      return {above, false};
  }
  for (std::size_t above = 0; above < count; ++above) {
    if (is_filled_in(rows[above].cells)) return {above, false};
  }
  return {};
}

bool starts_with_units(const std::deque<CsvRow>& rows) {
  if (rows.empty()) return false;
  const Cells first = rows.front().cells;
  if (std::any_of(first.begin(), first.end(), is_value)) return false;
  const auto end = rows.begin() + std::min(rows.size(), kMostRowsAboveHeader);
  for (std::size_t column = 0; column < first.size(); ++column) {
    const auto has_number = [&](const CsvRow& row) {
      return column < row.cells.size() && is_number(row.cells[column]);
    };
    if (looks_like_unit(first[column]) && std::any_of(rows.begin(), end, has_number)) return true;
  }
  return false;
}

}  // namespace roadsense
