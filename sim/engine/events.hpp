#pragma once

#include "sim/engine/fleet.hpp"
#include "sim/radio/radio.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

/// The parts of a run that events act on.
struct Affected {
  const RoadMap& map;
  const Registry& registry;
  TrafficSource& truth;
  OpenRoads& roads;
  Fleet& fleet;
  Radio& radio;
};

/// The events that have yet to happen. Those of one step happen in the order of their adding.
class Schedule {
 public:
  Schedule(const Affected& affected, double step_s) : affected_(affected), step_s_(step_s) {}

  /// Throws InputError, and adds nothing, if one names what will not be there at its time.
  void add(std::span<const Event> events);
  bool is_due(double time_s) const;
  void happen_until(double time_s);

 private:
  void check(const Event& event, std::size_t& agents) const;
  void happen(const Event& event, double time_s);

  Affected affected_;
  double step_s_;
  std::deque<Event> pending_;
};

}  // namespace roadsense
