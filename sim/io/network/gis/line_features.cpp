#include "sim/io/network/gis/line_features.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "sim/io/geo/projection.hpp"
#include "sim/io/network/gis/overture.hpp"
#include "sim/io/network/scale.hpp"
#include "sim/io/text/bad_rows.hpp"
#include "sim/io/text/input_limits.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

/// A road that is drawn once each way has a line for each direction, and the two do not meet at
/// every bend.
void pair_mirrored_lines(std::vector<Way>& ways) {
  std::map<std::vector<Junctions::Id>, Way*> way_along;
  for (Way& way : ways) {
    std::vector<Junctions::Id> nodes;
    nodes.reserve(way.vertices.size());
    for (const Vertex& vertex : way.vertices) nodes.push_back(vertex.node);
    const auto mirror = way_along.find({nodes.rbegin(), nodes.rend()});
    way.retraces_another = mirror != way_along.end() || way_along.contains(nodes);
    if (mirror != way_along.end()) {
      Road& other = mirror->second->road;
      if (way.road.forward.open && other.forward.open)
        way.road.backward.open = other.backward.open = false;
    }
    way_along.emplace(std::move(nodes), &way);
  }
}

/// Models in pandas' or a Shapefile's hands may write node 7 as 7.0.
std::string node_name(const std::string& value) {
  return value.ends_with(".0") ? value.substr(0, value.size() - 2) : value;
}

}  // namespace

LineFeatures::LineFeatures(const NetworkOptions& options)
    : options_(options), properties_(options) {}

void LineFeatures::add(Feature& feature) {
  ++features_;
  TagMap& properties = feature.properties;
  translate_overture(properties);
  unpack_properties(properties);
  const Tags tags = tags_as_drawn(properties);
  const bool has_highway_tag = !tags("highway").empty() && options_.columns.road_class.empty();
  has_highway_tags_ = has_highway_tags_ || has_highway_tag;
  if (!feature.is_line) return draft_.leave_out("features that are not lines");
  is_from_geofabrik_ = is_from_geofabrik_ || properties.contains("fclass");
  // The program's own field.geojson is cut and directed already, and has its limits in km/h.
  const bool is_segment =
      !tags("segment").empty() && properties.contains("mean") && properties.contains("sd");
  if (is_segment) {
    properties["oneway"] = "yes";
    properties["maxspeed"] = tags("speed_limit");
  }

  Line line{features_, properties_.translate(properties)};
  std::string_view reason = line.others.reason_left_out;
  if (reason.empty())
    reason =
        line.others.has_own_class ? why_not_drivable(tags) : why_not_wanted(tags, options_.classes);
  if (!reason.empty()) return draft_.leave_out(reason);
  if (options_.columns.id.empty() && !feature.id.empty() && tags("segment").empty())
    line.others.id = feature.id;
  line.is_undirected = is_one_of(lower_case(tags("directed")), {"false", "0"});
  states_directions_ = states_directions_ || is_segment || !tags("directed").empty();
  line.has_highway_tag = has_highway_tag;
  line.oneway_tag_is_plain =
      line.others.direction == tags("oneway") &&
      (parse_number(tags("oneway")) ||
       is_one_of(lower_case(tags("oneway")),
                 {"", "yes", "no", "true", "false", "reversible", "alternating"}));
  line.is_segment = is_segment;
  // Only in OpenStreetMap's own data does a class imply one-way traffic.
  if (!has_highway_tag || !options_.columns.direction.empty()) properties["oneway"] = "no";
  line.road = read_road(tags);
  line.lanes = total_lanes(tags);
  add_parts(feature, line);
  if (line.parts.empty()) return;
  if (lines_.size() == input_limit::kSegments)
    throw InputError(fmt::format("more than the limit of {} segments", input_limit::kSegments));
  lines_.push_back(std::move(line));
}

