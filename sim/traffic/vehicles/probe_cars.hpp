#pragma once

#include <optional>
#include <vector>

#include "sim/traffic/vehicles/passage_log.hpp"

namespace roadsense::vehicles {

/// The fleet's own cars. Each waits for the vehicle that entered its segment before it, and for
/// green, but takes no room. So the traffic is the same whatever the fleet does.
class ProbeCars {
 public:
  /// All must outlive it.
  ProbeCars(const TrafficPlan& plan, const LaneQueues& queues, const PassageLog& log)
      : plan_(plan), queues_(queues), log_(log) {}

  // For the step from `from_s` that the queues have just run through.
  bool reaches_junction(AgentId id, RoadPosition position, double from_s) const;
  Drive drive(AgentId id, RoadPosition position, double from_s, const TrafficSource::Turn& turn);

 private:
  struct Car {
    SegmentIndex segment = kNone;
    double entered_s = 0;
    double entry_speed = 0;
    /// When the vehicle ahead of it entered. It is looked up once, in the step of its own entry.
    std::optional<double> leader_s = {};
    /// It has driven this segment from its start, and not stayed at its end.
    bool is_timed = false;
    /// When it may cross the line, once that is known.
    double clear_s = HUGE_VAL;
  };

  Car car_at(AgentId id, RoadPosition position, double from_s) const;
  /// With nothing in its way, if it leaves by `turn`.
  double ready_s(const Car& car, TurnIndex turn) const;
  /// Fills in what this step tells of when it may leave.
  void look_ahead(Car& car) const;

  const TrafficPlan& plan_;
  const LaneQueues& queues_;
  const PassageLog& log_;
  /// By id.
  std::vector<Car> cars_;
};

}  // namespace roadsense::vehicles
