#pragma once

#include <deque>
#include <map>
#include <string>

#include "sim/engine/car.hpp"
#include "sim/engine/stations.hpp"
#include "sim/setup/setup.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

/// The agents of a run: who they are, where they start, and which policy each follows.
class Fleet {
 public:
  Fleet(const Setup& setup, const Registry& registry, const OpenRoads& roads,
        TrafficSource& traffic);

  std::size_t size() const { return cars_.size(); }
  Car& operator[](AgentId id) { return cars_[id]; }
  const Car& operator[](AgentId id) const { return cars_[id]; }
  std::vector<AgentId> live() const;
  /// A car's or a station's.
  Agent& agent(AgentId id) { return is_station(id) ? stations_[id] : cars_[id].agent; }
  Stations& stations() { return stations_; }
  const Stations& stations() const { return stations_; }
  /// The trails and walks that have reached every agent, kept once for those there from the start.
  PeerTable& heard_by_all() { return heard_by_all_; }
  FleetFusion& fusion() const { return *fusion_; }
  TraceReplay& replay() { return replay_; }
  const TraceReplay& replay() const { return replay_; }
  Point place_of(AgentId id) const;

  /// Moves every replayed vehicle over its records of that time.
  void follow_traces(double from_s, double until_s);
  /// Likewise for the traffic's own vehicles that carry a sensor. Each trip gets the next free id.
  void carry(const std::vector<EquippedDrive>& drives);
  /// Those that are under way, for the traffic to move through the step.
  std::vector<TrafficSource::Driver> bus_drivers();
  /// Puts those on the road that are due at the end of the step.
  void send_out_buses(double until_s);
  /// Such a vehicle is live only on a trip: before and after, it neither sends nor counts.
  void start_and_end_trips();

  /// The group that an agent would join. Throws if there is none.
  std::size_t group_of(const event::Join& join, const Origin& origin) const;
  void join(const event::Join& join, const Origin& origin);
  void fail(AgentId id);
  /// For every group that follows the scenario's policy.
  void switch_policy(const PolicyChoice& choice);

 private:
  Car& add(std::size_t group, SegmentIndex start);
  void add_traces(std::size_t group);
  void add_buses(std::size_t group);
  void give_policy(Car& car);
  void form_teams();
  SegmentIndex draw_start();
  /// The segment that is named, or else the group's depot, or else one drawn at random.
  SegmentIndex start_of(std::size_t group, const SegmentName* named);
  void check_start(std::size_t group, const SegmentName& start) const;

  const Setup& setup_;
  const Registry& registry_;
  const OpenRoads& roads_;
  TrafficSource& traffic_;
  PolicyChoice policy_;
  Random starts_;
  TraceReplay replay_{setup_};
  /// Segments on which no agent has started yet.
  std::vector<SegmentIndex> vacant_;
  std::unique_ptr<FleetFusion> fusion_;
  /// For each group; null where it has no budget.
  std::vector<std::shared_ptr<const TripRules>> trip_rules_;
  /// By the name of the policy: those that were sent out together at the start.
  std::map<std::string, std::vector<AgentView::Teammate>> teams_;
  PeerTable heard_by_all_;
  AgentSetting newcomer_;
  Stations stations_;
  std::deque<Car> cars_;
  /// The groups that are shares of the traffic, and the agent of each such trip under way.
  std::vector<std::size_t> carried_groups_;
  std::map<std::uint64_t, AgentId> carried_;
  /// Where each of the first agents began.
  std::vector<SegmentIndex> first_starts_;
};

}  // namespace roadsense
