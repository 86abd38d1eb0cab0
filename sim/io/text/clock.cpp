#include "sim/io/text/clock.hpp"

// GCC takes the library's reading of seconds for the use of an unset variable.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/tz.h>
#pragma GCC diagnostic pop
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <roadsense/error.hpp>
#include <span>
#include <sstream>

#include "core/base/step_time.hpp"
#include "sim/io/text/iso_time.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

// %Y also reads two digits, and this keeps 01/02/24 from passing as a day of the year 1.
constexpr date::year kEarliestYear{1899};

constexpr date::year kLastListedYear{2037};

constexpr std::array kPlainDates{"%Y-%m-%d", "%Y/%m/%d",  "%Y.%m.%d", "%d %b %Y", "%d-%b-%Y",
                                 "%d-%b-%y", "%b %d, %Y", "%b %d %Y", "%Y %b %d", "%Y-%b-%d",
                                 "%d/%b/%Y", "%d%b%Y",    "%d %b %y", "%d.%m.%Y", "%d.%m.%y"};
constexpr std::array kDayFirstDates{"%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y", "%d-%m-%y"};
constexpr std::array kMonthFirstDates{"%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y", "%m-%d-%y"};

/// In lower case, with plain spaces and hyphens.
std::string plain(std::string_view text) {
  std::string lower = lower_case(text);
  if (std::any_of(lower.begin(), lower.end(), [](char c) { return (c & 0x80) != 0; })) {
    for (const char* space : {"\u00A0", "\u202F"}) boost::replace_all(lower, space, " ");
    for (const char* dash : {"−", "–"}) boost::replace_all(lower, dash, "-");
  }
  return std::string(trim(lower));
}

/// Steps over what stands between a date and its time, and is false if something else follows.
bool ends_date(std::string_view& rest) {
  if (rest.empty()) return true;
  if (rest.find_first_of(" t,_:") != 0) return rest.find_first_of("z+-") == 0;
  rest = trim(rest.substr(1));
  return true;
}

std::string_view without_weekday(std::string_view text) {
  const bool has_one =
      is_one_of(text.substr(0, 3), {"mon", "tue", "wed", "thu", "fri", "sat", "sun"});
  return has_one ? trim(text.substr(std::min(text.find(' '), text.size()))) : text;
}

/// Takes a date off the front of `text`, and gives its midnight.
std::optional<double> take_date(std::string_view& text, std::span<const char* const> formats) {
  for (const char* format : formats) {
    std::istringstream in{std::string(text) + '\n'};
    date::year_month_day day{};
    date::from_stream(in, format, day);
    if (in.fail() || !day.ok() || day.year() < kEarliestYear) continue;
    std::string_view rest = text.substr(std::min<std::size_t>(in.tellg(), text.size()));
    if (!ends_date(rest)) continue;
    text = rest;
    return date::sys_days(day).time_since_epoch().count() * kDayS;
  }
  return std::nullopt;
}

/// Takes `z`, `utc` or `+01:00` off the end of a time of day.
std::optional<double> take_offset(std::string_view& text) {
  std::optional<double> offset_s;
  if (const std::size_t sign = text.find_last_of("+-"); sign != std::string_view::npos) {
    // Go writes `+0000 UTC`.
    offset_s = parse_iso_offset(text.substr(sign, text.find(' ', sign) - sign));
    if (!offset_s || text.find_first_of("0123456789", text.find(' ', sign)) < text.size())
      return std::nullopt;
    text = trim(text.substr(0, sign));
  }
  for (const std::string_view name : {"z", "utc", "gmt"}) {
    if (!text.ends_with(name)) continue;
    text = trim(text.substr(0, text.size() - name.size()));
    return offset_s.value_or(0);
  }
  return offset_s;
}

