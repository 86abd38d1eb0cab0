#include "sim/io/table/time_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/step_time.hpp"
#include "sim/io/text/clock.hpp"
#include "sim/io/text/iso_time.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

namespace names = usual_names;

Column find_time(Cells header, std::string_view usual) {
  return find_column(header, usual, &time_unit_s,
                     "utc gmt local unix epoch in iso yyyy yy mm dd hh ss hhmm hhmmss yyyymmdd");
}

/// Whether most of the column's first cells pass.
template <class Test>
bool mostly(const Table& table, std::size_t column, const Test& test) {
  const std::vector<std::string> cells = table.sample(column);
  return 2 * std::count_if(cells.begin(), cells.end(), test) > std::ssize(cells);
}

bool is_date(const std::string& text) { return parse_day(text).has_value(); }

/// It needs no date beside it, and no hour.
bool is_whole_time(const std::string& text) {
  if (const std::optional<double> number = parse_number(text))
    return *number >= 1e8 || (is_date(text) && *number != std::floor(*number));
  const std::optional<Timestamp> stamp = parse_timestamp(text);
  if (!stamp) return false;
  // Spreadsheets and databases put a time of day on a day around 1900.
  const double seconds = stamp->day_first_s.value_or(stamp->month_first_s.value_or(0));
  return seconds > kDayS && (std::fmod(seconds, kDayS) != 0 || stamp->offset_s);
}

bool is_named(const Table& table, std::size_t column, std::string_view usual) {
  return find_column(table.header().subspan(column, 1), usual).has_value();
}

/// Looks among the columns that no other part has taken.
Column find_free(const Table& table, const TimeParts& parts, std::string_view usual) {
  std::vector<std::string> header(table.header().begin(), table.header().end());
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (parts.uses(column)) header[column].clear();
  }
  return find_column(header, usual);
}

void find_date(const Table& table, TimeParts& parts) {
  for (const std::string_view name : split(names::kDate, " ")) {
    const Column date = find_time(table.header(), name);
    if (!date || parts.uses(*date) || !mostly(table, *date, is_date)) continue;
    parts.date = date;
    return;
  }
  parts.year = find_free(table, parts, names::kYear);
  if (!parts.year) return;
  parts.month = find_free(table, parts, names::kMonth);
  if (parts.month) parts.day = find_free(table, parts, names::kDayOfMonth);
  if (parts.day) return;
  parts.month.reset();
  parts.day = find_free(table, parts, names::kDayOfYear);
  if (!parts.day) parts.year.reset();
}

void find_hour(const Table& table, TimeParts& parts) {
  parts.clock = find_free(table, parts, names::kHour);
  const Column minute =
      find_free(table, parts, parts.clock ? names::kMinute : "minute_of_day minute");
  (parts.clock ? parts.minute : parts.clock) = minute;
  if (parts.minute) parts.second = find_free(table, parts, names::kSecond);
}

bool is_written_date(const std::string& text) {
  return !parse_number(text) && is_date(text) && text.find(':') == std::string::npos;
}

/// Whatever their names, a date with a time of day or an hour straight after it is one time.
bool is_date_and_clock(const Table& table, std::size_t date) {
  if (date + 1 >= table.header().size() || !mostly(table, date, is_written_date)) return false;
  const std::vector<std::string> words = words_of(table.header()[date + 1]);
  const auto is_of_another_quantity = [](const std::string& word) {
    return is_one_of(word, {"per", "travel", "duration"});
  };
  if (std::ranges::any_of(words, is_of_another_quantity)) return false;
  return (words.size() == 2 && words.back() == "hour" && mostly(table, date + 1, parse_number)) ||
         mostly(table, date + 1, parse_time_of_day);
}

/// Completes one column that is known to hold the time, or part of it.
TimeParts around(const Table& table, std::size_t column, bool is_chosen) {
  TimeParts parts{.clock = column};
  if (mostly(table, column, is_whole_time)) return parts;
  if (mostly(table, column, is_written_date)) {
    if (is_chosen) return parts;
    parts = {.date = column};
    find_hour(table, parts);
    if (!parts.clock && is_date_and_clock(table, column)) parts.clock = column + 1;
    return parts;
  }
  const bool is_numbers = mostly(table, column, parse_number);
  if (!is_chosen || !is_numbers || is_named(table, column, names::kHour)) find_date(table, parts);
  if (!is_chosen && !parts.has_date() && column > 0 && is_date_and_clock(table, column - 1))
    parts.date = column - 1;
  return parts;
}

TimeParts by_usual_names(const Table& table, const TableOptions& options, Column otherwise) {
  TimeParts split_up;
  find_date(table, split_up);
  if (!split_up.date || !mostly(table, *split_up.date, is_whole_time)) find_hour(table, split_up);
  const bool is_complete = split_up.has_date() && split_up.clock;

  const Column time = find_time(table.header(), names::kTime);
  // The local clock is what is wanted, and with no zone given only the parts can tell it.
  const bool parts_are_better =
      time && is_complete && options.timezone.empty() && is_said_to_be_utc(table, *time);
  if (time && !parts_are_better) return around(table, *time, false);
  if (is_complete) return split_up;
  if (split_up.date && is_date_and_clock(table, *split_up.date))
    return around(table, *split_up.date, false);
  if (otherwise && !split_up.uses(*otherwise)) return around(table, *otherwise, false);
  if (split_up.has_date() || split_up.clock) return split_up;
  return {.clock = find_column(table.header(), "date")};
}

