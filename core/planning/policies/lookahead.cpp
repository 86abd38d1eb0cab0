#include <cmath>
#include <roadsense/lookahead.hpp>
#include <stdexcept>
#include <string>

#include "core/planning/search/walk_planner.hpp"

namespace roadsense {
namespace {

class PlannerOfGains final : public planning::WalkPlanner {
 public:
  PlannerOfGains(const Settings& settings, LookaheadPolicy& policy)
      : WalkPlanner(settings), policy_(policy) {}

 private:
  // A gain may not need the belief at all.
  void prepare(const AgentView& /*agent*/, std::span<const SegmentIndex> /*segments*/) override {}

  double utility(const AgentView& agent, SegmentIndex s) override {
    const double gain = policy_.gain(agent, s);
    if (gain >= 0 && std::isfinite(static_cast<float>(gain))) return gain;
    throw std::logic_error("a policy's gain on '" + agent.network().segment(s).id + "' is " +
                           std::to_string(gain) + ", and must be finite and at least 0");
  }

  LookaheadPolicy& policy_;
};

}  // namespace

std::vector<Parameter> LookaheadPolicy::parameters() { return planning::WalkPlanner::parameters(); }

LookaheadPolicy::LookaheadPolicy(const Settings& settings)
    : planner_(std::make_unique<PlannerOfGains>(settings, *this)) {}

void LookaheadPolicy::propose(const AgentView& agent, Outbox& outbox) {
  planner_->propose(agent, outbox);
}

Walk LookaheadPolicy::plan(const AgentView& agent, const Inbox& inbox, Random& random) {
  return planner_->plan(agent, inbox, random);
}

}  // namespace roadsense
