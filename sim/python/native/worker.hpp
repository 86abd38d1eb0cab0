#pragma once

#include <tbb/task_arena.h>

#include <optional>

#include "sim/app/use_case.hpp"
#include "sim/python/native/bindings.hpp"
#include "sim/setup/setup.hpp"

namespace roadsense::python {

/// What the simulations of one family have in common: the user's code, and all that was read and
/// learned for them.
struct SharedSetups {
  explicit SharedSetups(nb::list entries)
      : plugins(std::move(entries), Plugins::Fault::ends_call) {}

  Scenario load(const nb::bytes& scenario, const std::vector<nb::bytes>& set) const {
    ScenarioRequest request{scenario.c_str()};
    for (const nb::bytes& pair : set) request.set.emplace_back(pair.c_str());
    return request.load(plugins.registry());
  }

  Plugins plugins;
  SetupCache cache;
};

/// Runs the jobs of one object without the GIL, one at a time.
class Worker {
 public:
  /// No `threads` is one a processor.
  Worker(std::shared_ptr<SharedSetups> setups, std::optional<int> threads)
      : setups_(std::move(setups)),
        threads_(threads),
        arena_(threads.value_or(+tbb::task_arena::automatic)) {}

  const std::shared_ptr<SharedSetups>& setups() const { return setups_; }
  std::optional<int> threads() const { return threads_; }

  /// While the GIL is released, neither another thread nor a policy may reach the object.
  void require_idle() const {
    if (busy_) throw std::runtime_error("the simulation is in the middle of a step");
  }

  void run(const std::function<void()>& job) {
    require_idle();
    busy_ = true;
    try {
      setups_->plugins.call_engine([&] { arena_.execute(job); });
    } catch (...) {
      busy_ = false;
      throw;
    }
    busy_ = false;
  }

 private:
  std::shared_ptr<SharedSetups> setups_;
  std::optional<int> threads_;
  tbb::task_arena arena_;
  bool busy_ = false;
};

/// A scenario that is ready to run, any number of times.
struct Prepared {
  std::shared_ptr<SharedSetups> setups;
  std::shared_ptr<const Setup> setup;
};

}  // namespace roadsense::python