/// A column's name says what part it is; failing that its cells, and its place in the list.
Column* part_for(const Table& table, std::size_t column, TimeParts& parts) {
  const auto is_half_day = [](const std::string& text) {
    return is_one_of(lower_case(text), {"am", "pm"});
  };
  const auto is_zone = [](const std::string& text) {
    return is_one_of(lower_case(text), {"z", "utc", "gmt"}) || parse_iso_offset(text);
  };
  const auto is_year = [](const std::string& text) {
    return text.size() == 4 && text >= "1970" && text < "2200" && parse_number(text);
  };
  if (mostly(table, column, is_half_day)) return &parts.half_day;
  if (mostly(table, column, is_zone)) return &parts.zone;
  const bool is_numbers = mostly(table, column, parse_number);
  if (!parts.has_date() && mostly(table, column, is_date)) return &parts.date;
  for (const auto& [usual, part] : {std::pair{names::kYear, &parts.year},
                                    {"month", &parts.month},
                                    {names::kDayOfMonth, &parts.day},
                                    {names::kDayOfYear, &parts.day},
                                    {names::kHour, &parts.clock},
                                    {names::kSecond, &parts.second}}) {
    if (is_named(table, column, usual) && !*part) return part;
  }
  if (!parts.has_date() && !parts.clock && mostly(table, column, is_year)) return &parts.year;
  if (parts.year && !parts.day) return parts.month ? &parts.day : &parts.month;
  if (!parts.clock) return &parts.clock;
  if (!is_numbers || parts.second) return nullptr;
  return parts.minute ? &parts.second : &parts.minute;
}

TimeParts by_list(const Table& table, const std::vector<std::string>& chosen) {
  TimeParts parts;
  bool fits = true;
  for (const std::string& name : chosen) {
    const std::size_t column = choose_column(table, name, "").value_or(0);
    Column* part = part_for(table, column, parts);
    fits = fits && part != nullptr;
    if (part != nullptr) *part = column;
  }
  if (!fits || parts.year.has_value() != parts.day.has_value() || (parts.month && !parts.year) ||
      (parts.second && !parts.minute) || (!parts.clock && !parts.has_date())) {
    throw table.error(fmt::format(
        "the columns {} do not make up a time; in columns.time, list a date and a time of day, or "
        "year, month, day, hour, minute and second in that order",
        listed(chosen)));
  }
  return parts;
}

/// A table with gaps in a column is saved with its whole numbers as 7.0.
std::string part_text(const Table& table, std::size_t column) {
  const std::optional<double> number = table.try_number(column);
  return number ? fmt::format("{}", *number) : table.id(column);
}

}  // namespace

bool TimeParts::uses(std::size_t column) const {
  for (const Column& part : {clock, minute, second, half_day, zone, date, year, month, day}) {
    if (part == column) return true;
  }
  return false;
}

std::string TimeParts::date_text(const Table& table) const {
  if (date) return table.try_number(*date) ? part_text(table, *date) : table.id(*date);
  if (!year || !day) return "";
  std::string full_year = part_text(table, *year);
  if (full_year.size() == 2) full_year.insert(0, "20");
  const std::string day_text = part_text(table, *day);
  if (!month) return fmt::format("{}-{:0>3}", full_year, day_text);
  if (!table.try_number(*month))
    return fmt::format("{} {} {}", day_text, table.id(*month), full_year);
  return fmt::format("{}-{:0>2}-{:0>2}", full_year, part_text(table, *month), day_text);
}

std::string TimeParts::clock_text(const Table& table) const {
  if (!clock) return "";
  std::string text = table.id(*clock);
  if (minute) text = fmt::format("{}:{:0>2}", part_text(table, *clock), part_text(table, *minute));
  if (second) text += fmt::format(":{:0>2}", part_text(table, *second));
  if (half_day) text += ' ' + table.id(*half_day);
  if (zone) text += ' ' + table.id(*zone);
  return text;
}

TimeParts find_time_parts(const Table& table, const TableOptions& options, Column otherwise) {
  const std::vector<std::string>& chosen = options.columns.time;
  TimeParts parts;
  if (chosen.size() > 1) {
    parts = by_list(table, chosen);
  } else {
    const Column one = chosen.empty() ? std::nullopt : choose_column(table, chosen.front(), "");
    parts = one ? around(table, *one, true) : by_usual_names(table, options, otherwise);
    if (parts.clock) parts.half_day = find_free(table, parts, names::kHalfDay);
  }
  if (!parts.clock && parts.date) std::swap(parts.clock, parts.date);
  return parts;
}

bool has_time_column(Cells row) {
  return find_time(row, names::kTime) || find_time(row, names::kDate) ||
         find_column(row, names::kHour);
}

bool is_said_to_be_utc(const Table& table, std::size_t column) {
  const std::vector<std::string> words =
      words_of(table.header()[column] + ' ' + table.unit_text(column));
  // In `UTC+1` and `UTC-05:00` the clock is not UTC's own.
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool has_offset = i + 1 < words.size() && parse_number(words[i + 1]).value_or(0) != 0;
    if (is_one_of(words[i], {"utc", "gmt"}) && !has_offset) return true;
  }
  return false;
}

}  // namespace roadsense
