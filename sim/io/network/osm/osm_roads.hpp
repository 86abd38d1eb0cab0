#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "sim/io/network/osm/turn_restrictions.hpp"
#include "sim/io/network/ways.hpp"

namespace roadsense {

/// What nodes, ways and relations have in common.
struct OsmObject {
  std::int64_t id = 0;
  std::int64_t version = 0;
  bool is_deleted = false;
  Tags tags;
};

struct OsmMember {
  bool is_way = false;
  std::int64_t id = 0;
  std::string role;
};

/// Takes the objects of an OpenStreetMap file as they are read.
class OsmSink {
 public:
  virtual ~OsmSink() = default;

  /// x is the longitude, and NaN where there is none.
  virtual void add_node(const OsmObject& node, Point place) = 0;
  /// A vertex has a point where the way itself gives one, and else NaN.
  virtual void add_way(const OsmObject& way, const std::vector<Vertex>& vertices) = 0;
  virtual void add_relation(const OsmObject& relation, const std::vector<OsmMember>& members) = 0;
};

/// Gathers the roads of an OpenStreetMap file, whose objects may come in any order. Of several
/// versions of one, the newest counts. Faults carry the cause alone.
class OsmRoads final : public OsmSink {
 public:
  explicit OsmRoads(const NetworkOptions& options) : options_(options) {}

  void add_node(const OsmObject& node, Point place) override;
  void add_way(const OsmObject& way, const std::vector<Vertex>& vertices) override;
  void add_relation(const OsmObject& relation, const std::vector<OsmMember>& members) override;

  NetworkDraft finish(const Warn& warn);

  /// Throws if one object has so many nodes or members.
  static void check_parts(std::size_t count);

 private:
  /// In ten-millionths of a degree, as the format has them.
  struct Node {
    std::int64_t id;
    std::int32_t x;
    std::int32_t y;
  };
  struct FoundWay {
    std::int64_t version = 0;
    Way way;
    /// Whether buses may go where cars may not, as the way is drawn and against that.
    bool is_bus_way = false;
    bool is_bus_way_back = false;
    std::string_view reason_left_out;
  };
  struct FoundRestriction {
    std::int64_t version = 0;
    std::optional<TurnRestriction> restriction;
    std::string_view reason_left_out;
  };

  bool is_far_outside(Point place) const;
  bool locate(Vertex& vertex) const;
  void add_bus_way(const FoundWay& found);
  void add_runs(const Way& way, std::vector<Way>& runs);

  const NetworkOptions& options_;
  std::vector<Node> nodes_;
  std::int64_t last_node_version_ = 0;
  std::unordered_set<std::int64_t> barriers_;
  std::unordered_map<std::int64_t, TrafficSign> signs_;
  std::vector<FoundWay> ways_;
  std::unordered_map<std::int64_t, std::size_t> place_of_way_;
  std::size_t vertices_ = 0;
  std::map<std::int64_t, FoundRestriction> restrictions_;
  NetworkDraft draft_;
};

/// Of either format.
void read_osm_objects(const std::filesystem::path& file, OsmSink& sink, const Warn& warn);
void read_osm_xml(const std::filesystem::path& file, OsmSink& sink, const Warn& warn);
void read_osm_pbf(const std::filesystem::path& file, OsmSink& sink);

}  // namespace roadsense
