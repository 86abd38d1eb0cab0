#include <cmath>

#include "core/planning/policies/built_in.hpp"
#include "core/planning/search/walk_planner.hpp"

namespace roadsense::planning {
namespace {

/// Goes where it is most uncertain whether a segment is congested: the gain is the chance that the
/// speed lies on the other side of the threshold, times its standard deviation.
class Hotspot final : public WalkPlanner {
 public:
  using WalkPlanner::WalkPlanner;

 private:
  double utility(const AgentView& agent, SegmentIndex s) override {
    // A jam is likelier than a Gaussian's tail says, so no segment is ever certain.
    constexpr double kLeastUncertainty = 0.01;
    const double variance = std::sqrt(agent.unrest(s)) * variance_left(agent, s);
    const double margin = std::abs(agent.mean(s) - agent.congested_below(s));
    const double uncertainty = variance > 0 ? std::erfc(margin / std::sqrt(2 * variance)) / 2 : 0;
    return planning_weight(agent, s) * (uncertainty + kLeastUncertainty) * std::sqrt(variance);
  }
};

}  // namespace

void add_hotspot(Registry& registry) { registry.add<Hotspot>("hotspot"); }

}  // namespace roadsense::planning
