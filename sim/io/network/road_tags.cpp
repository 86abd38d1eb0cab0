#include "sim/io/network/road_tags.hpp"

#include <algorithm>
#include <array>
#include <roadsense/error.hpp>
#include <string>

#include "sim/io/network/osm/access.hpp"
#include "sim/io/text/input_limits.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

constexpr double kLivingStreetKmh = 20;

struct ClassFacts {
  RoadClass road_class;
  double default_limit_kmh;
  std::string_view kinds;
};

constexpr std::array<ClassFacts, 7> kClasses{{
    {RoadClass::motorway, 110, " motorway freeway interstate ramp on-ramp off-ramp "},
    {RoadClass::trunk, 80, " trunk highway expressway "},
    {RoadClass::primary, 60, " primary arterial "},
    {RoadClass::secondary, 50, " secondary "},
    {RoadClass::tertiary, 50, " tertiary collector "},
    {RoadClass::residential, 30, " residential living_street unclassified road local "},
    {RoadClass::service, 20, " service "},
}};

std::optional<int> parse_lanes(std::string_view value) {
  std::optional<int> fewest;
  for (const std::string_view part : split(value, ";|")) {
    const double lanes = parse_number(part).value_or(0);
    if (lanes >= 1 && lanes <= 30 && (!fewest || lanes < *fewest)) fewest = static_cast<int>(lanes);
  }
  return fewest;
}

void read_directions(const Tags& tags, Road& road) {
  const std::string oneway = lower_case(value_for_cars(tags, "oneway"));
  // A table with gaps in this column is saved with its whole numbers as 1.0.
  if (is_one_of(oneway, {"-1", "-1.0", "reverse"})) {
    road.forward.open = false;
  } else if (!is_one_of(oneway, {"no", "false", "0", "0.0", "reversible", "alternating"})) {
    road.backward.open = !is_one_of(oneway, {"yes", "true", "1", "1.0"}) &&
                         !is_one_of(tags("junction"), {"roundabout", "circular"}) &&
                         !is_one_of(tags("highway"), {"motorway", "motorway_link"});
  }
  if (!cars_have_access(tags, ":forward").value_or(true)) road.forward.open = false;
  if (!cars_have_access(tags, ":backward").value_or(true)) road.backward.open = false;
}

void read_lanes(const Tags& tags, Road& road) {
  const int total = total_lanes(tags);
  if (!road.forward.open || !road.backward.open) {
    road.forward.lanes = road.backward.lanes = total;
    return;
  }
  const std::optional<int> forward = parse_lanes(tags("lanes:forward"));
  const std::optional<int> backward = parse_lanes(tags("lanes:backward"));
  road.forward.lanes = std::max(1, forward.value_or(backward ? total - *backward : total / 2));
  road.backward.lanes = std::max(1, backward.value_or(forward ? total - *forward : total / 2));
}

std::optional<double> default_limit_kmh(std::string_view highway) {
  constexpr double kSlipRoadKmh = 60;
  if (highway == "living_street") return kLivingStreetKmh;
  const std::optional<double> limit = default_speed_limit_kmh(road_class_of(highway));
  return limit && highway.ends_with("_link") ? std::min(*limit, kSlipRoadKmh) : limit;
}

void read_limits(const Tags& tags, Road& road) {
  const auto limit_of = [&](const char* own_key) {
    const std::string_view value =
        tags(own_key).empty() ? value_for_cars(tags, "maxspeed") : tags(own_key);
    if (const std::optional<double> limit = parse_maxspeed_kmh(value)) return limit;
    // These say which of the country's rules holds, and are often all that is mapped.
    for (const char* key : {"maxspeed:type", "source:maxspeed", "zone:maxspeed", "zone:traffic"}) {
      // A rule starts with a country's code, which an address or a survey's date does not.
      const bool is_rule = value.empty() && tags(key).find_first_of(":-") == 2 &&
                           tags(key).find(':') < 7 && tags(key).find('/') == std::string_view::npos;
      if (const auto limit = is_rule ? parse_maxspeed_kmh(tags(key)) : std::nullopt) return limit;
    }
    if (!value.empty()) road.unread_maxspeed = value;
    return default_limit_kmh(tags("highway"));
  };
  road.forward.speed_limit_kmh = limit_of("maxspeed:forward");
  road.backward.speed_limit_kmh = limit_of("maxspeed:backward");
}

}  // namespace

Tags tags_in(const TagMap& map) {
  return [&map](const char* key) -> std::string_view {
    auto found = map.find(key);
    if (found == map.end()) {
      // GIS tools write `lanes_forward`, and a Shapefile keeps ten letters.
      std::string laundered(key);
      std::replace(laundered.begin(), laundered.end(), ':', '_');
      found = map.find(laundered == "motor_vehicle" ? "motor_vehi" : laundered);
    }
    if (found == map.end()) return "";
    const std::string_view value = found->second;
    return found->first == "highway" ? value.substr(0, value.find(';')) : value;
  };
}

