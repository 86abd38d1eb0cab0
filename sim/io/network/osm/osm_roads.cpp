#include "sim/io/network/osm/osm_roads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "sim/io/geo/projection.hpp"
#include "sim/io/network/formats/network_formats.hpp"
#include "sim/io/network/osm/access.hpp"
#include "sim/io/text/input_file.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

constexpr double kStepsInDegree = 1e7;
constexpr std::int32_t kNowhere = std::numeric_limits<std::int32_t>::max();

bool excepts_cars(const Tags& tags) {
  return std::ranges::any_of(split(tags("except"), ";,"), [](std::string_view mode) {
    return is_one_of(mode, {"motorcar", "motor_vehicle", "vehicle"});
  });
}

/// Overpass lists an object again, with no tags, when another refers to it.
bool replaces(const OsmObject& object, std::int64_t known_version, bool is_wanted) {
  return object.version > known_version ||
         (object.version == known_version && (is_wanted || object.is_deleted));
}

}  // namespace

void OsmRoads::check_parts(std::size_t count) {
  if (count <= input_limit::kPartsOfOneRoad) return;
  throw InputError(fmt::format("a way or relation has more than the limit of {} nodes or members",
                               input_limit::kPartsOfOneRoad));
}

/// Such nodes are not even stored. The margin keeps whole the roads that cross the box's edge.
bool OsmRoads::is_far_outside(Point place) const {
  constexpr double kMarginDegrees = 0.2;
  if (!options_.bbox) return false;
  const auto [west, south, east, north] = *options_.bbox;
  return std::max({west - place.x, place.x - east, south - place.y, place.y - north}) >
         kMarginDegrees;
}

void OsmRoads::add_node(const OsmObject& node, Point place) {
  if (!nodes_.empty() && nodes_.back().id == node.id) {
    if (node.version < last_node_version_) return;
    nodes_.pop_back();
  }
  const bool is_there = !node.is_deleted && LonLat{place.x, place.y}.on_earth();
  if (is_there && is_far_outside(place)) return;
  if (nodes_.size() == input_limit::kOsmNodes) {
    throw InputError(
        fmt::format("more than the limit of {} nodes; set network.bbox", nodes_.size()));
  }
  const auto steps = [&](double degrees) {
    return is_there ? static_cast<std::int32_t>(std::lround(degrees * kStepsInDegree)) : kNowhere;
  };
  nodes_.push_back({node.id, steps(place.x), steps(place.y)});
  last_node_version_ = node.version;
  if (is_barrier_to_cars(node.tags)) {
    barriers_.insert(node.id);
  } else if (node.version > 0) {
    barriers_.erase(node.id);
  }
  if (const TrafficSign sign = read_sign(node.tags); sign.control != Control::unknown) {
    signs_[node.id] = sign;
  } else if (node.version > 0) {
    signs_.erase(node.id);
  }
}

void OsmRoads::add_way(const OsmObject& way, const std::vector<Vertex>& vertices) {
  const bool is_highway = !way.is_deleted && !way.tags("highway").empty();
  if (!is_highway && !way.is_deleted && !place_of_way_.contains(way.id)) return;
  const auto [entry, is_new] = place_of_way_.try_emplace(way.id, ways_.size());
  if (is_new) ways_.emplace_back();
  FoundWay& found = ways_[entry->second];
  if (!is_new && !replaces(way, found.version, is_highway)) return;
  vertices_ -= found.way.vertices.size();
  found = {way.version};
  if (way.is_deleted && !way.tags("highway").empty()) found.reason_left_out = "deleted ways";
  if (is_highway) found.reason_left_out = why_not_wanted(way.tags, options_.classes);
  const bool is_for_cars = found.reason_left_out.empty();
  if (!is_highway || (!is_for_cars && !buses_have_access(way.tags))) return;
  check_vertex_count(vertices_ += vertices.size());
  found.way = {std::to_string(way.id), read_road(way.tags), vertices};
  const bool has_contraflow = has_bus_contraflow(way.tags);
  const std::string_view oneway = way.tags("oneway");
  const auto is_for_buses = [&](const Carriageway& side, bool is_one_way_against) {
    return !(is_for_cars && side.open) &&
           (has_contraflow || (!is_one_way_against && buses_have_access(way.tags)));
  };
  found.is_bus_way = is_for_buses(found.way.road.forward, oneway == "-1");
  found.is_bus_way_back = is_for_buses(found.way.road.backward, oneway == "yes" || is_for_cars);
}

