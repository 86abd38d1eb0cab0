// Loads a scenario, adds a policy, steps the simulation and reads the field.
#include <iostream>
#include <roadsense/policy.hpp>
#include <roadsense/simulation.hpp>

using namespace roadsense;

struct Wander : Policy {
  Walk plan(const AgentView& agent, const Inbox& /*inbox*/, Random& random) override {
    const auto moves = agent.successors(agent.segment());
    return moves.empty() ? Walk{} : Walk{moves[random.below(moves.size())]};
  }
};

int main() {
  Registry registry;
  registry.add<Wander>("wander");
  Simulation simulation("city", {{"policy", "wander"}, {"time.duration", "10min"}}, registry);
  while (simulation.step()) {
    const Field& field = simulation.field();
    std::cout << simulation.time_s() << " s: " << simulation.network().segment(0).id << " is at "
              << field.mean[0] << " +/- " << field.sd[0] << " km/h\n";
  }
  std::cout << "rmse " << simulation.summary().at("rmse") << " km/h\n";
}
