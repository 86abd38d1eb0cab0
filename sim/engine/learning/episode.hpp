#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/engine/learning/rewards.hpp"
#include "sim/engine/observer.hpp"

namespace roadsense {

/// One of the agents that a scenario has from the start, or that join it. The traffic's own
/// vehicles are left out, so that an agent's place in the roster is known before the run.
struct RosterEntry {
  std::string group;
  bool is_steered = true;
  bool has_own_policy = false;
};

std::vector<RosterEntry> roster_of(const Scenario& scenario);

/// How a run is played as an episode, in which some agents take actions and earn rewards.
struct EpisodeRules {
  /// Places in the roster, rising.
  std::vector<std::size_t> learners;
  std::size_t reward_segments = 12;
  /// The error takes longer than the other rewards.
  bool rewards_error = false;

  /// For each learner its id, while it is working.
  std::vector<std::optional<AgentId>> working(const Simulation& simulation) const;
  /// Takes a run that has not begun to where a learner has a move to make, or throws InputError.
  void begin(Simulation& simulation) const;
  /// Acts, and goes on to the next such point or the end. Each learner has an action, ignored
  /// unless it is working: its turn, plus kTurnActions if it holds back its broadcast.
  std::vector<Reward> step(Simulation& simulation, std::span<const std::size_t> actions) const;

 private:
  void wait_for_learners(Simulation& simulation) const;
};

}  // namespace roadsense