void OsmRoads::add_relation(const OsmObject& relation, const std::vector<OsmMember>& members) {
  const Tags& tags = relation.tags;
  const bool is_for_cars =
      !relation.is_deleted && !excepts_cars(tags) &&
      is_one_of(tags("type"), {"restriction", "restriction:motorcar", "restriction:motor_vehicle"});
  if (!is_for_cars && !restrictions_.contains(relation.id)) return;
  FoundRestriction& found = restrictions_[relation.id];
  if (!replaces(relation, found.version, is_for_cars)) return;
  found = {relation.version};
  if (!is_for_cars) return;

  const std::string_view kind = value_for_cars(tags, "restriction");
  const bool is_timed = !tags("hour_on").empty() || !tags("day_on").empty() ||
                        !tags("time").empty() || kind.ends_with("_on_red") ||
                        (kind.empty() && !tags("restriction:conditional").empty());
  if (is_timed) found.reason_left_out = "turn restrictions that hold only at times";
  if (is_timed || !(kind.starts_with("no_") || kind.starts_with("only_"))) return;
  TurnRestriction& turn = found.restriction.emplace(TurnRestriction{std::string(kind)});
  for (const OsmMember& member : members) {
    if (member.role == "from" && member.is_way) turn.from.push_back(member.id);
    if (member.role == "to" && member.is_way) turn.to.push_back(member.id);
    if (member.role == "via" && member.is_way) turn.via_ways.push_back(member.id);
    if (member.role == "via" && !member.is_way) turn.via_node = member.id;
  }
}

bool OsmRoads::locate(Vertex& vertex) const {
  vertex.is_barrier = barriers_.contains(vertex.node);
  if (const auto sign = signs_.find(vertex.node); sign != signs_.end()) vertex.sign = sign->second;
  const auto after = std::partition_point(nodes_.begin(), nodes_.end(),
                                          [&](const Node& node) { return node.id <= vertex.node; });
  if (after == nodes_.begin() || (after - 1)->id != vertex.node || (after - 1)->x == kNowhere)
    return LonLat{vertex.point.x, vertex.point.y}.on_earth();
  vertex.point = {(after - 1)->x / kStepsInDegree, (after - 1)->y / kStepsInDegree};
  return true;
}

void OsmRoads::add_bus_way(const FoundWay& found) {
  std::vector<Point> line;
  for (Vertex vertex : found.way.vertices) {
    if (locate(vertex)) line.push_back(vertex.point);
  }
  if (found.is_bus_way) draft_.bus_ways.push_back(line);
  if (found.is_bus_way_back) draft_.bus_ways.emplace_back(line.rbegin(), line.rend());
}

/// Adds each run of the way's nodes that the file holds.
void OsmRoads::add_runs(const Way& way, std::vector<Way>& runs) {
  bool in_run = false;
  bool is_cut = false;
  for (Vertex vertex : way.vertices) {
    const bool is_there = locate(vertex);
    if (is_there && !in_run) runs.push_back({way.id, way.road});
    in_run = is_there;
    is_cut = is_cut || !is_there;
    if (is_there) runs.back().vertices.push_back(vertex);
  }
  if (is_cut) {
    draft_.leave_out(options_.bbox ? "ways that run far past network.bbox or the extract"
                                   : "parts of ways that run past the extract");
  }
}

NetworkDraft OsmRoads::finish(const Warn& warn) {
  const auto by_id = [](const Node& a, const Node& b) { return a.id < b.id; };
  if (!std::is_sorted(nodes_.begin(), nodes_.end(), by_id))
    std::stable_sort(nodes_.begin(), nodes_.end(), by_id);
  std::vector<Way> located;
  UnreadLimits unread;
  for (FoundWay& found : ways_) {
    if (found.is_bus_way || found.is_bus_way_back) add_bus_way(found);
    const Way way = std::move(found.way);
    if (!found.reason_left_out.empty()) {
      draft_.leave_out(found.reason_left_out);
      continue;
    }
    const std::size_t before = located.size();
    add_runs(way, located);
    if (located.size() > before) unread.note(way.road);
  }
  unread.report(options_.file, warn);
  add_ways(std::move(located), WholeWayIds::labelled, draft_);
  draft_.project_from_degrees();

  std::vector<TurnRestriction> turns;
  for (auto& [id, found] : restrictions_) {
    if (!found.reason_left_out.empty()) draft_.leave_out(found.reason_left_out);
    if (found.restriction) turns.push_back(std::move(*found.restriction));
  }
  restrict_turns(turns, draft_);
  return std::move(draft_);
}

void read_osm_objects(const std::filesystem::path& file, OsmSink& sink, const Warn& warn) {
  if (InputFile(file).read().find("OSMHeader") < 8) return read_osm_pbf(file, sink);
  read_osm_xml(file, sink, warn);
}

NetworkDraft read_osm(const NetworkOptions& options, const Warn& warn) {
  OsmRoads roads(options);
  read_osm_objects(options.file, roads, warn);
  return roads.finish(warn);
}

}  // namespace roadsense
