#pragma once

#include "sim/engine/fleet.hpp"

namespace roadsense {

/// Turns the truth into what the agents measure, and counts it.
class Sensors {
 public:
  explicit Sensors(const Setup& setup);

  /// Has every live agent read its segments, and notes that in `step`. Returns each one's readings.
  std::vector<std::vector<Reading>> read(Fleet& fleet, const TrafficSource& traffic,
                                         Snapshot& step);

  bool budget_spent() const;
  std::size_t observations() const { return observations_; }
  std::size_t empty_readings() const { return empty_readings_; }
  const std::vector<double>& visits() const { return visits_; }

 private:
  std::vector<Reading> report_recorded(Fleet& fleet, AgentId id, Snapshot& step);

  const Setup& setup_;
  std::size_t observations_ = 0;
  std::size_t empty_readings_ = 0;
  std::vector<double> visits_;
};

}  // namespace roadsense
