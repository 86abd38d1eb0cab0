#pragma once

#include <vector>

#include "sim/engine/fleet.hpp"
#include "sim/metrics/run_summary.hpp"

namespace roadsense {

/// Keeps what each group of the fleet has read, and works out what it costs.
class GroupLog {
 public:
  /// The set-up must outlive it.
  explicit GroupLog(const Setup& setup);

  void add(std::span<const Observation> observations, const Fleet& fleet);
  /// Appends `distance_km` and `cost`, and fills in the groups and the agents' distances.
  void add_to(RunSummary& summary, const Fleet& fleet) const;

 private:
  const Setup& setup_;
  // By group.
  std::vector<double> readings_;
  std::vector<std::vector<bool>> has_read_;
};

}  // namespace roadsense
