#include "sim/io/basemap/read_basemap.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "sim/io/basemap/outlines.hpp"
#include "sim/io/geo/projection.hpp"
#include "sim/io/network/generated/landscape.hpp"
#include "sim/io/network/osm/osm_roads.hpp"
#include "sim/io/network/read_network.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

using Kind = Basemap::Kind;

/// What an object's tags say that it is. A coastline is of the kind `sea`.
struct Meaning {
  Kind kind = Kind::park;
  float width_m = 0;
};

std::optional<Meaning> meaning_of(const Tags& tags) {
  const auto is = [&](const char* key, std::initializer_list<std::string_view> values) {
    return is_one_of(tags(key), values);
  };
  if (is("natural", {"coastline"})) return Meaning{Kind::sea};
  if (!is("tunnel", {"", "no"}) || is("location", {"underground"})) return {};
  if (!is("building", {"", "no"})) return Meaning{Kind::building};
  if (is("natural", {"water"}) || is("waterway", {"riverbank", "dock"}) ||
      is("landuse", {"reservoir", "basin"}))
    return Meaning{Kind::water};
  if (is("waterway", {"river", "canal"})) return Meaning{Kind::river, 14};
  if (is("waterway", {"stream"})) return Meaning{Kind::river, 3};
  if (is("railway", {"rail", "light_rail", "subway", "narrow_gauge"}) && is("service", {""}))
    return Meaning{Kind::railway, 2};
  if (is("leisure", {"park", "garden", "common", "golf_course"}) || is("natural", {"wood"}) ||
      is("landuse",
         {"forest", "grass", "meadow", "cemetery", "recreation_ground", "village_green"}))
    return Meaning{Kind::park};
  return {};
}

std::optional<int> rank_of_place(std::string_view place) {
  if (is_one_of(place, {"city", "town"})) return 0;
  if (is_one_of(place, {"borough", "suburb", "village"})) return 1;
  if (is_one_of(place, {"quarter", "neighbourhood", "hamlet"})) return 2;
  return {};
}

/// Gathers what lies around a network. Objects may come in any order, and the last version counts.
class OsmBasemap final : public OsmSink {
 public:
  explicit OsmBasemap(const RoadMap& map) : map_(map) {
    for (const Segment& segment : map.network.segments()) {
      for (const Point point : segment.shape) roads_.include(point);
    }
    const double margin_m = 500 + distance(roads_.low, roads_.high) / 2;
    for (const double x : {roads_.low.x - margin_m, roads_.high.x + margin_m}) {
      for (const double y : {roads_.low.y - margin_m, roads_.high.y + margin_m}) {
        const LonLat corner = map.projection->to_earth({x, y});
        near_.include({corner.longitude, corner.latitude});
      }
    }
  }

  void add_node(const OsmObject& node, Point place) override {
    if (node.is_deleted || !LonLat{place.x, place.y}.on_earth()) return;
    nodes_.push_back({node.id, place});
    const std::optional<int> rank = rank_of_place(node.tags("place"));
    if (rank && near_.holds(place) && !node.tags("name").empty())
      places_[node.id] = {std::string(node.tags("name")), to_plane(place), *rank};
  }

  void add_way(const OsmObject& way, const std::vector<Vertex>& vertices) override {
    Object& kept = ways_[way.id] = {};
    if (way.is_deleted) return;
    kept.meaning = meaning_of(way.tags);
    kept.parts.reserve(vertices.size());
    for (const Vertex& vertex : vertices) {
      kept.parts.push_back(vertex.label);
      if (LonLat{vertex.point.x, vertex.point.y}.on_earth())
        nodes_.push_back({vertex.label, vertex.point});
    }
  }

  void add_relation(const OsmObject& relation, const std::vector<OsmMember>& members) override {
    areas_.erase(relation.id);
    if (relation.is_deleted || relation.tags("type") != "multipolygon") return;
    const std::optional<Meaning> meaning = meaning_of(relation.tags);
    if (!meaning || meaning->width_m > 0 || meaning->kind == Kind::sea) return;
    Object& kept = areas_[relation.id] = {meaning};
    for (const OsmMember& member : members) {
      if (member.is_way) kept.parts.push_back(member.id);
    }
  }

  Basemap finish() {
    std::ranges::stable_sort(nodes_, {}, &Node::id);
    std::vector<Basemap::Line> coasts;
    for (const auto& [id, way] : ways_) {
      if (!way.meaning) continue;
      std::vector<Basemap::Line> pieces = pieces_of(way);
      if (way.meaning->kind == Kind::sea) {
        coasts.insert(coasts.end(), pieces.begin(), pieces.end());
      } else if (way.meaning->width_m > 0 ||
                 (!pieces.empty() && way.parts.front() == way.parts.back())) {
        add_feature(*way.meaning, std::move(pieces));
      }
    }
    for (const auto& [id, area] : areas_) {
      std::vector<Basemap::Line> pieces;
      for (const std::int64_t member : area.parts) {
        if (const auto way = ways_.find(member); way != ways_.end())
          std::ranges::move(pieces_of(way->second), std::back_inserter(pieces));
      }
      if (area.meaning) add_feature(*area.meaning, std::move(pieces));
    }
    add_sea(joined_lines(std::move(coasts), true));
    for (auto& [id, place] : places_) basemap_.places.push_back(std::move(place));
    std::ranges::stable_sort(basemap_.places, {}, &Basemap::Place::rank);
    std::ranges::stable_sort(basemap_.features, {}, &Basemap::Feature::kind);
    return std::move(basemap_);
  }

