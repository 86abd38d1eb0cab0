#include "sim/io/text/units.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <array>
#include <roadsense/error.hpp>
#include <stdexcept>

#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

struct Unit {
  Dimension dimension;
  /// The usual spelling comes first.
  std::array<std::string_view, 6> names;
  double factor;
};

constexpr std::array<Unit, 15> kUnits{{
    {Dimension::time, {"ms"}, 0.001},
    {Dimension::time, {"s", "sec", "second", "seconds"}, 1},
    {Dimension::time, {"min", "mins", "minute", "minutes"}, 60},
    {Dimension::time, {"h", "hr", "hour", "hours"}, 3600},
    {Dimension::time, {"d", "day", "days"}, 86400},
    {Dimension::length, {"m", "metre", "metres", "meter", "meters"}, 1},
    {Dimension::length, {"km", "kilometre", "kilometres", "kilometer", "kilometers"}, 1000},
    {Dimension::length, {"ft", "foot", "feet"}, kMetresInFoot},
    {Dimension::length, {"mi", "mile", "miles"}, kMetresInMile},
    {Dimension::speed, {"km/h", "kmh", "kph", "kmph"}, 1},
    {Dimension::speed, {"mph", "mi/h"}, kKmhInMph},
    {Dimension::speed, {"m/s", "mps", "ms"}, kKmhInMetrePerSecond},
    {Dimension::speed, {"knots", "kn", "knot", "kt", "kts"}, 1.852},
    {Dimension::bytes, {"B", "bytes"}, 1},
    {Dimension::bytes, {"kB"}, 1000},
}};

}  // namespace

std::optional<double> find_unit(std::string_view name, Dimension dimension) {
  const std::string wanted = lower_case(trim(name));
  for (const Unit& unit : kUnits) {
    if (unit.dimension != dimension || wanted.empty()) continue;
    for (const std::string_view spelling : unit.names) {
      if (lower_case(spelling) == wanted) return unit.factor;
    }
  }
  return std::nullopt;
}

double parse_unit(std::string_view name, Dimension dimension) {
  if (const auto factor = find_unit(name, dimension)) return *factor;
  throw InputError(fmt::format("unknown unit '{}' (use {})", trim(name),
                               fmt::join(unit_names(dimension), ", ")));
}

std::string format_unit(double factor, Dimension dimension) {
  for (const Unit& unit : kUnits) {
    if (unit.dimension == dimension && unit.factor == factor) return std::string(unit.names[0]);
  }
  throw std::invalid_argument(fmt::format("no unit has the factor {}", factor));
}

std::vector<std::string_view> unit_names(Dimension dimension) {
  std::vector<std::string_view> names;
  for (const Unit& unit : kUnits) {
    if (unit.dimension == dimension) names.push_back(unit.names[0]);
  }
  return names;
}

}  // namespace roadsense
