#include "sim/io/network/maxspeed.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "sim/io/text/data_units.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

constexpr double kWalkingKmh = 7;

/// What the law allows a car where no sign says otherwise, in the country's own unit. 0 where it
/// sets no single limit.
struct Country {
  std::string_view code;
  double urban;
  double rural;
  double trunk;
  double motorway;
  double living_street = 20;
};

constexpr auto kCountries = std::to_array<Country>({
    {"al", 40, 80, 90, 110},       {"am", 60, 90, 0, 110},
    {"ar", 40, 110, 120, 130},     {"at", 50, 100, 100, 130, kWalkingKmh},
    {"au", 50, 100, 0, 0, 10},     {"az", 60, 90, 0, 110},
    {"ba", 50, 80, 100, 130},      {"be", 50, 90, 120, 120},
    {"be-bru", 30, 70, 120, 120},  {"be-vlg", 50, 70, 120, 120},
    {"bg", 50, 90, 120, 140},      {"br", 0, 100, 110, 110, 30},
    {"by", 60, 90, 0, 110},        {"ca", 50, 80, 0, 100},
    {"ch", 50, 80, 100, 120},      {"cl", 50, 100, 0, 120},
    {"cz", 50, 90, 110, 130},      {"de", 50, 100, 0, 0, kWalkingKmh},
    {"dk", 50, 80, 80, 130, 15},   {"ee", 50, 90, 0, 0},
    {"es", 50, 90, 90, 120},       {"fi", 50, 80, 0, 120},
    {"fr", 50, 80, 110, 130},      {"gb", 30, 60, 70, 70, 0},
    {"gb-wls", 20, 60, 70, 70, 0}, {"ge", 60, 90, 0, 110},
    {"gr", 50, 90, 110, 130},      {"hr", 50, 90, 110, 130},
    {"hu", 50, 90, 110, 130},      {"ie", 50, 80, 100, 120},
    {"il", 50, 80, 90, 110, 30},   {"is", 50, 90, 0, 0, 10},
    {"it", 50, 90, 110, 130},      {"jp", 60, 60, 0, 100},
    {"kg", 60, 90, 0, 110},        {"kz", 60, 90, 110, 140},
    {"lt", 50, 90, 120, 130},      {"lu", 50, 90, 0, 130},
    {"lv", 50, 90, 0, 0},          {"md", 50, 90, 0, 110},
    {"me", 50, 80, 100, 130},      {"mk", 50, 80, 110, 130},
    {"nl", 50, 80, 100, 130, 15},  {"no", 50, 80, 0, 110},
    {"nz", 50, 100, 0, 100},       {"ph", 40, 80, 0, 100},
    {"pl", 50, 90, 120, 140},      {"pt", 50, 90, 100, 120},
    {"ro", 50, 90, 100, 130},      {"rs", 50, 80, 100, 130, 10},
    {"ru", 60, 90, 0, 110},        {"se", 50, 70, 0, 110, kWalkingKmh},
    {"si", 50, 90, 110, 130, 10},  {"sk", 50, 90, 0, 130},
    {"tr", 50, 90, 110, 130},      {"ua", 50, 90, 110, 130},
    {"us", 30, 0, 0, 0, 0},        {"uz", 60, 100, 0, 110, 30},
    {"za", 60, 100, 0, 120},
});

/// A region with no rules of its own has its country's.
const Country* find_country(std::string_view code) {
  for (const std::string_view wanted : {code, code.substr(0, 2)}) {
    for (const Country& country : kCountries) {
      if (country.code == (wanted == "uk" ? "gb" : wanted)) return &country;
    }
  }
  return nullptr;
}

double implicit_limit(std::string_view code, std::string_view rule) {
  if (is_one_of(rule, {"bicycle_road", "cyclestreet"})) return 30;
  const Country* country = find_country(code);
  if (country == nullptr) return 0;
  if (is_one_of(rule, {"urban", "nsl_restricted"})) return country->urban;
  if (is_one_of(rule, {"rural", "nsl_single", "national"})) return country->rural;
  if (is_one_of(rule, {"trunk", "expressway", "motorroad", "nsl_dual"})) return country->trunk;
  if (rule == "motorway") return country->motorway;
  return rule == "living_street" ? country->living_street : 0;
}

/// 0 if the value gives none.
double one_limit_kmh(std::string_view value, double unit_kmh) {
  if (value == "walk" || value.ends_with(":walk")) return kWalkingKmh;
  if (const std::size_t colon = value.find(':'); colon != std::string_view::npos) {
    const std::string_view code = value.substr(0, colon);
    unit_kmh = is_one_of(code.substr(0, 2), {"gb", "uk", "us"}) ? kKmhInMph : 1;
    // A zone states its own: DE:zone30, DE:zone:30, DE:30.
    const std::size_t number = value.find_first_of("0123456789", colon);
    if (number == std::string_view::npos)
      return unit_kmh * implicit_limit(code, value.substr(colon + 1));
    value.remove_prefix(number);
  }
  const std::size_t digits = std::min(value.find_first_not_of("0123456789."), value.size());
  if (digits < value.size()) unit_kmh = speed_unit_kmh(value.substr(digits)).value_or(0);
  return unit_kmh * parse_number(value.substr(0, digits)).value_or(0);
}

}  // namespace

std::optional<double> parse_maxspeed_kmh(std::string_view value, double unit_kmh) {
  const std::string values = lower_case(value);
  if (values.find("://") != std::string::npos) return std::nullopt;
  std::optional<double> lowest;
  for (const std::string_view part : split(values, ";|,")) {
    const double limit = one_limit_kmh(part, unit_kmh);
    if (limit >= 3 && limit <= 200 && (!lowest || limit < lowest)) lowest = limit;
  }
  return lowest;
}

}  // namespace roadsense
