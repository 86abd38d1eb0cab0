#include <cmath>

#include "core/planning/policies/built_in.hpp"
#include "core/planning/search/walk_planner.hpp"

namespace roadsense::planning {
namespace {

/// Goes where the variance is largest.
class GreedyVariance final : public WalkPlanner {
 public:
  using WalkPlanner::WalkPlanner;

 private:
  double utility(const AgentView& agent, SegmentIndex s) override {
    const double variance = variance_left(agent, s);
    if (variance == 0) return 0;
    // A road that varies much is visited again sooner, so a reading there serves for less time.
    constexpr double kRevisitPower = 0.3;
    return planning_weight(agent, s) * agent.unrest(s) * variance /
           std::pow(agent.prior_variance(s), kRevisitPower);
  }
};

}  // namespace

void add_greedy_variance(Registry& registry) { registry.add<GreedyVariance>("greedy-variance"); }

}  // namespace roadsense::planning
