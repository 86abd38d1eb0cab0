#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "sim/io/network/read_network.hpp"

namespace roadsense {

/// A network as a reader found it, before it is cut down and checked.
struct NetworkDraft {
  /// A length of 0 is taken from the shape.
  std::vector<Segment> segments;
  std::vector<Link> links;
  /// Links back to the junction before. Those along the same road are made only where a segment
  /// would be cut off without them.
  std::vector<Link> u_turns;
  std::shared_ptr<const Projection> projection;
  /// By reason, as a plural noun: `areas`, `edges closed to cars`.
  std::map<std::string, std::size_t, std::less<>> left_out;
  std::vector<std::string> left_out_ids;
  std::vector<OsmStretch> osm_stretches;
  std::vector<std::pair<std::string, std::string>> copies;
  std::vector<std::vector<Point>> bus_ways;
  std::vector<Zone> zones;
  std::vector<StatedTurn> turns;

  /// Both throw an InputError, with the cause alone, past the limits.
  SegmentIndex add(Segment segment);
  void add(Link link);
  void leave_out(std::string_view reason, std::string id = "");

  /// Turns shapes in degrees, with x the longitude, into metres around their middle.
  void project_from_degrees();
  /// The same for shapes in a coordinate system that PROJ knows.
  void project_from(const std::string& crs);
  void scale_shapes(double factor);
  bool shapes_could_be_degrees() const;
};

/// Links every segment that ends at a junction to every one that starts there.
class Junctions {
 public:
  using Id = std::int64_t;

  /// For sources that name their junctions by text.
  Id id_of(const std::string& name);
  void add(SegmentIndex segment, Id from, Id to);
  /// Where a source lists a junction's turns, only those are links.
  void list_turns_of(Id junction) { listed_[junction]; }
  void allow_turn(Id junction, SegmentIndex from, SegmentIndex to) {
    listed_[junction].emplace(from, to);
  }
  /// Trips from that zone may start at the junction, or trips to it end there.
  void add_zone_exit(const std::string& zone, Id junction) { zones_[zone].exits.insert(junction); }
  void add_zone_entry(const std::string& zone, Id junction) {
    zones_[zone].entries.insert(junction);
  }
  void link(NetworkDraft& draft) const;

 private:
  struct Ends {
    SegmentIndex segment;
    Id from;
    Id to;
  };
  struct ZoneJunctions {
    std::set<Id> exits;
    std::set<Id> entries;
  };

  void list_zones(NetworkDraft& draft) const;

  std::unordered_map<std::string, Id> ids_;
  std::vector<Ends> ends_;
  std::map<Id, std::set<std::pair<SegmentIndex, SegmentIndex>>> listed_;
  std::map<std::string, ZoneJunctions> zones_;
};

/// Applies the bounding box and the classes of `options`. Faults carry the cause alone.
RoadMap finish_network(NetworkDraft draft, const NetworkOptions& options);

}  // namespace roadsense
