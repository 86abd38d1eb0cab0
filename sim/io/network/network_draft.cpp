#include "sim/io/network/network_draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/road/components.hpp"
#include "sim/io/geo/projection.hpp"
#include "sim/io/geo/shapes.hpp"
#include "sim/io/text/input_limits.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

/// A segment of no length would be crossed in no time.
constexpr double kShortestSegmentM = 1;
constexpr SegmentIndex kDropped = ~SegmentIndex{0};

/// Longitudes are averaged as angles, which holds across the antimeridian too.
LonLat middle_of(const std::vector<Segment>& segments) {
  constexpr double kRadiansInDegree = std::numbers::pi / 180;
  Point direction;
  double latitudes = 0;
  for (const Segment& segment : segments) {
    direction.x += std::cos(segment.shape.front().x * kRadiansInDegree);
    direction.y += std::sin(segment.shape.front().x * kRadiansInDegree);
    latitudes += segment.shape.front().y;
  }
  return {std::atan2(direction.y, direction.x) / kRadiansInDegree, latitudes / segments.size()};
}

bool touches_box(const Segment& segment, const std::array<double, 4>& box,
                 const Projection* projection) {
  return std::any_of(segment.shape.begin(), segment.shape.end(), [&](Point point) {
    if (projection != nullptr) {
      const LonLat place = projection->to_earth(point);
      point = {place.longitude, place.latitude};
    }
    return point.x >= box[0] && point.y >= box[1] && point.x <= box[2] && point.y <= box[3];
  });
}

std::string_view why_cut(const Segment& segment, const NetworkOptions& options,
                         const Projection* projection) {
  const std::vector<RoadClass>& classes = options.classes;
  if (!classes.empty() && std::count(classes.begin(), classes.end(), segment.road_class) == 0) {
    return "segments of other classes than network.classes";
  }
  if (options.bbox && !touches_box(segment, *options.bbox, projection)) {
    return "segments outside network.bbox";
  }
  return "";
}

void cut_down(NetworkDraft& draft, const NetworkOptions& options) {
  std::vector<Segment> kept;
  std::vector<SegmentIndex> new_index;
  for (Segment& segment : draft.segments) {
    const std::string_view reason = why_cut(segment, options, draft.projection.get());
    new_index.push_back(reason.empty() ? kept.size() : kDropped);
    if (reason.empty()) {
      kept.push_back(std::move(segment));
    } else {
      draft.leave_out(reason, segment.id);
    }
  }
  draft.segments = std::move(kept);
  for (std::vector<Link>* links : {&draft.links, &draft.u_turns}) {
    for (Link& link : *links) link = {new_index[link.from], new_index[link.to], link.length_m};
    std::erase_if(*links,
                  [](const Link& link) { return link.from == kDropped || link.to == kDropped; });
  }
}

void check_positions(const std::vector<Segment>& segments) {
  const auto is_in_range = [](Point point) {
    return std::abs(point.x) <= input_limit::kMetres && std::abs(point.y) <= input_limit::kMetres;
  };
  for (const Segment& segment : segments) {
    if (std::ranges::all_of(segment.shape, is_in_range)) continue;
    throw InputError("segment " + in_quotes(segment.id) + " has a coordinate that is too large");
  }
}

void settle_lengths(std::vector<Segment>& segments) {
  for (Segment& segment : segments) {
    if (segment.length_m <= 0) segment.length_m = shape_length(segment.shape);
    if (!(segment.length_m <= input_limit::kMetres)) {
      throw InputError("segment " + in_quotes(segment.id) + " is longer than any road");
    }
    segment.length_m = std::max(segment.length_m, kShortestSegmentM);
  }
}

