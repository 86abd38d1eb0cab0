// The whole roadsense command line, with one more policy in it:
//   own_policy compare city --vary policy=chase-jams,patrol --seeds 5 --out results/chase
#include <algorithm>
#include <cmath>
#include <roadsense/main.hpp>
#include <roadsense/policy.hpp>

using namespace roadsense;

/// Turns onto the road that could most plausibly be the slowest.
class ChaseJams : public Policy {
 public:
  static std::vector<Parameter> parameters() {
    return {
        {.name = "curiosity", .help = "How much doubt counts against speed", .default_value = 8}};
  }
  explicit ChaseJams(const Settings& settings) : curiosity_(settings.at("curiosity")) {}

  Walk plan(const AgentView& agent, const Inbox& /*inbox*/, Random& /*random*/) override {
    const auto slowest = [&](SegmentIndex s) {
      return agent.mean(s) - curiosity_ * std::sqrt(agent.variance(s));
    };
    const auto moves = agent.successors(agent.segment());
    if (moves.empty()) return {};
    return {*std::min_element(moves.begin(), moves.end(), [&](SegmentIndex a, SegmentIndex b) {
      return slowest(a) < slowest(b);
    })};
  }

 private:
  double curiosity_;
};

int main(int argc, char** argv) {
  Registry registry;
  registry.add<ChaseJams>("chase-jams");
  return roadsense::main(argc, argv, registry);
}
