#pragma once

#include <utility>

#include "sim/playback/frame_history.hpp"
#include "sim/playback/live_run.hpp"

namespace roadsense {

/// A playhead over a live or a finished run. A live run is simulated only just ahead of the
/// playhead, so that an experiment acts on what is being shown.
class Player {
 public:
  explicit Player(SimulationMaker make,
                  std::size_t budget_bytes = FrameHistory::kDefaultBudgetBytes);
  /// Of a finished run.
  explicit Player(FrameHistory history);

  /// Takes in what the simulation has made and moves the playhead. It never waits.
  void tick(double elapsed_s);
  /// Waits a short while for the simulation, and ticks. True once all that was asked is done.
  bool settle();

  bool playing() const { return playing_; }
  /// At the end of the run, playing starts from its first step.
  void set_playing(bool playing);
  double steps_per_s() const { return steps_per_s_; }
  void set_steps_per_s(double speed);
  /// Beyond the newest step, the simulation runs to `position`.
  void seek(double position);
  /// Pauses on the next or the previous kept step.
  void step_forward();
  void step_back();
  /// A live run starts anew, without its experiments.
  void restart();

  void follow(std::optional<AgentId> agent);
  /// Happens at the next step to be simulated. Only for a live run.
  void intervene(Event event);

  bool live() const { return run_ != nullptr; }
  bool accepts_experiments() const { return live() && !summary_; }
  /// False until the first step is there, and then there is no moment to show.
  bool ready() const { return !history_.frames().empty(); }
  Moment moment() const { return history_.moment_at(position_, agent_); }
  const FrameHistory& history() const { return history_; }
  std::size_t shown_step() const;
  std::size_t newest_step() const { return ready() ? history_.frames().back().step() : 0; }
  /// An estimate while a run that stops at a budget of observations goes on.
  std::size_t last_step() const;
  bool at_end() const { return !accepts_experiments() && position_ >= newest_step(); }
  const std::vector<Event>& experiments() const { return experiments_; }
  /// Some experiments wait for a step to end, and are not yet among `experiments`.
  bool experiments_pending() const { return pending_ > 0; }
  std::vector<std::string> take_refusals() { return std::exchange(refusals_, {}); }
  /// Of a live run that is over.
  const std::optional<RunSummary>& summary() const { return summary_; }

 private:
  void take_updates();
  void ask_for(std::size_t step);

  FrameHistory history_;
  std::unique_ptr<LiveRun> run_;
  std::vector<Event> experiments_;
  std::vector<std::string> refusals_;
  std::optional<RunSummary> summary_;
  std::optional<AgentId> agent_;

  /// In steps, with a fraction for the agents' glide.
  double position_ = 0;
  /// Where the playhead goes as soon as the simulation is there.
  std::optional<double> goal_;
  std::size_t pending_ = 0;
  std::size_t asked_step_ = 0;
  double step_seconds_ = 0;
  double steps_per_s_ = 3;
  bool playing_ = false;
  /// The playhead was last at the newest step, and has not been moved back since.
  bool at_front_ = true;
};

}  // namespace roadsense
