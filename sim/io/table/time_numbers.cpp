#include "sim/io/table/time_numbers.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/step_time.hpp"
#include "sim/io/text/clock.hpp"

namespace roadsense {
namespace {

bool fall_on_minutes(std::span<const double> days, Spelling spelling) {
  const double rounding_s = 0.001 + 0.51 * kDayS * std::pow(10, -1.0 * spelling.most_decimals);
  return std::all_of(days.begin(), days.end(), [&](double day) {
    return std::abs(std::remainder(day * kDayS, 60)) <= rounding_s;
  });
}

/// From 730 or 73000, with `parts` 2 or 3.
std::optional<std::vector<double>> from_digits(std::span<const double> numbers, int parts) {
  std::vector<double> seconds;
  for (const double number : numbers) {
    const double digits = parts == 2 ? 100 * number : number;
    const double minute = std::fmod(std::floor(digits / 100), 100);
    const double second = std::fmod(digits, 100);
    if (digits > 240000 || minute >= 60 || second >= 60) return std::nullopt;
    seconds.push_back(std::floor(digits / 10000) * 3600 + minute * 60 + second);
  }
  return seconds;
}

std::vector<double> scaled(std::span<const double> numbers, double factor) {
  std::vector<double> products(numbers.begin(), numbers.end());
  for (double& product : products) product *= factor;
  return products;
}

}  // namespace

void Spelling::note(std::string_view number) {
  const std::size_t whole = std::min(number.find_first_of(".,"), number.size());
  if (whole < number.size()) most_decimals = std::max(most_decimals, number.size() - whole - 1);
  if (whole > 1 && number.front() == '0') padded_width = std::max(padded_width, whole);
}

DayNumbers are_day_numbers(std::span<const double> numbers, Spelling spelling,
                           bool named_as_dates) {
  if (numbers.empty()) return DayNumbers::no;
  const auto [least, most] = std::minmax_element(numbers.begin(), numbers.end());
  if (!is_day_number(*least) || !is_day_number(*most)) return DayNumbers::no;
  const auto is_in_eighths = [](double day) { return std::fmod(day, 0.125) == 0; };
  const bool is_fine =
      spelling.most_decimals > 3 || std::all_of(numbers.begin(), numbers.end(), is_in_eighths);
  // As seconds, they would fall implausibly close.
  const bool are_dense = numbers.size() > 1 && (*most - *least) / (numbers.size() - 1) < 0.05;
  if (named_as_dates || are_dense) return is_fine ? DayNumbers::yes : DayNumbers::too_coarse;
  const bool are_times = spelling.most_decimals > 4 && fall_on_minutes(numbers, spelling) &&
                         !std::all_of(numbers.begin(), numbers.end(), [](double number) {
                           return std::abs(std::remainder(number, 0.01)) < 1e-9;
                         });
  return are_times ? DayNumbers::yes : DayNumbers::no;
}

bool are_shares_of_day(std::span<const double> numbers, Spelling spelling) {
  return spelling.most_decimals > 5 && fall_on_minutes(numbers, spelling) &&
         std::ranges::all_of(numbers, [](double share) { return share >= 0 && share < 1; });
}

std::vector<double> days_to_seconds(std::span<const double> days, Spelling spelling) {
  const double step_s = fall_on_minutes(days, spelling) ? 60
                        : spelling.most_decimals < 9    ? 1
                                                        : 0.01;
  std::vector<double> seconds = scaled(days, kDayS);
  for (double& time_s : seconds) time_s = std::round(time_s / step_s) * step_s;
  return seconds;
}

std::optional<std::vector<double>> numbers_to_times_of_day(std::span<const double> numbers,
                                                           Spelling spelling,
                                                           std::optional<double> unit_s) {
  const auto [least, most] = std::minmax_element(numbers.begin(), numbers.end());
  if (*least < 0 || *most > 1e9) return std::nullopt;
  const bool are_clock_digits = unit_s == 3600 && *most >= 100;
  if (unit_s && !are_clock_digits) return scaled(numbers, *unit_s);
  const auto is_whole = [](double number) { return number == std::floor(number); };
  if (!std::all_of(numbers.begin(), numbers.end(), is_whole)) {
    if (*most <= 1) return days_to_seconds(numbers, spelling);
    return *most > 1440 ? std::optional(scaled(numbers, 1)) : std::nullopt;
  }
  if (spelling.padded_width > 2) return from_digits(numbers, spelling.padded_width > 4 ? 3 : 2);
  if (*most <= 24) return scaled(numbers, 3600);

  // Whole minutes in seconds, and quarter hours in minutes, are all multiples of 15.
  long long step = 0;
  for (const double number : numbers) step = std::gcd(step, std::llround(number));
  const bool could_be_counts = step % 15 == 0;
  auto as_digits = from_digits(numbers, *most > 2400 ? 3 : 2);
  if (as_digits && *most >= 100 && (!could_be_counts || are_clock_digits || *most > kDayS))
    return as_digits;
  return !as_digits && *most > 1440 ? std::optional(scaled(numbers, 1)) : std::nullopt;
}

}  // namespace roadsense