/// One time of day, in plain text.
std::optional<double> parse_clock(std::string time) {
  if (time.starts_with('t')) return parse_iso_time(std::string_view(time).substr(1));
  if (time.ends_with(".m.")) time.replace(time.size() - 3, 3, "m");
  const bool afternoon = time.ends_with("pm");
  const bool twelve_hours = afternoon || time.ends_with("am");
  if (twelve_hours) time.resize(time.size() - 2);
  std::replace(time.begin(), time.end(), ',', '.');

  std::vector<double> parts;
  for (const std::string_view part : split(time, ":")) {
    const std::optional<double> value = parse_number(part);
    if (!value || std::signbit(*value) || *value > 1e9) return std::nullopt;
    parts.push_back(*value);
  }
  double days = 0;
  if (parts.size() == 4) {
    days = parts.front();
    parts.erase(parts.begin());
  }
  if (parts.size() == 2 || (parts.size() == 1 && twelve_hours)) parts.resize(3);
  if (parts.size() != 3 || parts[1] >= 60 || parts[2] >= 61) return std::nullopt;
  if (twelve_hours && parts[0] > 12) return std::nullopt;
  const double hours = twelve_hours ? std::fmod(parts[0], 12) + (afternoon ? 12 : 0) : parts[0];
  return days * kDayS + hours * 3600 + parts[1] * 60 + parts[2];
}

/// After a date, `08`, `0815` and `08.15.00` can be nothing but times.
std::optional<double> parse_clock_after_date(std::string_view text) {
  std::string time(text);
  if (time.find(':') == std::string::npos && std::count(time.begin(), time.end(), '.') > 1) {
    for (int mark = 0; mark < 2; ++mark) time[time.find('.')] = ':';
  }
  const std::optional<double> iso = parse_iso_time(time);
  return iso ? iso : parse_clock(std::move(time));
}

}  // namespace

std::optional<Timestamp> parse_timestamp(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  if (text.size() > kLongest) return std::nullopt;
  const std::string whole = plain(text);
  std::string_view rest = without_weekday(whole);
  Timestamp stamp;
  std::string_view after_iso = rest;
  const std::optional<double> iso = take_iso_date(after_iso);
  // A number alone may as well be seconds.
  if (iso && !parse_number(rest) && ends_date(after_iso)) {
    stamp.day_first_s = stamp.month_first_s = iso;
    rest = after_iso;
  } else {
    stamp.day_first_s = stamp.month_first_s = take_date(rest, kPlainDates);
  }
  if (!stamp.day_first_s) {
    std::string_view other_rest = rest;
    stamp.day_first_s = take_date(rest, kDayFirstDates);
    stamp.month_first_s = take_date(other_rest, kMonthFirstDates);
    if (!stamp.day_first_s && !stamp.month_first_s) return std::nullopt;
    if (!stamp.day_first_s) rest = other_rest;
  }
  // An interval counts from its start, and a zone's name in brackets only repeats the offset.
  rest = trim(rest.substr(0, std::min(rest.find_first_of("/[("), rest.find(" - "))));
  stamp.offset_s = take_offset(rest);
  if (rest.empty()) return stamp;

  const std::optional<double> time_s = parse_clock_after_date(rest);
  if (!time_s || *time_s > 2 * kDayS) return std::nullopt;
  if (stamp.day_first_s) *stamp.day_first_s += *time_s;
  if (stamp.month_first_s) *stamp.month_first_s += *time_s;
  return stamp;
}

std::optional<Timestamp> parse_day(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  if (!number) return parse_timestamp(text);
  const std::optional<double> clock_s = is_day_number(*number)
                                            ? std::round((*number - kDayNumberOf1970) * kDayS)
                                            : parse_compact_date(*number);
  return clock_s ? std::optional(Timestamp{clock_s, clock_s}) : std::nullopt;
}

std::optional<double> parse_date_time(std::string_view text, DateOrder order) {
  const std::optional<Timestamp> stamp = parse_timestamp(text);
  if (!stamp || stamp->offset_s) return std::nullopt;
  if (order == DateOrder::day_first) return stamp->day_first_s;
  if (order == DateOrder::month_first || !stamp->day_first_s) return stamp->month_first_s;
  if (stamp->month_first_s && stamp->month_first_s != stamp->day_first_s) return std::nullopt;
  return stamp->day_first_s;
}

