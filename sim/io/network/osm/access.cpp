#include "sim/io/network/osm/access.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

/// Each value of a list names some who may pass.
bool admits_cars(std::string_view values) {
  const auto is_closing = [](std::string_view value) {
    return is_one_of(value, {"no", "private", "agricultural", "forestry", "bus", "psv", "taxi",
                             "emergency", "military", "permit", "residents", "resident", "delivery",
                             "employees", "disabled", "police", "hgv", "goods"});
  };
  const auto is_opening = [](std::string_view value) {
    return is_one_of(value, {"yes", "designated", "permissive", "destination", "customers"});
  };
  const std::vector<std::string_view> list = split(values, ";,");
  return std::ranges::none_of(list, is_closing) || std::ranges::any_of(list, is_opening);
}

}  // namespace

std::optional<bool> cars_have_access(const Tags& tags, std::string_view side) {
  for (const char* mode : {"motorcar", "motor_vehicle", "vehicle", "access"}) {
    std::string_view value = side.empty() ? "" : tags((mode + std::string(side)).c_str());
    if (value.empty()) value = tags(mode);
    if (!value.empty()) return admits_cars(value);
  }
  return std::nullopt;
}

bool buses_have_access(const Tags& tags) {
  const std::string_view highway = tags("highway");
  for (const char* mode : {"bus", "psv"}) {
    if (!tags(mode).empty()) return is_one_of(tags(mode), {"yes", "designated", "official"});
  }
  return is_one_of(highway, {"busway", "bus_guideway"}) || tags("service") == "bus" ||
         std::ranges::any_of(std::array{"access", "vehicle", "motor_vehicle"},
                             [&](const char* mode) {
                               return is_one_of(tags(mode), {"bus", "psv"});
                             });
}

bool has_bus_contraflow(const Tags& tags) {
  const auto is_opposite = [&](const char* key) { return tags(key).starts_with("opposite"); };
  return tags("oneway:bus") == "no" || tags("oneway:psv") == "no" ||
         std::ranges::any_of(std::array{"busway", "busway:left", "busway:right"}, is_opposite) ||
         !tags("lanes:bus:backward").empty() || !tags("lanes:psv:backward").empty();
}

std::string_view value_for_cars(const Tags& tags, const char* key) {
  for (const char* mode : {":motorcar", ":motor_vehicle", ":vehicle"}) {
    const std::string_view value = tags((std::string(key) + mode).c_str());
    if (!value.empty()) return value;
  }
  return tags(key);
}

bool is_barrier_to_cars(const Tags& tags) {
  const std::string_view barrier = tags("barrier");
  if (barrier.empty() || barrier == "no") return false;
  if (const std::optional<bool> access = cars_have_access(tags)) return !*access;
  if (tags("locked") == "yes" || (barrier == "kerb" && tags("kerb") == "raised")) return true;
  // Gates, toll booths, cattle grids and the like are made to be passed.
  return std::ranges::any_of(split(barrier, ";"), [](std::string_view kind) {
    return is_one_of(kind, {"bollard",
                            "block",
                            "bus_trap",
                            "sump_buster",
                            "cycle_barrier",
                            "motorcycle_barrier",
                            "stile",
                            "horse_stile",
                            "turnstile",
                            "full-height_turnstile",
                            "kissing_gate",
                            "wicket_gate",
                            "chain",
                            "rope",
                            "jersey_barrier",
                            "planter",
                            "log",
                            "debris",
                            "tank_trap",
                            "barrier_board",
                            "fence",
                            "wall",
                            "guard_rail",
                            "hedge",
                            "ditch"});
  });
}

}  // namespace roadsense
