#pragma once

#include <roadsense/simulation.hpp>

#include "sim/metrics/run_summary.hpp"
#include "sim/metrics/snapshot.hpp"
#include "sim/setup/setup.hpp"

namespace roadsense {

/// Whatever follows a run: a table, a replay, a report or the window. It changes nothing.
class Observer {
 public:
  virtual ~Observer() = default;
  /// At the end of each step, once the fleet has moved. `simulation.snapshot()` is that step.
  virtual void on_step(const Simulation& simulation) = 0;
};

}  // namespace roadsense
