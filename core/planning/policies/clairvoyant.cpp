#include <cmath>
#include <memory>

#include "core/planning/policies/built_in.hpp"
#include "core/planning/search/walk_planner.hpp"

namespace roadsense::planning {
namespace {

/// A yardstick that is shown the true speeds, and goes where its own map is most wrong.
class Clairvoyant final : public WalkPlanner {
 public:
  using WalkPlanner::WalkPlanner;

 private:
  double utility(const AgentView& agent, SegmentIndex s) override {
    const double error = agent.true_speed(s) - agent.mean(s);
    if (std::isnan(error)) return 0;
    // Of an error, a reading mends only the part that lasts.
    const double variance = variance_left(agent, s);
    const double mended = variance > 0 ? variance / (variance + agent.noise_variance(s)) : 0;
    return planning_weight(agent, s) * mended * error * error;
  }
};

}  // namespace

void add_clairvoyant(Registry& registry) {
  registry.add({.name = "clairvoyant",
                .parameters = Clairvoyant::parameters(),
                .make = [](const Settings& s) { return std::make_unique<Clairvoyant>(s); },
                .sees_truth = true});
}

}  // namespace roadsense::planning
