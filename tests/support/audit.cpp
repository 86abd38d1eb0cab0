#include "tests/support/audit.hpp"

#include <cmath>
#include <ctime>
#include <utility>

namespace roadsense::test {
namespace {

struct Ledger {
  std::size_t agents = 0;
  Audit audit;
  JointChoice choice;
};

class Audited final : public Policy {
 public:
  Audited(std::unique_ptr<Policy> policy, Ledger& ledger)
      : policy_(std::move(policy)), ledger_(ledger) {}

  void propose(const AgentView& agent, Outbox& outbox) override { policy_->propose(agent, outbox); }
  void announce(Outbox& outbox) override { policy_->announce(outbox); }
  bool centralised() const override { return policy_->centralised(); }

  Walk plan(const AgentView& agent, const Inbox& inbox, Random& random) override {
    const std::clock_t start = std::clock();
    Walk walk = policy_->plan(agent, inbox, random);
    if (!agent.remaining_walk().empty()) return walk;
    JointChoice& choice = ledger_.choice;
    choice.seconds += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    choice.starts.push_back(agent.segment());
    choice.walks.insert(choice.walks.end(), walk.begin(), walk.end());
    if (choice.starts.size() == ledger_.agents) ledger_.audit(agent, std::exchange(choice, {}));
    return walk;
  }

 private:
  std::unique_ptr<Policy> policy_;
  Ledger& ledger_;
};

}  // namespace

Registry with_audited_max_entropy(Settings settings, std::size_t agents, const Audit& audit) {
  Registry registry;
  const Registry::Entry built_in = *registry.find("max-entropy");
  for (const Parameter& p : built_in.parameters) settings.try_emplace(p.name, p.default_value);
  const auto ledger = std::make_shared<Ledger>(Ledger{agents, audit});
  registry.add({"audited", {}, [=](const Settings& /*none*/) {
                  return std::make_unique<Audited>(built_in.make(settings), *ledger);
                }});
  return registry;
}

double log_determinant(const AgentView& agent, const Walk& segments) {
  const std::size_t size = segments.size();
  std::vector<double> matrix = agent.covariance(segments, segments);
  double sum = 0;
  for (std::size_t k = 0; k < size; ++k) {
    const double pivot = matrix[k * size + k] + agent.noise_variance(segments[k]);
    sum += std::log(pivot);
    for (std::size_t i = k + 1; i < size; ++i) {
      for (std::size_t j = k + 1; j < size; ++j) {
        matrix[i * size + j] -= matrix[i * size + k] * matrix[k * size + j] / pivot;
      }
    }
  }
  return sum;
}

}  // namespace roadsense::test