Tags tags_as_drawn(const TagMap& map) {
  Tags tags = tags_in(map);
  if (!is_one_of(lower_case(tags("reversed")), {"true", "1"})) return tags;
  return [tags](const char* key) {
    std::string other(key);
    if (other.ends_with(":forward")) {
      other.replace(other.rfind(':'), std::string::npos, ":backward");
    } else if (other.ends_with(":backward")) {
      other.replace(other.rfind(':'), std::string::npos, ":forward");
    }
    return tags(other.c_str());
  };
}

void add_tag(TagMap& map, const std::string& key, std::string_view value) {
  if (map.size() == input_limit::kTagsOfOneRoad)
    throw InputError("one object has more than the limit of " + counted(map.size(), "tag"));
  map[key] = value;
}

std::string python_value_as_tag(std::string_view value) {
  value = trim(value);
  if (value == "nan" || value == "None") return "";
  // GDAL's form of a list is `(2:30,50)`.
  if (value.starts_with('(') && value.ends_with(')') && value.find(':') < 4) {
    std::string items(value.substr(value.find(':') + 1));
    items.pop_back();
    std::replace(items.begin(), items.end(), ',', ';');
    return items;
  }
  if (!value.starts_with('[') || !value.ends_with(']')) return std::string(value);
  std::string tag;
  for (std::size_t open = 0; (open = value.find_first_of("'\"", open)) < value.size();) {
    const std::size_t close = std::min(value.find(value[open], open + 1), value.size());
    tag += (tag.empty() ? "" : ";") + std::string(value.substr(open + 1, close - open - 1));
    open = close + 1;
  }
  if (!tag.empty()) return tag;
  for (const std::string_view item : split(value, "[],"))
    tag += (tag.empty() ? "" : ";") + std::string(item);
  return tag;
}

std::string_view why_not_drivable(const Tags& tags) {
  const std::string_view highway = tags("highway");
  if (!highway.empty() && road_class_of(highway) == RoadClass::unknown)
    return "ways not meant for cars";
  if (tags("area") == "yes") return "areas";
  Road road;
  read_directions(tags, road);
  return road.forward.open || road.backward.open ? "" : "private or closed roads";
}

Road read_road(const Tags& tags) {
  Road road{.name = std::string(tags("name").empty() ? tags("ref") : tags("name")),
            .road_class = road_class_of(tags("highway"))};
  read_directions(tags, road);
  read_lanes(tags, road);
  read_limits(tags, road);
  road.is_roundabout = tags("junction") == "roundabout";
  road.capacity_vph = plausible_capacity_vph(parse_number(tags("capacity")).value_or(0));
  return road;
}

Control control_of(std::string_view kind) {
  const std::string word = lower_case(trim(kind));
  if (is_one_of(word,
                {"traffic_signals", "signal", "signals", "signal_with_rtor", "traffic_light"}))
    return Control::signal;
  if (is_one_of(word, {"stop", "4_stop", "stop_2_way", "stop_4_way"})) return Control::stop;
  if (is_one_of(word, {"give_way", "yield"})) return Control::give_way;
  if (is_one_of(word, {"mini_roundabout", "equal"})) return Control::equal;
  return word == "priority" ? Control::priority : Control::unknown;
}

std::optional<double> plausible_capacity_vph(double vph) {
  constexpr double kMostVph = 75'000;
  return vph >= 1 ? std::optional(std::min(vph, kMostVph)) : std::nullopt;
}

int total_lanes(const Tags& tags) { return parse_lanes(tags("lanes")).value_or(1); }

Segment segment_of(const Road& road, const Carriageway& side) {
  return {.name = road.name,
          .speed_limit_kmh = side.speed_limit_kmh,
          .lanes = side.lanes,
          .road_class = road.road_class,
          .control = road.is_roundabout ? Control::priority : Control::unknown,
          .capacity_vph = road.capacity_vph};
}

RoadClass road_class_of(std::string_view kind) {
  if (kind.ends_with("_link")) kind.remove_suffix(5);
  const std::string word = ' ' + lower_case(kind) + ' ';
  for (const ClassFacts& facts : kClasses) {
    if (facts.kinds.find(word) != std::string_view::npos) return facts.road_class;
  }
  return RoadClass::unknown;
}

bool is_use_without_cars(std::string_view use) {
  return is_one_of(
      use, {"walk", "ped", "pedestrian", "bike", "bicycle", "bus", "transit", "pt", "truck", "rail",
            "railway", "tram", "taxi", "parking", "shoulder", "none"});
}

std::optional<double> default_speed_limit_kmh(RoadClass road_class) {
  for (const ClassFacts& facts : kClasses) {
    if (facts.road_class == road_class) return facts.default_limit_kmh;
  }
  return std::nullopt;
}

}  // namespace roadsense
