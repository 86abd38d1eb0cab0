#include "sim/io/text/moment.hpp"

#include <fmt/format.h>

#include <cmath>
#include <roadsense/error.hpp>

#include "core/base/step_time.hpp"
#include "sim/io/text/clock.hpp"
#include "sim/io/text/quantity.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

/// A bare number such as 20120306 is an offset and no date, and so is 1e-3s.
bool is_offset(std::string_view text) {
  const std::size_t dash = text.find('-', 1);
  const bool is_exponent =
      dash != text.npos && text[dash - 1] == 'e' && parse_number(text.substr(0, dash - 1));
  return (dash == text.npos || is_exponent) && text.find_first_of(":/", 1) == text.npos &&
         text.find('.') == text.rfind('.');
}

Instant parse_any_moment(std::string_view text) {
  if (is_offset(text)) {
    const double offset_s = parse_quantity(text, Dimension::time);
    if (offset_s < 0) throw InputError(fmt::format("'{}' is negative", text));
    return {offset_s, false};
  }
  if (const auto clock_s = parse_date_time(text)) return {*clock_s, true};
  if (const auto since_midnight_s = parse_time_of_day(text)) return {*since_midnight_s, false};
  throw InputError(fmt::format(
      "cannot read '{}' as a time: write a local date, year first and with no zone (2012-03-06 "
      "06:00), a time of day (06:00) or an offset (5min)",
      text));
}

}  // namespace

Instant parse_moment(std::string_view text) {
  // Even as an offset from a date of our time, this stays within years of four digits.
  constexpr double kLatestS = 2e11;
  const Instant moment = parse_any_moment(text);
  if (moment.seconds <= kLatestS) return moment;
  throw InputError(fmt::format("'{}' lies too far in the future", text));
}

std::string format_moment(Instant moment) {
  return moment.dated ? format_date_time(moment.seconds)
                      : format_quantity(moment.seconds, Dimension::time);
}

double midnight_before(double clock_s) { return std::floor(clock_s / kDayS) * kDayS; }

}  // namespace roadsense
