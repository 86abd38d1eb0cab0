#include <algorithm>
#include <roadsense/policy.hpp>

#include "core/planning/policies/built_in.hpp"

// The policies that look no further than the next junction.
namespace roadsense::planning {
namespace {

/// Takes the successor that the fleet visited longest ago, and breaks ties at random. What another
/// agent has just announced counts as visited, so that two on one road part ways.
class Patrol final : public Policy {
 public:
  Walk plan(const AgentView& agent, const Inbox& inbox, Random& random) override {
    Walk oldest;
    double oldest_s = std::numeric_limits<double>::infinity();
    for (const SegmentIndex s : agent.successors(agent.segment())) {
      const double visited_s = last_visit_s(agent, inbox, s);
      if (visited_s < oldest_s) oldest.clear();
      if (visited_s <= oldest_s) oldest.push_back(s);
      oldest_s = std::min(oldest_s, visited_s);
    }
    if (oldest.empty()) return {};
    return {oldest[random.below(oldest.size())]};
  }

 private:
  static double last_visit_s(const AgentView& agent, const Inbox& inbox, SegmentIndex s) {
    double visited_s = agent.last_visit(s).time_s;
    for (const auto& walk : inbox.walks) {
      if (std::find(walk.content->begin(), walk.content->end(), s) != walk.content->end()) {
        visited_s = std::max(visited_s, walk.sent_s + agent.step_s());
      }
    }
    return visited_s;
  }
};

/// Takes any legal successor, each as likely as the next.
class RandomWalk final : public Policy {
 public:
  Walk plan(const AgentView& agent, const Inbox& /*inbox*/, Random& random) override {
    const auto choices = agent.successors(agent.segment());
    if (choices.empty()) return {};
    return {choices[random.below(choices.size())]};
  }
};

/// Stays where it is, as a fixed detector does.
class Stationary final : public Policy {
 public:
  Walk plan(const AgentView& /*agent*/, const Inbox& /*inbox*/, Random& /*random*/) override {
    return {};
  }
  bool is_steered() const override { return false; }
};

}  // namespace

void add_local_rules(Registry& registry) {
  registry.add<Patrol>("patrol");
  registry.add<RandomWalk>("random");
  registry.add<Stationary>("stationary");
}

}  // namespace roadsense::planning
