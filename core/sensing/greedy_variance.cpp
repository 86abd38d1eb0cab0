#include "core/sensing/built_in.hpp"
#include "core/sensing/lookahead.hpp"

namespace roadsense::sensing {
namespace {

/// Goes where the variance is largest.
class GreedyVariance final : public LookaheadPolicy {
 public:
  using LookaheadPolicy::LookaheadPolicy;

 private:
  std::vector<double> gains(const Prospects& prospects,
                            std::span<const SegmentIndex> segments) override {
    std::vector<double> gains;
    for (const SegmentIndex s : segments) gains.push_back(prospects.variance(s));
    return gains;
  }
};

}  // namespace

void add_greedy_variance(Registry& registry) { registry.add<GreedyVariance>("greedy-variance"); }

}  // namespace roadsense::sensing
