#pragma once

#include <span>
#include <vector>

#include "sim/traffic/vehicles/lane_queues.hpp"

namespace roadsense::vehicles {

/// Which way drivers go. They set out by habit, some look at the present travel times on the way,
/// and all turn away from a closure. Guided drivers go by a map, and see no travel time themselves.
class RouteChoice {
 public:
  /// How often drivers look at the traffic.
  static constexpr double kReviewS = 300;

  /// Both must outlive it.
  RouteChoice(const TrafficPlan& plan, LaneQueues& queues);

  /// Gives each vehicle the route of its driver's habit, from `origins`.
  void by_habit(std::span<Vehicle> vehicles, std::span<const TripEnd> origins) const;
  void note_passage(const Vehicle& vehicle, double left_s);
  /// Sends the drivers who see long delays ahead, or have stood for minutes, a quicker way.
  void review();

  void set_map(std::span<const double> speeds_kmh);
  /// Sends guided drivers the quickest way on the map: those on the road, and those `setting_out`.
  void guide(std::span<Vehicle> setting_out);

  void set_closed(SegmentIndex segment, bool closed);
  bool is_closed(SegmentIndex segment) const { return closed_[segment]; }
  /// Takes those on the road round the closures.
  void divert_on_road();
  /// Likewise some that have yet to set out. One that cannot even start is left with no route.
  void divert(std::span<Vehicle> waiting) const;

 private:
  struct Delays {
    float sum_s = 0;
    float count = 0;
  };

  bool follows_map(const Vehicle& vehicle) const { return vehicle.is_guided && !map_s_.empty(); }
  /// By turn, as guided drivers or the others see them.
  std::vector<float> present_costs_s(bool by_map) const;
  void take_if_quicker(VehicleIndex v, const Route& route, std::span<const float> costs_s);
  void divert_on_road(bool by_map);
  void divert(std::span<Vehicle> waiting, bool by_map) const;
  bool meets_closure(std::span<const TurnIndex> turns) const;
  /// Of the rest of its trip. It ends before a closed destination.
  Router::Request request_of(const Vehicle& vehicle, SegmentIndex from) const;
  std::span<const TurnIndex> up_to_closure(std::span<const TurnIndex> turns) const;

  const TrafficPlan& plan_;
  const RoadLayout& layout_ = plan_.layout;
  LaneQueues& queues_;
  // By segment.
  std::vector<bool> closed_;
  /// Of those that left it since the last review.
  std::vector<Delays> recent_;
  /// What the last review found, beyond the wait at an empty line.
  std::vector<float> queue_s_;
  /// The time to drive it, by the map. Empty until there is one.
  std::vector<float> map_s_;
  std::size_t closures_ = 0;
};

}  // namespace roadsense::vehicles
