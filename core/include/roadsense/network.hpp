#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace roadsense {

/// A segment's place in its network, from 0. `Segment::id` is the source's own name for it.
using SegmentIndex = std::uint32_t;

/// Metres east and north.
struct Point {
  double x = 0;
  double y = 0;
};

double distance(Point a, Point b);

enum class RoadClass : std::uint8_t {
  motorway,
  trunk,
  primary,
  secondary,
  tertiary,
  residential,
  service,
  unknown
};

/// What governs the junction at a segment's end, for the traffic on that segment.
enum class Control : std::uint8_t {
  unknown,
  /// It need not stop.
  priority,
  /// No road there has priority over the others.
  equal,
  give_way,
  stop,
  signal
};

/// One direction of a road between two junctions.
struct Segment {
  std::string id;
  std::string name;
  /// In driving order. One point where only a position is known, as for a detector.
  std::vector<Point> shape;
  double length_m = 0;
  /// Empty where neither the source nor the road's class gives one.
  std::optional<double> speed_limit_kmh;
  int lanes = 1;
  RoadClass road_class = RoadClass::unknown;
  /// As the source has it.
  Control control = Control::unknown;
  /// Vehicles an hour on all its lanes, where the source gives that.
  std::optional<double> capacity_vph = {};
};

/// A legal move from the end of one segment onto another.
struct Link {
  SegmentIndex from = 0;
  SegmentIndex to = 0;
  /// From middle to middle. Left at 0, it becomes half the sum of the two lengths.
  double length_m = 0;
};

/// An immutable directed graph whose vertices are road segments.
class Network {
 public:
  /// Drops repeated links. Throws InputError on no segments, a repeated id or an empty shape.
  Network(std::vector<Segment> segments, std::vector<Link> links);

  std::size_t size() const { return segments_.size(); }
  const Segment& segment(SegmentIndex s) const { return segments_[s]; }
  std::span<const Segment> segments() const { return segments_; }
  /// Sorted by `from`, then `to`.
  std::span<const Link> links() const { return links_; }
  std::span<const SegmentIndex> successors(SegmentIndex s) const { return successors_[s]; }
  std::span<const SegmentIndex> predecessors(SegmentIndex s) const { return predecessors_[s]; }
  std::optional<SegmentIndex> find(const std::string& id) const;

  /// The point at a share, from 0 to 1, of the way along the segment's shape.
  Point point_along(SegmentIndex s, double share) const;
  Point midpoint(SegmentIndex s) const { return midpoints_[s]; }
  /// Degrees clockwise from north. A one-point segment heads towards its successors.
  double heading(SegmentIndex s) const;

 private:
  std::vector<Segment> segments_;
  std::vector<Link> links_;
  std::vector<std::vector<SegmentIndex>> successors_;
  std::vector<std::vector<SegmentIndex>> predecessors_;
  std::vector<Point> midpoints_;
  std::unordered_map<std::string, SegmentIndex> index_of_;
};

}  // namespace roadsense
