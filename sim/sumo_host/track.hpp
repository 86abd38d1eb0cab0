#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/sumo_host/edges.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense::sumo {

/// What SUMO's own vehicles have driven.
struct Counts {
  TrafficTotals all;
  /// Of the passages over a whole segment.
  TrafficTotals passed;
};

/// Follows one vehicle by its odometer, which takes one call of libsumo in most steps. As in SUMO's
/// edgeData, it is on an edge from when its front enters until its back has left.
class Track {
 public:
  /// The vehicle has just set out. `counts` is null for one of the fleet's. Both must outlive it.
  Track(std::string id, const Edges& edges, Counts* counts);

  /// After each of SUMO's steps.
  void advance(double step_s);
  /// In place of that, in the step in which it has left the simulation.
  void arrive(double step_s);
  /// It is being teleported, and has no speed until it drives again.
  void lose();
  /// Whether its route has been replaced since the last look.
  bool look_at_route();

  const std::string& id() const { return id_; }
  bool is_lost() const { return is_lost_; }
  /// Rises with each teleport and each new route.
  std::size_t changes() const { return changes_; }
  /// The edge that its front was last on, and all that follow.
  std::span<const Edge* const> ahead() const { return std::span(route_).subspan(index_); }
  /// To the end of the first of those; below 0 within the junction beyond.
  double left_m() const { return edge_end_m_ - odometer_m_; }
  double speed() const { return speed_; }
  /// On the last segment that it was on, if any.
  std::optional<RoadPosition> position() const;

  /// From now on it keeps its passages.
  void add_sensor() { has_sensor_ = true; }
  bool has_sensor() const { return has_sensor_; }
  std::vector<TimedPassage> take_passages();

 private:
  /// A segment that some part of it is on, by the odometer.
  struct Stretch {
    SegmentIndex segment = 0;
    double from_m = 0;
    double to_m = 0;
    double seconds = 0;
    /// Of those, the ones at a scheduled stop.
    double halt_s = 0;
    bool is_whole = true;
  };

  void find(bool sets_out);
  void enter_new_edges(double now_m);
  /// To change lanes is to leave the edges behind at once.
  void look_at_lane(double now_m);
  void enter(std::size_t index, double from_m);
  void cover(double now_m, double step_s);
  void pass(const Stretch& stretch, double metres);

  std::string id_;
  double odometer_m_ = 0;
  double edge_end_m_ = 0;
  double speed_ = 0;
  std::vector<Stretch> stretches_;
  Counts* counts_;
  bool is_lost_ = false;
  bool has_sensor_ = false;

  const Edges& edges_;
  double length_m_;
  /// Only while it creeps over the end of an edge.
  std::string lane_;
  std::string route_id_;
  Route route_;
  std::size_t index_ = 0;
  std::size_t changes_ = 0;
  SegmentIndex last_segment_ = Edge::kNoSegment;
  std::vector<TimedPassage> passages_;
};

}  // namespace roadsense::sumo