/// A part that starts where the last one ended carries that on.
void LineFeatures::add_parts(const Feature& feature, Line& line) {
  std::int64_t label = 0;
  for (const std::vector<Point>& part : feature.parts) {
    check_vertex_count(vertices_ += part.size());
    for (const Point& point : part) {
      if (!(std::max(std::abs(point.x), std::abs(point.y)) <= input_limit::kMetres) ||
          std::isnan(point.y))
        throw InputError(
            fmt::format("feature {} has a position that is not two numbers", features_));
      // About a centimetre in degrees, and a millimetre in a plane.
      const double steps = LonLat{point.x, point.y}.on_earth() ? 1e7 : 1e3;
      const std::pair place(std::llround(std::round(point.x * steps) * (1e7 / steps)),
                            std::llround(std::round(point.y * steps) * (1e7 / steps)));
      const Vertex vertex{nodes_.try_emplace(place, nodes_.size()).first->second, label++, point};
      const bool carries_on =
          !line.parts.empty() && (line.is_segment || line.parts.back().back().node == vertex.node);
      if (&point == &part.front() && !carries_on) line.parts.emplace_back();
      line.parts.back().push_back(vertex);
    }
  }
}

/// In an export of a whole map, the lines with no highway tag are rivers, rails and fences.
void LineFeatures::drop_lines_that_are_not_roads() {
  if (!has_highway_tags_) return;
  std::erase_if(lines_, [&](const Line& line) {
    if (!line.has_highway_tag) draft_.leave_out("lines that are not roads");
    return !line.has_highway_tag;
  });
}

/// Centre lines may name their nodes too, but only directed links come in opposite pairs.
bool LineFeatures::has_opposite_links() const {
  std::set<std::pair<std::string_view, std::string_view>> ends;
  std::size_t paired = 0;
  for (const Line& line : lines_) {
    const Properties::Others& own = line.others;
    if (own.from_node == own.to_node) continue;
    paired += ends.contains({own.to_node, own.from_node}) ? 2 : 0;
    ends.emplace(own.from_node, own.to_node);
  }
  return 4 * paired > lines_.size();
}

void LineFeatures::settle_directions(const Warn& warn) {
  DirectionReader stated(options_.directions);
  DirectionReader likely(options_.directions);
  if (is_from_geofabrik_) stated.expect_from_and_to();
  for (const Line& line : lines_) {
    stated.note(line.others.direction);
    likely.note(line.others.likely_direction);
  }
  const bool goes_by_likely = !properties_.has_direction() && likely.are_all_directions();
  const bool has_line_each_way = has_opposite_links();
  const bool is_users_own =
      !options_.columns.direction.empty() || options_.directions != DirectionCodes{};

  states_directions_ = states_directions_ || has_highway_tags_ || properties_.has_direction() ||
                       goes_by_likely || is_users_own || has_line_each_way;
  BadRows bad_features("line");
  for (Line& line : lines_) {
    Road& road = line.road;
    const std::string& value =
        goes_by_likely ? line.others.likely_direction : line.others.direction;
    std::optional<Direction> direction = (goes_by_likely ? likely : stated).read(value);
    // OpenStreetMap's own values have been read, with all the tags that bear on them.
    const bool is_read =
        line.has_highway_tag && !is_users_own && !goes_by_likely &&
        (direction ? line.oneway_tag_is_plain : !is_one_of(lower_case(value), {"t", "f"}));
    const bool is_link = !line.others.from_node.empty() && !line.others.to_node.empty() &&
                         (line.others.has_model_names || has_line_each_way);
    if (direction == Direction::unstated && is_link && !line.is_undirected &&
        !properties_.has_direction()) {
      direction = Direction::forward;
    } else if (is_read) {
      direction = Direction::unstated;
    }
    bad_features.attempt([&] {
      if (direction) return;
      throw BadRow(
          options_.file, 0,
          fmt::format("feature {} has the direction {}, whose meaning is not certain; list "
                      "it in network.directions as forward, backward, both or closed",
                      line.number, in_quotes(value)));
    });
    if (direction == Direction::unstated) continue;
    const bool was_two_way = road.forward.open && road.backward.open;
    road.forward.open = direction == Direction::forward || direction == Direction::both;
    road.backward.open = direction == Direction::backward || direction == Direction::both;
    if (direction != Direction::both || !was_two_way) {
      road.forward.lanes = road.backward.lanes =
          direction == Direction::both ? std::max(1, line.lanes / 2) : line.lanes;
    }
    if (direction == Direction::closed) draft_.leave_out("private or closed roads");
  }
  bad_features.report(warn);
  std::erase_if(
      lines_, [](const Line& line) { return !line.road.forward.open && !line.road.backward.open; });
}

