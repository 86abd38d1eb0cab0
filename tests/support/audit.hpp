#pragma once

#include <roadsense/policy.hpp>
#include <roadsense/registry.hpp>

namespace roadsense::test {

/// What the whole fleet chose in one round of planning.
struct JointChoice {
  std::vector<SegmentIndex> starts;
  /// Each agent's walk, one after another.
  Walk walks;
  /// The processor time of choosing.
  double seconds = 0;
};

using Audit = std::function<void(const AgentView&, const JointChoice&)>;

/// Adds the policy `audited`: max-entropy, which shows each round's choice to `audit`. The agents
/// must hop, and all believe the same.
Registry with_audited_max_entropy(Settings settings, std::size_t agents, const Audit& audit);

/// Of the covariance of readings on `segments`, by Gaussian elimination, which the policy's own
/// search does not use.
double log_determinant(const AgentView& agent, const Walk& segments);

}  // namespace roadsense::test
