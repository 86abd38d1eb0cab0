#include "sim/io/text/quantity.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <roadsense/error.hpp>

#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

/// Takes a number off the front of `rest`.
double take_number(std::string_view& rest, std::string_view whole) {
  double number = 0;
  const auto [end, fault] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (fault != std::errc{} || !std::isfinite(number)) {
    throw InputError(fmt::format("'{}' is not a finite number", whole));
  }
  rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
  if (rest.starts_with(',')) {
    throw InputError(fmt::format("'{}' has a comma; write decimals with a point", whole));
  }
  return number;
}

}  // namespace

double parse_quantity(std::string_view text, Dimension dimension) {
  std::string_view rest = trim(text);
  if (rest.starts_with('+')) rest.remove_prefix(1);
  double total = take_number(rest, text);
  if (rest.empty()) return total;
  if (dimension == Dimension::none) {
    throw InputError(fmt::format("'{}' is not a plain number", text));
  }
  if (rest.starts_with(':')) {
    throw InputError(
        fmt::format("'{}' needs a unit ({})", text, fmt::join(unit_names(dimension), ", ")));
  }
  const auto take_unit = [&] {
    const std::size_t length = std::min(rest.find_first_of("0123456789"), rest.size());
    const double factor = parse_unit(rest.substr(0, length), dimension);
    rest.remove_prefix(length);
    return factor;
  };
  total *= take_unit();
  // Further parts, as in 1h30min, share the first one's sign.
  while (!rest.empty()) {
    const double part = take_number(rest, text);
    total += std::copysign(part * take_unit(), total);
  }
  if (!std::isfinite(total)) throw InputError(fmt::format("'{}' is too large", text));
  return total;
}

std::uint64_t parse_count(std::string_view text) {
  std::string_view digits = trim(text);
  if (digits.starts_with('+')) digits.remove_prefix(1);
  std::uint64_t count = 0;
  const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (fault == std::errc::result_out_of_range) {
    throw InputError(fmt::format("'{}' is too large", text));
  }
  if (fault != std::errc{} || end != digits.data() + digits.size()) {
    throw InputError(fmt::format("'{}' is not a whole number of 0 or more", text));
  }
  return count;
}

std::string format_quantity(double value, Dimension dimension) {
  if (dimension == Dimension::none) return fmt::format("{}", value);
  const auto largest = dimension == Dimension::time     ? std::array{3600.0, 60.0}
                       : dimension == Dimension::length ? std::array{1000.0, 1.0}
                                                        : std::array{1.0, 1.0};
  for (const double factor : largest) {
    if (value != 0 && std::round(value / factor) * factor == value) {
      return fmt::format("{}{}", std::round(value / factor), format_unit(factor, dimension));
    }
  }
  return fmt::format("{}{}", value, format_unit(1, dimension));
}

}  // namespace roadsense
