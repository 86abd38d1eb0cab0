#include <cmath>
#include <unordered_map>

#include "core/planning/policies/built_in.hpp"
#include "core/planning/search/surroundings.hpp"
#include "core/planning/search/walk_planner.hpp"
#include "core/regression/belief.hpp"

namespace roadsense::planning {
namespace {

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
    const double left = std::sqrt(agent.unrest(s)) * variance_left(agent, s);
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

}  // namespace

void add_variance_reduction(Registry& registry) {
  registry.add<VarianceReduction>("variance-reduction");
}

}  // namespace roadsense::planning