std::optional<double> parse_compact_date(double number) {
  constexpr std::size_t kDigits = 14;
  std::string digits = fmt::format("{:.0f}", number);
  const bool has_whole_parts =
      digits.size() >= 8 && digits.size() <= kDigits && digits.size() % 2 == 0;
  if (number != std::floor(number) || !has_whole_parts || digits < "1990" || digits > "2100")
    return std::nullopt;
  digits.resize(kDigits, '0');
  std::istringstream in(digits);
  date::sys_seconds time{};
  if (date::from_stream(in, "%4Y%2m%2d%2H%2M%2S", time).fail()) return std::nullopt;
  return static_cast<double>(time.time_since_epoch().count());
}

std::optional<double> parse_time_of_day(std::string_view text) {
  const std::string time = plain(text);
  const std::size_t dash = time.find('-');
  if (dash == std::string::npos) return parse_clock(time);
  // With seconds and no space, what follows is an offset from UTC.
  const std::string start(trim(time.substr(0, dash)));
  const std::string end(trim(time.substr(dash + 1)));
  const auto colons = [](const std::string& part) {
    return std::count(part.begin(), part.end(), ':');
  };
  if (colons(start) != colons(end)) return std::nullopt;
  if (const std::optional<double> hour = parse_number(start); hour && start.size() <= 2) {
    const bool is_one_hour =
        std::fmod(parse_number(end).value_or(-1) + 23, 24) == *hour && end.size() <= 2;
    return is_one_hour ? std::optional(*hour * 3600) : std::nullopt;
  }
  return parse_clock(end) ? parse_clock(start) : std::nullopt;
}

std::optional<ZonedTime> parse_zoned_time(std::string_view text) {
  if (const std::optional<double> time_s = parse_time_of_day(text)) return ZonedTime{*time_s};
  const std::string time = plain(text);
  std::string_view rest = time;
  const std::optional<double> offset_s = take_offset(rest);
  const std::optional<double> time_s = parse_clock_after_date(rest);
  return time_s ? std::optional(ZonedTime{*time_s, offset_s}) : std::nullopt;
}

std::string format_date_time(double clock_s) {
  const std::chrono::milliseconds time(std::llround(clock_s * 1000));
  std::string text = date::format("%F %T", date::sys_time<std::chrono::milliseconds>(time));
  if (text.ends_with(".000")) text.resize(text.size() - 4);
  if (text.ends_with(":00")) text.resize(text.size() - 3);
  return text;
}

std::string format_date(double clock_s) {
  const std::string text = format_date_time(clock_s);
  return text.substr(0, text.find(' '));
}

double clock_in_zone(double unix_s, const std::string& zone) {
  try {
    const date::time_zone* rules = date::locate_zone(zone);
    const date::sys_seconds time(std::chrono::seconds(std::llround(std::floor(unix_s))));
    date::sys_info info = rules->get_info(time);
    // The system's tables list changes up to 2037, and the library does not read the rule for
    // later ones. They fall as in any year that has this date on the same day of the week.
    const date::sys_days day = date::floor<date::days>(time);
    const date::year_month_day civil(day);
    if (date::year_month_day(date::floor<date::days>(info.begin)).year() == kLastListedYear &&
        civil.year() > kLastListedYear) {
      date::year year = kLastListedYear;
      const auto in_year = [&] { return date::sys_days(year / civil.month() / civil.day()); };
      while (date::weekday(in_year()) != date::weekday(day)) --year;
      info = rules->get_info(in_year() + (time - day));
    }
    return unix_s + info.offset.count();
  } catch (const std::runtime_error&) {
    throw InputError(fmt::format("'{}' is not a time zone such as Europe/Rome or UTC", zone));
  }
}

}  // namespace roadsense
