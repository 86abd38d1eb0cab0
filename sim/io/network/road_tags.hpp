#pragma once

#include <functional>
#include <map>
#include <roadsense/network.hpp>
#include <string_view>

#include "sim/io/network/maxspeed.hpp"

// OpenStreetMap's tags, which OSMnx, GeoJSON exports and SUMO's edge types also carry.
namespace roadsense {

/// A tag's value, or nothing for a tag that is not there.
using Tags = std::function<std::string_view(const char* key)>;

using TagMap = std::map<std::string, std::string, std::less<>>;
/// `map` must outlive the result. Of a road that was merged from several, the first kind counts.
Tags tags_in(const TagMap& map);
/// For an edge that OSMnx marks as `reversed`, forward and backward change places.
Tags tags_as_drawn(const TagMap& map);
/// Throws an InputError, with the cause alone, past the limit for one road.
void add_tag(TagMap& map, const std::string& key, std::string_view value);

/// OSMnx writes Python's values: `['30', '50']` becomes `30;50`, and `nan` nothing.
std::string python_value_as_tag(std::string_view value);

/// What the tags say of travel one way along a road.
struct Carriageway {
  bool open = true;
  std::optional<double> speed_limit_kmh;
  int lanes = 1;
};

struct Road {
  std::string name;
  RoadClass road_class = RoadClass::unknown;
  Carriageway forward;
  Carriageway backward;
  /// A `maxspeed` that gave no limit, so that the class's default stands in for it.
  std::string unread_maxspeed;
  bool is_roundabout = false;
  /// Of each direction.
  std::optional<double> capacity_vph;
};

/// Why cars cannot use the road. It is empty if they can.
std::string_view why_not_drivable(const Tags& tags);
Road read_road(const Tags& tags);
/// Knows OpenStreetMap's `highway` values for nodes, and words such as `signal` and `yield`.
Control control_of(std::string_view kind);

/// Empty for 0, by which models say that none is known. Their 99999 becomes that of thirty lanes.
std::optional<double> plausible_capacity_vph(double vph);

/// Of both directions together.
int total_lanes(const Tags& tags);
/// With no id, shape or length yet.
Segment segment_of(const Road& road, const Carriageway& side);

/// Knows OpenStreetMap's `highway` values, and words such as `freeway` and `arterial`.
RoadClass road_class_of(std::string_view kind);
/// A model's word, in lower case, for those who go by other means than a car.
bool is_use_without_cars(std::string_view use);
std::optional<double> default_speed_limit_kmh(RoadClass road_class);

}  // namespace roadsense
