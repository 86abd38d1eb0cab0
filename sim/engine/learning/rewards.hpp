#pragma once

#include <cstddef>
#include <roadsense/policy.hpp>
#include <span>
#include <vector>

namespace roadsense {

/// What one agent earned in one step: sums in (km/h)^2, by the task's weights.
struct Reward {
  /// The variance that its readings removed beyond what all others' of that step did.
  double variance = 0;
  /// Its part, by that measure, of the squared error that left its own map.
  double error = 0;
  /// The variance that all learners' readings removed together. It is the same for each.
  double team = 0;
};

/// A reading of the step that is rewarded.
struct CreditedReading {
  SegmentIndex segment = 0;
  double noise_variance = 0;
  AgentId agent = 0;
  bool by_learner = false;
};

/// What an agent believed of the roads around its walk before it drove there.
///
/// What a reading removes is worked out from those variances and the prior's correlations. That
/// needs no second map, suits any fusion, and leaves out what ageing and learning did meanwhile.
class EarlierBelief {
 public:
  /// Of all that it may read on the walk, and the nearest others until they are `count`.
  EarlierBelief(const AgentView& agent, const Walk& walk, std::size_t count);

  /// Its `team` is only this agent's term of the sum. With no `truth` the error is left out.
  Reward reward(const AgentView& now, std::span<const CreditedReading> readings,
                std::span<const double> truth) const;

 private:
  /// By segment.
  struct Removed {
    std::vector<double> by_all;
    std::vector<double> by_agent;
  };

  /// Conditions on the others' readings first, and then on the agent's.
  Removed removed_by(const AgentView& now, std::vector<CreditedReading> readings) const;

  std::vector<SegmentIndex> segments_;
  std::vector<double> means_;
  std::vector<double> variances_;
};

}  // namespace roadsense
