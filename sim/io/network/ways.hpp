#pragma once

#include "sim/io/network/network_draft.hpp"
#include "sim/io/network/road_tags.hpp"
#include "sim/io/network/traffic_signs.hpp"

// Whole roads, as OpenStreetMap and GeoJSON have them, and how they become segments.
namespace roadsense {

struct Vertex {
  /// Ways meet where they share this.
  Junctions::Id node = 0;
  /// What segment ids call the vertex.
  std::int64_t label = 0;
  Point point;
  /// Cars can only turn back here.
  bool is_barrier = false;
  TrafficSign sign = {};
};

struct Way {
  std::string id;
  Road road;
  std::vector<Vertex> vertices;
  /// It is one segment already, whatever it meets.
  bool is_segment = false;
  /// It runs over the vertices of an earlier way, which makes no junctions of them.
  bool retraces_another = false;
};

/// Whether a way that gives a single segment passes its own id on to it. OpenStreetMap's do not,
/// and their segments are listed in the draft's `osm_stretches`.
enum class WholeWayIds { kept, labelled };

/// Cuts the ways where they meet, into segments named `WAY:FROM:TO`, and links those.
void add_ways(std::vector<Way> ways, WholeWayIds ids, NetworkDraft& draft);

/// Throws an InputError, with the cause alone, if a file's roads have so many.
void check_vertex_count(std::size_t count);

/// As why_not_drivable. Driveways and car parks carry no traffic and would cut every street to
/// pieces, so service roads are taken only on request.
std::string_view why_not_wanted(const Tags& tags, const std::vector<RoadClass>& classes);

/// Counts the `maxspeed` values that gave no limit, for a single warning.
class UnreadLimits {
 public:
  void note(const Road& road);
  void report(const std::filesystem::path& file, const Warn& warn) const;

 private:
  std::size_t count_ = 0;
  std::string example_;
};

}  // namespace roadsense
