#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "sim/engine/observer.hpp"
#include "sim/playback/frame_history.hpp"
#include "sim/render/map/step_traffic.hpp"

namespace roadsense {

/// Each call starts the same run anew.
using SimulationMaker = std::function<Simulation()>;
SimulationMaker simulations_of(std::shared_ptr<const Setup> setup, Registry registry);

/// A simulation on a thread of its own. Requests go in and updates come out, both under one mutex
/// that is never held during a step, so no call here waits for the simulation.
class LiveRun final : private Observer {
 public:
  struct Updates {
    std::vector<Frame> frames;
    /// With the times at which they happen.
    std::vector<Event> experiments;
    /// Why others could not be made.
    std::vector<std::string> refusals;
    /// Once the run is over.
    std::optional<RunSummary> summary;
    /// What the latest step took.
    std::optional<double> step_seconds;
  };

  /// Makes the first simulation on the calling thread, so that a bad scenario throws here.
  explicit LiveRun(SimulationMaker make);
  ~LiveRun() override;

  std::size_t planned_steps() const { return planned_steps_; }

  /// The simulation goes on until it has made this step, and then waits.
  void run_to(std::size_t step);
  /// Frames carry this agent's own map, from the newest on; with none, the first live agent's.
  void follow(std::optional<AgentId> agent);
  void intervene(Event event);
  /// No update of the earlier run comes after this.
  void restart();

  /// All updates since the last call. Rethrows what stopped the simulation.
  Updates take_updates();
  /// Returns when there are updates, when all requests are done, or after `patience`.
  void await_updates(std::chrono::milliseconds patience);
  /// All requests are done, and all updates are taken.
  bool idle() const;

 private:
  struct Requests {
    std::size_t step = 0;
    std::optional<AgentId> agent;
    std::vector<Event> events;
    bool restart = false;
  };

  void request(const std::function<void(Requests&)>& change);
  Simulation watched_simulation();
  void on_step(const Simulation& simulation) override;
  void work();
  /// Does at most one step.
  Updates carry_out(const Requests& requests);
  bool owes_step(const Requests& requests) const;

  // The simulation's thread alone uses these, once it has started.
  SimulationMaker make_;
  std::optional<Simulation> simulation_;
  std::shared_ptr<const Snapshot> newest_;
  TrafficWatch traffic_;
  std::shared_ptr<const StepTraffic> newest_traffic_;
  std::optional<AgentId> followed_;
  const std::size_t planned_steps_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Requests requests_;
  Updates updates_;
  bool has_requests_ = true;
  bool busy_ = false;
  bool has_updates_ = false;
  bool stopping_ = false;
  std::exception_ptr failure_;

  std::thread thread_;
};

}  // namespace roadsense
