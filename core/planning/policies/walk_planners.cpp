#include <algorithm>
#include <cmath>
#include <memory>
#include <unordered_map>

#include "core/planning/policies/built_in.hpp"
#include "core/planning/search/surroundings.hpp"
#include "core/planning/search/walk_planner.hpp"
#include "core/planning/tuning.hpp"
#include "core/regression/belief.hpp"

// The policies that share the search of WalkPlanner, and differ in the utility of a segment.
namespace roadsense::planning {
namespace {

/// A first visit also shows a road's usual speed, whose uncertainty is not in the variance. Without
/// this, the side streets would never be read, and their usual speeds would stay a guess.
double variance_to_learn(const AgentView& agent, SegmentIndex s) {
  const double variance = variance_left(agent, s);
  return variance > 0 && agent.learns_usual_speeds() && std::isinf(agent.last_visit(s).time_s)
             ? variance + kPlanner.utility.unvisited_share * agent.prior_variance(s)
             : variance;
}

/// Goes where a reading removes the most of its own segment's variance.
class GreedyVariance final : public WalkPlanner {
 public:
  using WalkPlanner::WalkPlanner;

 private:
  double utility(const AgentView& agent, SegmentIndex s) override {
    const double variance = variance_to_learn(agent, s);
    if (variance == 0) return 0;
    const double removed = variance * variance / (variance + agent.noise_variance(s));
    return planning_weight(agent, s) * agent.unrest(s) * removed /
           std::pow(agent.prior_variance(s), kPlanner.utility.revisit_power);
  }
};

// On a larger network, the sum runs over this many segments around the agent.
constexpr std::size_t kMostTargets = 1000;

/// Goes where a reading lowers the variance most, summed over the network: by the sum over t of
/// cov(t, s)^2 / (var(s) + noise).
class VarianceReduction final : public WalkPlanner {
 public:
  using WalkPlanner::WalkPlanner;

  void propose(const AgentView& agent, Outbox& outbox) override {
    const std::size_t size = agent.network().size();
    targets_ = size <= kMostTargets
                   ? all_segments(size)
                   : surroundings(agent, agent.segment(), kMostTargets, kMostTargets).nodes();
    squares_.clear();
    // One large block is far cheaper than the search's many small ones.
    prepare(
        agent,
        surroundings(agent, agent.segment(), beam().length, beam().length * beam().width).nodes());
    WalkPlanner::propose(agent, outbox);
  }

 private:
  double utility(const AgentView& agent, SegmentIndex s) override {
    // What the others have taken of a segment's variance, they have taken of its covariances.
    const double left = std::sqrt(agent.unrest(s)) * variance_to_learn(agent, s);
    const double share = left > 0 ? left / agent.variance(s) : 0;
    return share * share * squares_[s] / (left + agent.noise_variance(s));
  }

  void prepare(const AgentView& agent, std::span<const SegmentIndex> segments) override {
    std::vector<SegmentIndex> fresh;
    for (const SegmentIndex s : segments) {
      if (squares_.try_emplace(s).second) fresh.push_back(s);
    }
    if (fresh.empty()) return;
    agent.prefetch(fresh);
    const std::vector<double> covariance = agent.covariance(targets_, fresh);
    std::vector<double> weights;
    weights.reserve(targets_.size());
    for (const SegmentIndex t : targets_) weights.push_back(agent.weight(t));
    auto entry = covariance.begin();
    for (const SegmentIndex s : fresh) {
      double sum = 0;
      for (const double weight : weights) {
        sum += weight * *entry * *entry;
        ++entry;
      }
      squares_[s] = sum;
    }
  }

  std::vector<SegmentIndex> targets_;
  std::unordered_map<SegmentIndex, double> squares_;
};

/// Goes where it is most uncertain whether a segment is congested: the gain is the chance that the
/// speed lies on the other side of the threshold, times its standard deviation.
class Hotspot final : public WalkPlanner {
 public:
  using WalkPlanner::WalkPlanner;

 private:
  double utility(const AgentView& agent, SegmentIndex s) override {
    const double variance = std::sqrt(agent.unrest(s)) * variance_left(agent, s);
    const double margin = std::abs(agent.mean(s) - agent.congested_below(s));
    const double uncertainty = variance > 0 ? std::erfc(margin / std::sqrt(2 * variance)) / 2 : 0;
    return planning_weight(agent, s) * (uncertainty + kPlanner.utility.least_uncertainty) *
           std::sqrt(variance);
  }
};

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
  double importance(const AgentView& agent, SegmentIndex s) const {
    return planning_weight(agent, s) * (weighted_ ? agent.prior_variance(s) : 1);
  }

  double rough_utility(const AgentView& agent, SegmentIndex s) const override {
    const double visited_s =
        std::max(agent.last_visit(s).time_s, -kPlanner.utility.unseen_steps * agent.step_s());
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

void add_walk_planners(Registry& registry) {
  registry.add<GreedyVariance>("greedy-variance");
  registry.add<VarianceReduction>("variance-reduction");
  registry.add<Hotspot>("hotspot");
  registry.add<Stalest>("stalest");
  registry.add({.name = "clairvoyant",
                .parameters = Clairvoyant::parameters(),
                .make = [](const Settings& s) { return std::make_unique<Clairvoyant>(s); },
                .sees_truth = true});
}

}  // namespace roadsense::planning
