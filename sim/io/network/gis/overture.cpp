#include "sim/io/network/gis/overture.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <roadsense/error.hpp>
#include <utility>

#include "sim/io/text/input_limits.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

using nlohmann::json;

/// Null for a member that is absent, as exports write it either way.
const json& member(const json& object, const char* key) {
  static const json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

bool lists_any(const json& list, std::initializer_list<const char*> words) {
  return std::ranges::any_of(words, [&](const char* word) {
    return std::find(list.begin(), list.end(), word) != list.end();
  });
}

json take_json(TagMap& properties, const std::string& key) {
  const auto property = properties.extract(key);
  if (!property || is_one_of(property.mapped(), {"", "nan", "None", "NULL"})) return {};
  const auto is_shallow = [](int depth, json::parse_event_t, json&) {
    return std::cmp_less(depth, input_limit::kNesting);
  };
  json value = json::parse(property.mapped(), is_shallow, false);
  if (!value.is_discarded()) return value;
  throw InputError("Overture's " + key + " is not JSON; export the segments as GeoJSON");
}

/// Whether a rule holds for a private car at all times, in that direction, on most of the segment.
bool holds_for_cars(const json& rule, const char* heading) {
  const json& when = member(rule, "when");
  const json& part = member(rule, "between");
  if (part.is_array() && part.size() == 2 && part[0].is_number() && part[1].is_number() &&
      part[1].get<double>() - part[0].get<double>() < 0.5)
    return false;
  return (member(when, "heading").is_null() || member(when, "heading") == heading) &&
         (member(when, "mode").empty() ||
          lists_any(member(when, "mode"), {"car", "motor_vehicle", "vehicle"})) &&
         member(when, "during").empty() && member(when, "vehicle").empty();
}

bool is_for_some(const json& rule) {
  return !member(member(rule, "when"), "using").empty() ||
         !member(member(rule, "when"), "recognized").empty();
}

/// Of the rules that hold, the last of the most specific decides.
bool is_open(const json& rules, const char* heading) {
  bool open = true;
  int best = 0;
  for (const json& rule : rules) {
    if (!holds_for_cars(rule, heading)) continue;
    const json& when = member(rule, "when");
    const bool denies = member(rule, "access_type") == "denied";
    if (denies && is_for_some(rule)) continue;
    // A road for permit holders, or for deliveries, is closed to the rest.
    const bool admits =
        !denies &&
        (!is_for_some(rule) || lists_any(member(when, "using"), {"at_destination", "as_customer"}));
    const int rank = (member(when, "heading").is_null() ? 0 : 4) +
                     (member(when, "mode").empty() ? 0 : 2) + (admits && is_for_some(rule) ? 1 : 0);
    if (rank < best) continue;
    best = rank;
    open = admits;
  }
  return open;
}

std::string limit_of(const json& rules, const char* heading) {
  std::string limit;
  for (const json& rule : rules) {
    const json& speed = member(rule, "max_speed");
    if (holds_for_cars(rule, heading) && !is_for_some(rule) && member(speed, "value").is_number())
      limit = member(speed, "value").dump() + (member(speed, "unit") == "mph" ? " mph" : " km/h");
  }
  return limit;
}

}  // namespace

bool is_overture_json(std::string_view key) {
  return is_one_of(key, {"access_restrictions", "speed_limits", "names"});
}

void translate_overture(TagMap& properties) {
  const Tags tags = tags_in(properties);
  const std::string subtype(tags("subtype"));
  const bool has_own_rules =
      properties.contains("access_restrictions") || properties.contains("speed_limits");
  if (!tags("highway").empty() ||
      !(is_one_of(subtype, {"road", "rail", "water"}) || (has_own_rules && !tags("class").empty())))
    return;
  const std::string kind(tags("class"));
  properties["highway"] = !subtype.empty() && subtype != "road" ? subtype
                          : kind.empty() || kind == "unknown"   ? "road"
                          : tags("subclass") == "link"          ? kind + "_link"
                                                                : kind;
  const json access = take_json(properties, "access_restrictions");
  const bool forward = is_open(access, "forward");
  const bool backward = is_open(access, "backward");
  properties["oneway"] = forward == backward ? "no" : forward ? "yes" : "-1";
  if (!forward && !backward) properties["access"] = "no";
  const json limits = take_json(properties, "speed_limits");
  properties["maxspeed:forward"] = limit_of(limits, "forward");
  properties["maxspeed:backward"] = limit_of(limits, "backward");
  if (!json::accept(tags("names"))) return;
  const json names = take_json(properties, "names");
  if (member(names, "primary").is_string())
    properties["name"] = member(names, "primary").get<std::string>();
}

}  // namespace roadsense