/// Whether the way back is a road of its own, as a crescent or the far side of a roundabout is.
bool is_another_road(const std::vector<Point>& there, const std::vector<Point>& back) {
  std::vector<Point> ring = there;
  ring.insert(ring.end(), back.begin(), back.end());
  double twice_area = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) {
    twice_area += (ring[i - 1].x - ring[0].x) * (ring[i].y - ring[0].y) -
                  (ring[i].x - ring[0].x) * (ring[i - 1].y - ring[0].y);
  }
  const double length_m = (shape_length(there) + shape_length(back)) / 2;
  // Some maps draw each direction beside the middle of its road, so that their ends do not meet.
  const bool ends_meet = distance(there.back(), back.front()) < 1;
  const double least_apart_m = ends_meet ? 1.5 : std::clamp(length_m / 5, 15.0, 25.0);
  return std::abs(twice_area) / 2 > least_apart_m * length_m;
}

/// First at dead ends, and then wherever a road would still lie outside the largest part.
void add_needed_u_turns(NetworkDraft& draft) {
  std::erase_if(draft.u_turns, [&](const Link& turn) {
    if (!is_another_road(draft.segments[turn.from].shape, draft.segments[turn.to].shape))
      return false;
    draft.links.push_back(turn);
    return true;
  });
  if (draft.u_turns.empty()) return;
  std::vector<bool> has_exit(draft.segments.size());
  std::vector<bool> has_entry(draft.segments.size());
  for (const Link& link : draft.links) has_exit[link.from] = has_entry[link.to] = true;
  for (const Link& turn : draft.u_turns) {
    if (!has_exit[turn.from] || !has_entry[turn.to]) draft.links.push_back(turn);
  }
  std::vector<bool> connected(draft.segments.size());
  for (const SegmentIndex s : largest_connected_part(Network(draft.segments, draft.links))) {
    connected[s] = true;
  }
  for (const Link& turn : draft.u_turns) {
    if (!connected[turn.from] || !connected[turn.to]) draft.links.push_back(turn);
  }
}

}  // namespace

SegmentIndex NetworkDraft::add(Segment segment) {
  if (segments.size() == input_limit::kSegments) {
    throw InputError(fmt::format("more than the limit of {} segments", input_limit::kSegments));
  }
  if (segment.shape.empty())
    throw InputError("segment " + in_quotes(segment.id) + " has no position");
  segments.push_back(std::move(segment));
  return segments.size() - 1;
}

void NetworkDraft::add(Link link) {
  if (links.size() + u_turns.size() >= input_limit::kLinks) {
    throw InputError(fmt::format("more than the limit of {} links", input_limit::kLinks));
  }
  if (link.from == link.to) return leave_out("links from a segment to itself");
  links.push_back(link);
}

void NetworkDraft::leave_out(std::string_view reason, std::string id) {
  auto entry = left_out.find(reason);
  if (entry == left_out.end()) entry = left_out.emplace(reason, 0).first;
  ++entry->second;
  if (!id.empty()) left_out_ids.push_back(std::move(id));
}

void NetworkDraft::project_from_degrees() {
  if (segments.empty()) return;
  if (!shapes_could_be_degrees())
    throw InputError("the coordinates are not longitudes and latitudes");
  projection = std::make_shared<Projection>(middle_of(segments));
  for (Segment& segment : segments) {
    for (Point& point : segment.shape) {
      point = projection->to_plane({point.x, point.y});
      if (std::isfinite(point.x) && std::isfinite(point.y)) continue;
      throw InputError("segment " + in_quotes(segment.id) +
                       " lies a continent away from the others");
    }
  }
  for (std::vector<Point>& way : bus_ways) {
    for (Point& point : way) point = projection->to_plane({point.x, point.y});
    std::erase_if(way, [](Point point) { return !std::isfinite(point.x + point.y); });
  }
}

void NetworkDraft::project_from(const std::string& crs) {
  const Projection source(crs);
  for (Segment& segment : segments) {
    for (Point& point : segment.shape) {
      const LonLat place = source.to_earth(point);
      if (!place.on_earth())
        throw InputError("the coordinates do not fit the system " + in_quotes(crs));
      point = {place.longitude, place.latitude};
    }
  }
  project_from_degrees();
}

