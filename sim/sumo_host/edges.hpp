#pragma once

#include <roadsense/network.hpp>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace roadsense::sumo {

/// One of SUMO's edges. Those within junctions are none.
struct Edge {
  static constexpr SegmentIndex kNoSegment = ~SegmentIndex{0};

  std::string id;
  /// It may be closed to cars, or cut from the run's network.
  SegmentIndex segment = kNoSegment;
  double length_m = 0;
  /// By lane, in m/s, as they were loaded.
  std::vector<double> limits;

  bool is_segment() const { return segment != kNoSegment; }
  std::string lane(std::size_t index) const { return id + '_' + std::to_string(index); }
  double top_speed() const;
};

using Route = std::vector<const Edge*>;

/// The edges of the loaded simulation.
class Edges {
 public:
  /// Throws if SUMO lacks one of the segments.
  explicit Edges(std::span<const std::string> segment_ids);

  std::size_t segments() const { return by_segment_.size(); }
  const Edge& operator[](SegmentIndex s) const { return *by_segment_[s]; }
  Route route_of(const std::string& vehicle) const;

 private:
  std::unordered_map<std::string, Edge> by_id_;
  std::vector<const Edge*> by_segment_;
};

std::vector<std::string> ids_of(std::span<const Edge* const> route);
/// Without the mark that SUMO gives a vehicle's own copy of its type.
std::string type_of(const std::string& vehicle);

}  // namespace roadsense::sumo
