#include <doctest/doctest.h>

#include <cmath>
#include <roadsense/policy.hpp>

#include "tests/sim/world/runs.hpp"

using namespace roadsense;
using namespace roadsense::test;

namespace {

/// By Gaussian elimination, which the policy's own search does not use.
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

double brute_force(const AgentView& agent, std::span<const SegmentIndex> starts, Walk joint = {}) {
  if (starts.empty()) return log_determinant(agent, joint);
  double best = -INFINITY;
  joint.resize(joint.size() + 2);
  for (const SegmentIndex first : agent.successors(starts.front())) {
    for (const SegmentIndex second : agent.successors(first)) {
      joint[joint.size() - 2] = first;
      joint.back() = second;
      best = std::max(best, brute_force(agent, starts.subspan(1), joint));
    }
  }
  return best;
}

struct Ledger {
  std::vector<SegmentIndex> starts;
  Walk joint;
  /// For each joint walk, by how much brute force beats it.
  std::vector<double> shortfalls;
};

/// Runs max-entropy for three agents that all believe the same, and audits each joint walk.
class Audited final : public Policy {
 public:
  Audited(std::unique_ptr<Policy> policy, Ledger& ledger)
      : policy_(std::move(policy)), ledger_(ledger) {}

  void propose(const AgentView& agent, Outbox& outbox) override { policy_->propose(agent, outbox); }
  void announce(Outbox& outbox) override { policy_->announce(outbox); }
  bool centralised() const override { return policy_->centralised(); }
  Walk plan(const AgentView& agent, const Inbox& inbox, Random& random) override {
    Walk walk = policy_->plan(agent, inbox, random);
    if (walk.size() < 2) return walk;
    ledger_.starts.push_back(agent.segment());
    ledger_.joint.insert(ledger_.joint.end(), walk.begin(), walk.end());
    if (agent.id() < 2) return walk;
    ledger_.shortfalls.push_back(brute_force(agent, ledger_.starts) -
                                 log_determinant(agent, ledger_.joint));
    ledger_.starts.clear();
    ledger_.joint.clear();
    return walk;
  }

 private:
  std::unique_ptr<Policy> policy_;
  Ledger& ledger_;
};

double entropy_lost(Settings settings, Changes changes = {}) {
  Registry registry;
  const Registry::Entry built_in = *registry.find("max-entropy");
  for (const Parameter& p : built_in.parameters) settings.try_emplace(p.name, p.default_value);
  Ledger ledger;
  registry.add({"audited", {}, [&](const Settings& /*none*/) {
                  return std::make_unique<Audited>(built_in.make(settings), ledger);
                }});
  changes.insert(changes.end(), {{"policy", "audited"},
                                 {"fusion", "d2fas"},
                                 {"fleet.agents", "3"},
                                 {"network.generate.segments", "60"}});
  run_town(changes, registry);
  REQUIRE_EQ(ledger.shortfalls.size(), 15);
  double sum = 0;
  for (const double shortfall : ledger.shortfalls) sum += std::abs(shortfall);
  return sum;
}

}  // namespace

TEST_CASE("max-entropy with no threshold is as good as brute force, and alone it is not") {
  for (const char* seed : {"1", "2", "3"}) {
    CHECK_LT(entropy_lost({{"epsilon", 0}}, {{"seed", seed}}), 1e-7);
  }
  CHECK_LT(entropy_lost({{"centralised", 1}, {"epsilon", 1e9}}), 1e-7);
  CHECK_GT(entropy_lost({{"epsilon", 1e9}}), 1e-3);
}

TEST_CASE("max-entropy reports its groups and its cap, and plans alone when it hears nothing") {
  const Run together = run_town({{"policy", "{name: max-entropy, epsilon: 0}"}});
  CHECK(together.summary.group_sizes == std::map<std::size_t, std::size_t>{{4, 15}});
  CHECK_EQ(together["capped_searches"], 0);
  CHECK_EQ(run_town({{"policy", "{name: max-entropy, epsilon: 0, cap: 1}"}})["capped_searches"],
           15);

  const Run deaf = run_town({{"policy", "{name: max-entropy, epsilon: 0}"}, {"radio.loss", "1"}});
  CHECK(deaf.summary.group_sizes == std::map<std::size_t, std::size_t>{{1, 60}});
  const Run central =
      run_town({{"policy", "{name: max-entropy, centralised: true}"}, {"radio.loss", "1"}});
  CHECK(central.summary.group_sizes == together.summary.group_sizes);
}