void NetworkDraft::scale_shapes(double factor) {
  for (Segment& segment : segments) {
    for (Point& point : segment.shape) point = {point.x * factor, point.y * factor};
  }
}

bool NetworkDraft::shapes_could_be_degrees() const {
  return std::all_of(segments.begin(), segments.end(), [](const Segment& segment) {
    return std::all_of(segment.shape.begin(), segment.shape.end(), [](Point point) {
      return LonLat{point.x, point.y}.on_earth();
    });
  });
}

Junctions::Id Junctions::id_of(const std::string& name) {
  return ids_.try_emplace(name, ids_.size()).first->second;
}

void Junctions::add(SegmentIndex segment, Id from, Id to) { ends_.push_back({segment, from, to}); }

void Junctions::list_zones(NetworkDraft& draft) const {
  std::unordered_multimap<Id, std::size_t> exit_of;
  std::unordered_multimap<Id, std::size_t> entry_of;
  for (const auto& [id, junctions] : zones_) {
    for (const Id junction : junctions.exits) exit_of.emplace(junction, draft.zones.size());
    for (const Id junction : junctions.entries) entry_of.emplace(junction, draft.zones.size());
    draft.zones.push_back({id});
  }
  for (const Ends& road : ends_) {
    const std::string& id = draft.segments[road.segment].id;
    for (auto [zone, end] = exit_of.equal_range(road.from); zone != end; ++zone)
      draft.zones[zone->second].exits.push_back(id);
    for (auto [zone, end] = entry_of.equal_range(road.to); zone != end; ++zone)
      draft.zones[zone->second].entries.push_back(id);
  }
}

void Junctions::link(NetworkDraft& draft) const {
  list_zones(draft);
  const auto by_start = [](const Ends& a, const Ends& b) { return a.from < b.from; };
  std::vector<Ends> leaving = ends_;
  std::stable_sort(leaving.begin(), leaving.end(), by_start);
  for (const Ends& in : ends_) {
    const auto [first, last] =
        std::equal_range(leaving.begin(), leaving.end(), Ends{0, in.to, 0}, by_start);
    if (last - first > input_limit::kRoadsAtJunction) {
      throw InputError(fmt::format("more than the limit of {} segments start where {} ends",
                                   input_limit::kRoadsAtJunction,
                                   in_quotes(draft.segments[in.segment].id)));
    }
    const auto listed = listed_.find(in.to);
    const bool is_listed = listed != listed_.end();
    for (auto out = first; out != last; ++out) {
      if (out->segment == in.segment) continue;
      if (is_listed && !listed->second.contains({in.segment, out->segment})) continue;
      draft.add(Link{in.segment, out->segment});
      if (out->to != in.from || is_listed) continue;
      draft.u_turns.push_back(draft.links.back());
      draft.links.pop_back();
    }
  }
}

RoadMap finish_network(NetworkDraft draft, const NetworkOptions& options) {
  cut_down(draft, options);
  std::vector<LeftOut> left_out;
  std::string losses;
  for (const auto& [reason, count] : draft.left_out) {
    left_out.push_back({reason, count});
    losses += fmt::format("{} {} ({})", losses.empty() ? "; left out:" : ",", reason, count);
  }
  if (draft.segments.empty()) throw InputError("there is no road to drive on" + losses);

  settle_lengths(draft.segments);
  check_positions(draft.segments);
  add_needed_u_turns(draft);
  std::erase_if(draft.bus_ways, [](const std::vector<Point>& way) {
    return way.size() < 2 || !(shape_length(way) < input_limit::kMetres);
  });
  std::sort(draft.left_out_ids.begin(), draft.left_out_ids.end());
  return {Network(std::move(draft.segments), std::move(draft.links)),
          std::move(draft.projection),
          std::move(left_out),
          std::move(draft.left_out_ids),
          std::move(draft.osm_stretches),
          std::move(draft.copies),
          std::move(draft.bus_ways),
          std::move(draft.zones),
          std::move(draft.turns)};
}

}  // namespace roadsense
