#pragma once

#include <map>
#include <optional>

#include "sim/sumo/messages.hpp"
#include "sim/sumo_host/track.hpp"

namespace roadsense::sumo {

/// The fleet's cars as SUMO's vehicles. The route of each ends with the last segment that its
/// driver chose, and the driver is asked again in time to brake and to get in lane.
class FleetCars {
 public:
  /// The edges must outlive it.
  explicit FleetCars(const Edges& edges) : edges_(edges) {}

  void steer(const Steering& steering);
  std::vector<AgentId> needing_turns() const;
  /// It also has those that stayed asked again.
  std::vector<CarReport> end_step();

  // These three tell it of SUMO's last step, and are false for a vehicle that is not the fleet's.
  bool departed(const std::string& vehicle);
  bool teleported(const std::string& vehicle);
  bool arrived(const std::string& vehicle, double step_s);
  /// Returns how many it took out of a junction that they blocked. They set out again beyond it.
  std::size_t advance(double step_s);

 private:
  struct Car {
    /// Empty once it has left the road.
    std::string vehicle;
    /// Empty until SUMO has found room for it.
    std::optional<Track> track;
    bool stays = false;
    /// At a junction, and not for a red light.
    double stood_s = 0;
    /// The edge on which it may use any lane.
    const Edge* cuts_across = nullptr;
  };

  Car* car_of(const std::string& vehicle);
  void enter(AgentId id, RoadPosition position);
  void turn(Car& car, const Edge& next, double halt_s);
  void take_off_road(Car& car);

  const Edges& edges_;
  std::map<AgentId, Car> cars_;
  std::map<std::string, AgentId> agent_of_;
  std::size_t entries_ = 0;
};

}  // namespace roadsense::sumo