void LineFeatures::settle_ids(const Warn& warn) {
  std::set<std::string_view> ids;
  for (const Line& line : lines_) {
    if (!line.others.id.empty()) ids.insert(line.others.id);
  }
  if (ids.size() == lines_.size()) return;
  if (!ids.empty()) {
    warn(options_.file.string() +
         ": ids are repeated or lacking, so features go by their number, "
         "from 1; network.columns.id names another property");
  }
  for (Line& line : lines_) line.others.id = std::to_string(line.number);
}

/// A model's links meet only at the nodes that they name, and may be drawn either way round.
void LineFeatures::join_by_named_nodes() {
  const auto names_nodes = [](const Line& line) {
    return !line.others.from_node.empty() && !line.others.to_node.empty();
  };
  if (!std::ranges::all_of(lines_, names_nodes)) return;
  Junctions names;
  const auto ends_of = [&](const Line& line) {
    const Junctions::Id from = names.id_of(node_name(line.others.from_node));
    return std::pair(from, names.id_of(node_name(line.others.to_node)));
  };
  // A node lies at the place that most of its links have for an end.
  std::map<std::pair<Junctions::Id, Junctions::Id>, int> votes;
  for (Line& line : lines_) {
    std::vector<Vertex>& whole = line.parts.front();
    for (std::size_t part = 1; part < line.parts.size(); ++part)
      whole.insert(whole.end(), line.parts[part].begin(), line.parts[part].end());
    line.parts.resize(1);
    const auto [from, to] = ends_of(line);
    for (const Junctions::Id node : {from, to}) {
      for (const Vertex& end : {whole.front(), whole.back()}) ++votes[{node, end.node}];
    }
  }
  for (Line& line : lines_) {
    std::vector<Vertex>& whole = line.parts.front();
    auto [from, to] = ends_of(line);
    const Junctions::Id first = whole.front().node;
    const Junctions::Id last = whole.back().node;
    if (votes[{from, last}] + votes[{to, first}] > votes[{from, first}] + votes[{to, last}]) {
      // A direction that is stated goes by the line as it is drawn.
      if (properties_.has_direction()) {
        std::swap(from, to);
      } else {
        std::reverse(whole.begin(), whole.end());
      }
    }
    const auto places = static_cast<Junctions::Id>(nodes_.size());
    whole.front().node = places + from;
    whole.back().node = places + to;
    line.is_segment = true;
  }
}

/// A layer in which many roads are drawn once each way leaves no doubt.
void LineFeatures::warn_of_assumed_directions(const std::vector<Way>& ways,
                                              const Warn& warn) const {
  const auto drawn_again = std::ranges::count(ways, true, &Way::retraces_another);
  if (states_directions_ || 10 * drawn_again >= std::ssize(ways)) return;
  warn(fmt::format("{}: no property is known to give directions, so {}", options_.file.string(),
                   ways.front().road.backward.open
                       ? "the roads are two-way; network.columns.direction names one"
                       : "each link is one-way from its first node; network.columns.direction "
                         "names one, and network.directions.both=[''] makes all two-way"));
}

NetworkDraft LineFeatures::finish(const std::string& crs, const Warn& warn) {
  if (!lines_.empty()) properties_.check_chosen_names();
  drop_lines_that_are_not_roads();
  settle_directions(warn);
  settle_ids(warn);
  join_by_named_nodes();
  std::vector<Way> ways;
  UnreadLimits unread;
  for (Line& line : lines_) {
    unread.note(line.road);
    for (std::vector<Vertex>& part : line.parts)
      ways.push_back({line.others.id, line.road, std::move(part), line.is_segment});
  }
  lines_ = {};
  nodes_.clear();
  unread.report(options_.file, warn);
  pair_mirrored_lines(ways);
  warn_of_assumed_directions(ways, warn);
  add_ways(std::move(ways), WholeWayIds::kept, draft_);

  if (crs.empty() && !options_.coordinate_unit_m && draft_.shapes_could_be_degrees()) {
    draft_.project_from_degrees();
  } else if (!place_shapes(draft_, crs, options_, warn) && !draft_.segments.empty()) {
    warn(options_.file.string() +
         ": the coordinates are not degrees, and are taken as metres; "
         "network.coordinate_unit settles it");
  }
  properties_.report(draft_, warn);
  return std::move(draft_);
}

}  // namespace roadsense