 private:
  struct Node {
    std::int64_t id = 0;
    Point place;
  };
  struct Object {
    std::optional<Meaning> meaning;
    /// The ids of its nodes, or of its ways.
    std::vector<std::int64_t> parts = {};
  };

  Point to_plane(Point place) const { return map_.projection->to_plane({place.x, place.y}); }

  /// In degrees, and broken where the extract lacks a node.
  std::vector<Basemap::Line> pieces_of(const Object& way) const {
    std::vector<Basemap::Line> pieces(1);
    for (const std::int64_t id : way.parts) {
      const auto after = std::ranges::upper_bound(nodes_, id, {}, &Node::id);
      if (after != nodes_.begin() && std::prev(after)->id == id) {
        pieces.back().push_back(std::prev(after)->place);
      } else if (!pieces.back().empty()) {
        pieces.emplace_back();
      }
    }
    std::erase_if(pieces, [](const Basemap::Line& piece) { return piece.size() < 2; });
    return pieces;
  }

  /// False if they lie far from the roads, or off the plane.
  bool project(std::span<Basemap::Line> lines) const {
    Bounds bounds;
    for (const Basemap::Line& line : lines) {
      for (const Point place : line) bounds.include(place);
    }
    if (!bounds.meets(near_)) return false;
    for (Basemap::Line& line : lines) {
      for (Point& point : line) {
        point = to_plane(point);
        if (!std::isfinite(point.x + point.y)) return false;
      }
    }
    return true;
  }

  /// Water that was closed by a guess is wrong if many roads lie in it.
  bool floods_roads(std::span<const Basemap::Line> rings) const {
    constexpr std::size_t kSample = 200;
    const Network& network = map_.network;
    std::size_t flooded = 0;
    for (std::size_t i = 0; i < kSample; ++i)
      flooded += is_inside(rings, network.midpoint(i * network.size() / kSample)) ? 1 : 0;
    return flooded > kSample / 10;
  }

  void add_feature(Meaning meaning, std::vector<Basemap::Line> lines) {
    if (!project(lines)) return;
    if (meaning.width_m == 0 && !std::ranges::all_of(lines, is_ring)) {
      lines = joined_lines(std::move(lines), false);
      const bool is_whole = std::ranges::all_of(lines, is_ring);
      lines = closed_rings(std::move(lines));
      if (lines.empty() || (!is_whole && meaning.kind == Kind::water && floods_roads(lines)))
        return;
    }
    basemap_.features.push_back({meaning.kind, std::move(lines), meaning.width_m});
  }

  void add_sea(std::vector<Basemap::Line> coasts) {
    // The sea reaches only as far as the extract tells of it.
    Bounds frame = roads_;
    for (Basemap::Line& coast : coasts) {
      for (const Point place : coast) {
        if (near_.holds(place)) frame.include(to_plane(place));
      }
      if (!project({&coast, 1})) coast.clear();
    }
    if (frame.low.x == frame.high.x || frame.low.y == frame.high.y) return;
    std::vector<Basemap::Line> rings = sea_rings(coasts, frame);
    if (!rings.empty() && !floods_roads(rings))
      basemap_.features.push_back({Kind::sea, std::move(rings)});
  }

  const RoadMap& map_;
  Bounds roads_;
  /// In degrees.
  Bounds near_;
  std::vector<Node> nodes_;
  std::map<std::int64_t, Object> ways_;
  std::map<std::int64_t, Object> areas_;
  std::map<std::int64_t, Basemap::Place> places_;
  Basemap basemap_;
};

}  // namespace

std::shared_ptr<const Basemap> read_basemap(const NetworkOptions& options, const RoadMap& map,
                                            bool bare) {
  const auto basemap = std::make_shared<Basemap>();
  const std::filesystem::path file = osm_file_of(options);
  if (!bare && options.generate) *basemap = generate_landscape(*options.generate);
  if (!bare && !file.empty() && map.projection) {
    OsmBasemap found(map);
    // Reading the roads has given the file's warnings.
    read_osm_objects(file, found, [](const std::string&) {});
    *basemap = found.finish();
  }
  if (!file.empty() || !map.osm_stretches.empty()) basemap->credit = "© OpenStreetMap contributors";
  return basemap;
}

}  // namespace roadsense
