#pragma once

#include <span>
#include <vector>

#include "sim/sumo_host/track.hpp"

namespace roadsense::sumo {

/// Sends SUMO's vehicles round closures, and guided ones by their map, with SUMO's own router. The
/// present times are its edges' travel times, and the map's are their efforts.
class Rerouting {
 public:
  /// The edges must outlive it.
  explicit Rerouting(const Edges& edges) : edges_(edges), closed_(edges.segments()) {}

  void set_closed(SegmentIndex segment, bool closed);
  void set_present(std::span<const double> speeds_kmh) const;
  void set_map(std::vector<double> speeds_kmh);
  bool has_closures() const { return closures_ > 0; }
  bool has_map() const { return !map_kmh_.empty(); }
  bool is_closed(const Edge& edge) const { return edge.is_segment() && closed_[edge.segment]; }

  /// If its route meets a closure. With no way round, the route ends there, and the result is the
  /// time that the rest would have taken on empty roads; otherwise it is 0.
  double divert(Track& track, bool by_map);
  /// Onto the map's quickest way, if that saves so much.
  void guide(Track& track, double least_saving_s);

 private:
  double cost_s(const Edge& edge, std::span<const double> speeds_kmh) const;
  double map_cost_s(std::span<const Edge* const> route) const;
  /// Its place in `track.ahead()`, or the size of that.
  std::size_t first_closure(const Track& track) const;
  void route_by_map(const Track& track);

  const Edges& edges_;
  std::vector<bool> closed_;
  std::size_t closures_ = 0;
  std::vector<double> map_kmh_;
  bool sumo_knows_map_ = false;
  bool has_efforts_ = false;
};

}  // namespace roadsense::sumo
