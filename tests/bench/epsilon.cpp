// What max-entropy's threshold loses in entropy and saves in time, against the fleet's best walk.
#include <fmt/format.h>

#include "core/planning/search/joint_walk.hpp"
#include "tests/bench/scenes.hpp"
#include "tests/bench/targets.hpp"
#include "tests/support/audit.hpp"

namespace roadsense::bench {
namespace {

constexpr std::size_t kAgents = 6;
constexpr double kNoCap = 1e12;

double best_log_determinant(const AgentView& agent, const std::vector<SegmentIndex>& starts) {
  std::vector<std::vector<Walk>> choices;
  choices.reserve(starts.size());
  for (const SegmentIndex s : starts) choices.push_back(planning::list_walks(agent, s, 2, 4096));
  Walk best;
  for (const Walk& walk : planning::best_joint_walk(agent, choices, kNoCap).walks) {
    best.insert(best.end(), walk.begin(), walk.end());
  }
  return test::log_determinant(agent, best);
}

void epsilon() {
  double exhaustive_s = 0;
  for (const double threshold : {0.0, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 1000.0}) {
    double rounds = 0;
    double lost = 0;
    double seconds = 0;
    const Registry registry = test::with_audited_max_entropy(
        {{"epsilon", threshold}, {"cap", kNoCap}}, kAgents,
        [&](const AgentView& agent, const test::JointChoice& choice) {
          rounds += 1;
          seconds += choice.seconds;
          lost += best_log_determinant(agent, choice.starts) / 2 -
                  test::log_determinant(agent, choice.walks) / 2;
        });
    for (int seed = 1; seed <= 5; ++seed) {
      const Changes changes{{"policy", "audited"},
                            {"seed", std::to_string(seed)},
                            {"fleet.agents", std::to_string(kAgents)},
                            {"time.observations", "240"}};
      Simulation simulation(prepare("paper", changes, registry), registry);
      while (simulation.step()) continue;
    }
    if (threshold == 0) exhaustive_s = seconds;
    const std::string what = fmt::format("max-entropy, epsilon {}: ", threshold);
    report(what + "nats lost a round", lost / rounds);
    report(what + "times as fast as epsilon 0", exhaustive_s / seconds);
  }
}

const bool registered = add_case("epsilon", epsilon);

}  // namespace
}  // namespace roadsense::bench
