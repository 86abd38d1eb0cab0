#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <span>
#include <tuple>
#include <vector>

#include "sim/traffic/vehicles/traffic_plan.hpp"

namespace roadsense::vehicles {

using VehicleIndex = std::uint32_t;

struct Vehicle {
  /// Counts the trips of a run, in the order of their departures.
  std::uint64_t trip = 0;
  Route route;
  /// How many turns of its route it has made.
  std::uint32_t turns_made = 0;
  SegmentIndex segment = kNone;
  TripEnd destination = 0;
  double departure_s = 0;
  /// Its driver's time over the usual driver's.
  float pace = 1;
  /// A number from 0 to 1 that is its own, for sorting drivers into kinds.
  float lot = 0;
  bool is_guided = false;
  /// It gives up at the end of its route, since closures leave it no way on.
  bool is_cut_off = false;

  // Of its present segment.
  /// kNone while it waits to set out, and when its trip is over.
  std::uint32_t lane = kNone;
  VehicleIndex behind = kNone;
  double entered_s = 0;
  /// When it would reach the line with nothing in its way.
  double ready_s = 0;
  float line_speed = 0;

  TurnIndex turn_after_next() const {
    return turns_made + 1 < route.turns.size() ? route.turns[turns_made + 1] : kNone;
  }
  TurnIndex next_turn() const {
    return turns_made < route.turns.size() ? route.turns[turns_made] : kNone;
  }
};

/// Single vehicles in queues, a queue to a lane, moved from event to event by Newell's simplified
/// kinematic-wave theory. A vehicle leaves a segment when it has had the time to drive it, a
/// headway after the one ahead, with right of way, and if the next segment has room.
class LaneQueues {
 public:
  /// A vehicle that waits this long at the head of a lane, for room ahead, is taken off the road.
  static constexpr double kPatienceS = 300;

  struct Listener {
    /// As it leaves its segment, which it still names.
    std::function<void(VehicleIndex, double time_s)> passed;
    std::function<void(VehicleIndex, double time_s, bool arrived)> ended;
  };

  /// The plan must outlive it.
  LaneQueues(const TrafficPlan& plan, double start_s, Listener listener);

  double now_s() const { return now_s_; }
  /// It departs now, or as soon as its first segment has room.
  VehicleIndex add(Vehicle vehicle);
  void run_until(double time_s);

  /// Replaces the rest of a vehicle's route, from its present segment.
  void redirect(VehicleIndex vehicle, std::span<const TurnIndex> turns, bool is_cut_off);
  /// Leaves the segment this share of its capacity, and slows its traffic past the scene.
  void set_capacity_share(SegmentIndex segment, double share);

  const Vehicle& operator[](VehicleIndex vehicle) const { return vehicles_[vehicle]; }
  /// Some are unused, and have no segment.
  std::span<const Vehicle> vehicles() const { return vehicles_; }
  /// Calls `visit(vehicle, metres driven on the segment)` for those on it, from each lane's head.
  template <typename Visit>
  void for_each_on(SegmentIndex segment, const Visit& visit) const;
  /// The time for a vehicle that enters now, with nothing in its way.
  double crossing_s(SegmentIndex segment, double entry, double exit, double pace) const;
  bool is_blocked(SegmentIndex segment) const { return capacity_shares_[segment] == 0; }

 private:
  /// Each segment also has one in which vehicles wait to set out.
  struct Lane {
    SegmentIndex segment = 0;
    VehicleIndex head = kNone;
    VehicleIndex tail = kNone;
    /// In all. Their difference is on it.
    std::uint32_t entries = 0;
    std::uint32_t exits = 0;
    /// In `freed_s_`.
    std::size_t first_place = 0;
    double last_entry_s = -HUGE_VAL;
    double last_exit_s = -HUGE_VAL;
    /// When its head tries next.
    double due_s = HUGE_VAL;
    float last_speed = 0;
  };
  struct Event {
    double time_s = 0;
    /// At one time, whoever has waited longest goes first.
    double since_s = 0;
    std::uint32_t lane = 0;

    bool operator>(const Event& other) const {
      return std::tie(time_s, since_s, lane) > std::tie(other.time_s, other.since_s, other.lane);
    }
  };
  struct Room {
    std::uint32_t lane = kNone;
    double from_s = HUGE_VAL;
  };

  bool is_waiting_room(std::uint32_t lane) const { return lane >= layout_.lanes; }
  /// When the lane's head is first in line and free to go.
  double at_line_s(const Lane& lane) const;
  void schedule(std::uint32_t lane, double time_s);
  void try_to_move(std::uint32_t lane);
  double right_of_way_s(TurnIndex turn, double since_s) const;
  Room room_on(SegmentIndex segment, TurnIndex onward) const;
  /// The lane that this one's head waits to enter, if that is full; else kNone.
  std::uint32_t full_lane_ahead(std::uint32_t lane) const;
  /// If full lanes wait for one another in a ring through this one, moves all their heads on.
  bool turn_ring(std::uint32_t first);
  VehicleIndex take_head(std::uint32_t lane);
  void append(std::uint32_t lane, VehicleIndex vehicle);
  /// At the end of its segment, so that it can brake for every turn ahead.
  double exit_speed(const Vehicle& vehicle) const;
  void enter(std::uint32_t lane, VehicleIndex vehicle, double speed, double junction_m);
  void end_trip(VehicleIndex vehicle, bool arrived);

  const TrafficPlan& plan_;
  const RoadLayout& layout_ = plan_.layout;
  Listener listener_;
  double now_s_;
  std::vector<Vehicle> vehicles_;
  std::vector<VehicleIndex> unused_;
  std::vector<Lane> lanes_;
  /// For each lane a ring, with the times at which its last exits make room at its start.
  std::vector<double> freed_s_;
  /// By turn.
  std::vector<double> last_taken_s_;
  // By segment.
  std::vector<float> capacity_shares_;
  /// The lanes whose heads wait for room on it.
  std::vector<std::vector<std::uint32_t>> waiting_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
};

template <typename Visit>
void LaneQueues::for_each_on(SegmentIndex segment, const Visit& visit) const {
  const Road& road = layout_.roads[segment];
  for (std::uint32_t lane = road.first_lane; lane < road.first_lane + road.lanes; ++lane) {
    double room = 1;
    for (VehicleIndex v = lanes_[lane].head; v != kNone; v = vehicles_[v].behind) {
      const Vehicle& vehicle = vehicles_[v];
      const double free = (now_s_ - vehicle.entered_s) / (vehicle.ready_s - vehicle.entered_s);
      visit(vehicle, road.length_m * std::clamp(free, 0.0, std::max(room, 0.0)));
      room -= 1.0 / road.places;
    }
  }
}

}  // namespace roadsense::vehicles
