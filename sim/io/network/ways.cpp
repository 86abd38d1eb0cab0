#include "sim/io/network/ways.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <unordered_set>

#include "core/base/interrupt.hpp"
#include "sim/io/text/input_limits.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

using Uses = std::unordered_map<Junctions::Id, int>;

/// Pieces that join the same two junctions would get one id, so each is cut again in its middle.
/// Gives false once nothing is left to cut.
bool cut_twins(const Way& way, std::vector<std::size_t>& cuts) {
  const auto ends = [&](std::size_t piece) -> std::pair<Junctions::Id, Junctions::Id> {
    return std::minmax(way.vertices[cuts[piece]].node, way.vertices[cuts[piece + 1]].node);
  };
  const std::size_t pieces = cuts.size() - 1;
  std::map<std::pair<Junctions::Id, Junctions::Id>, int> joins;
  for (std::size_t piece = 0; piece < pieces; ++piece) ++joins[ends(piece)];
  for (std::size_t piece = 0; piece < pieces; ++piece) {
    const bool is_twin = joins[ends(piece)] > 1 || ends(piece).first == ends(piece).second;
    if (is_twin && cuts[piece + 1] > cuts[piece] + 1)
      cuts.push_back((cuts[piece] + cuts[piece + 1]) / 2);
  }
  std::sort(cuts.begin(), cuts.end());
  return cuts.size() > pieces + 1;
}

/// The places in the way at which segments start or end.
std::vector<std::size_t> cuts_of(const Way& way, const Uses& uses) {
  const std::size_t last = way.vertices.size() - 1;
  if (way.is_segment) return {0, last};
  std::vector<std::size_t> cuts;
  for (std::size_t i = 0; i <= last; ++i) {
    const Vertex& vertex = way.vertices[i];
    if (i == 0 || i == last || vertex.is_barrier || uses.at(vertex.node) > 1) cuts.push_back(i);
  }
  while (cut_twins(way, cuts)) {
  }
  return cuts;
}

class WayCutter {
 public:
  WayCutter(const std::vector<Way>& ways, WholeWayIds ids, NetworkDraft& draft)
      : ids_(ids), draft_(draft) {
    for (const Way& way : ways) {
      if (ids == WholeWayIds::kept) ++parts_[way.id];
      for (const Vertex& vertex : way.vertices) uses_[vertex.node] += way.retraces_another ? 0 : 1;
    }
  }

  void add(const Way& way) {
    const std::vector<std::size_t> cuts = cuts_of(way, uses_);
    const bool stays_whole = ids_ == WholeWayIds::kept && cuts.size() == 2 && parts_[way.id] == 1 &&
                             way.road.forward.open != way.road.backward.open;
    for (std::size_t i = 1; i < cuts.size(); ++i) {
      std::vector<Vertex> piece(way.vertices.begin() + cuts[i - 1],
                                way.vertices.begin() + cuts[i] + 1);
      // At a barrier, each piece ends in a junction of its own.
      for (Vertex* end : {&piece.front(), &piece.back()}) {
        if (end->is_barrier) end->node = next_dead_end_++;
      }
      add_piece(way, piece, way.road.forward, stays_whole);
      std::reverse(piece.begin(), piece.end());
      add_piece(way, piece, way.road.backward, stays_whole);
    }
  }

  void link() const { junctions_.link(draft_); }

 private:
  void add_piece(const Way& way, const std::vector<Vertex>& piece, const Carriageway& side,
                 bool is_whole) {
    if (!side.open) return;
    Segment segment = segment_of(way.road, side);
    segment.id = is_whole
                     ? way.id
                     : fmt::format("{}:{}:{}", way.id, piece.front().label, piece.back().label);
    if (!taken_ids_.insert(segment.id).second)
      return draft_.leave_out("stretches that a way runs twice");
    for (const Vertex& vertex : piece) segment.shape.push_back(vertex.point);
    if (ids_ == WholeWayIds::labelled) {
      std::vector<TrafficSign> signs(piece.size());
      std::ranges::transform(piece, signs.begin(), &Vertex::sign);
      const auto direction =
          &side == &way.road.forward ? TrafficSign::Facing::forward : TrafficSign::Facing::backward;
      segment.control = std::max(segment.control,
                                 control_at_end(signs, segment.shape, direction,
                                                way.road.forward.open != way.road.backward.open));
      OsmStretch& stretch =
          draft_.osm_stretches.emplace_back(OsmStretch{segment.id, std::stoll(way.id)});
      for (const Vertex& vertex : piece) stretch.nodes.push_back(vertex.label);
    }
    junctions_.add(draft_.add(std::move(segment)), piece.front().node, piece.back().node);
  }

  WholeWayIds ids_;
  NetworkDraft& draft_;
  Uses uses_;
  std::unordered_map<std::string, int> parts_;
  std::unordered_set<std::string> taken_ids_;
  Junctions junctions_;
  Junctions::Id next_dead_end_ = std::numeric_limits<Junctions::Id>::min();
};

}  // namespace

void add_ways(std::vector<Way> ways, WholeWayIds ids, NetworkDraft& draft) {
  for (Way& way : ways) {
    if (way.is_segment) continue;
    const auto same_node = [](const Vertex& a, const Vertex& b) { return a.node == b.node; };
    way.vertices.erase(std::unique(way.vertices.begin(), way.vertices.end(), same_node),
                       way.vertices.end());
  }
  std::erase_if(ways, [](const Way& way) { return way.vertices.size() < 2; });
  WayCutter cutter(ways, ids, draft);
  for (const Way& way : ways) {
    stop_if_interrupted();
    cutter.add(way);
  }
  cutter.link();
}

void check_vertex_count(std::size_t count) {
  if (count <= input_limit::kVertices) return;
  throw InputError(
      fmt::format("its roads have more than the limit of {} vertices", input_limit::kVertices));
}

std::string_view why_not_wanted(const Tags& tags, const std::vector<RoadClass>& classes) {
  if (const std::string_view reason = why_not_drivable(tags); !reason.empty()) return reason;
  const bool asked_for = std::count(classes.begin(), classes.end(), RoadClass::service) > 0;
  return tags("highway") == "service" && !asked_for ? "service roads, unless in network.classes"
                                                    : "";
}

void UnreadLimits::note(const Road& road) {
  if (!road.unread_maxspeed.empty() && count_++ == 0) example_ = road.unread_maxspeed;
}

void UnreadLimits::report(const std::filesystem::path& file, const Warn& warn) const {
  if (count_ == 0) return;
  warn(fmt::format("{}: the road class's default limit stands in on {} with a maxspeed such as {}",
                   file.string(), counted(count_, "road"), in_quotes(example_)));
}

}  // namespace roadsense
