#include <algorithm>
#include <cmath>

#include "core/planning/policies/built_in.hpp"
#include "core/planning/search/walk_planner.hpp"

namespace roadsense::planning {
namespace {

/// Goes where the fleet was longest ago, with the default's search and nothing of the posterior.
class Stalest final : public WalkPlanner {
 public:
  static std::vector<Parameter> parameters() {
    std::vector<Parameter> all = WalkPlanner::parameters();
    all.push_back({"weighted", "go by age times prior variance", Parameter::Kind::flag, 0, 0, 1});
    return all;
  }

  explicit Stalest(const Settings& settings)
      : WalkPlanner(settings), weighted_(settings.at("weighted") != 0) {}

 private:
  // A road that nobody has visited counts as last seen this many steps before the start.
  static constexpr double kUnseenSteps = 100;

  double importance(const AgentView& agent, SegmentIndex s) const {
    return planning_weight(agent, s) * (weighted_ ? agent.prior_variance(s) : 1);
  }

  double rough_utility(const AgentView& agent, SegmentIndex s) const override {
    const double visited_s = std::max(agent.last_visit(s).time_s, -kUnseenSteps * agent.step_s());
    return importance(agent, s) * std::max(0.0, agent.time_s() - visited_s) / agent.step_s();
  }

  void prepare(const AgentView& /*agent*/, std::span<const SegmentIndex> /*segments*/) override {}
  double utility(const AgentView& agent, SegmentIndex s) override {
    return rough_utility(agent, s);
  }
  double travel_time_s(const AgentView& agent, SegmentIndex s) const override {
    return agent.usual_travel_time_s(s);
  }

  bool weighted_;
};

}  // namespace

void add_stalest(Registry& registry) { registry.add<Stalest>("stalest"); }

}  // namespace roadsense::planning
