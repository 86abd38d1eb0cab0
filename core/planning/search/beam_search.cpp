#include "core/planning/search/beam_search.hpp"

#include <algorithm>
#include <utility>

#include "core/planning/search/nearby_roads.hpp"

namespace roadsense::planning {
namespace {

using Number = NearbyRoads::Number;

constexpr std::uint32_t kRoot = 0;
// Walks that end alike have much the same future, and would crowd out the others.
constexpr std::uint8_t kMostAlike = 2;

/// A walk, as its last road and the walk before that.
struct Branch {
  Number road = 0;
  std::uint32_t parent = kRoot;
  /// These two are discounted.
  double gain = 0;
  double steps = 0;
  double cost = 0;
};

class Search {
 public:
  Search(const AgentView& agent, Valuation& valuation, bool neighbours)
      : roads_(agent, valuation, neighbours), budget_(agent.budget().left) {}

  /// Lengthens the walks by a segment and keeps the best; false if none can go on.
  bool deepen(std::size_t width, double weight) {
    ends_.clear();
    for (std::size_t walk = beam_; walk < tree_.size(); ++walk) ends_.push_back(tree_[walk].road);
    roads_.explore(ends_);
    grow(weight);
    if (grown_.empty()) return false;
    keep_best(width);
    return true;
  }

  Walk best() const {
    Walk walk;
    for (std::size_t at = beam_; at != kRoot; at = tree_[at].parent) {
      walk.push_back(roads_.segment(tree_[at].road));
    }
    std::reverse(walk.begin(), walk.end());
    return walk;
  }

 private:
  /// Calls `take(road, amount)` for all that a visit to `road` earns, after `earned`.
  template <typename Take>
  void visit(Number road, std::span<const float> earned, const Take& take) const {
    const auto left = [&](Number of) {
      return roads_.utility(of) - (of < earned.size() ? earned[of] : 0);
    };
    const auto credits = roads_.credits(road);
    take(road, credits.front().share * left(road));
    for (const NearbyRoads::Credit& credit : credits.subspan(1)) {
      // A road that the walk has already read has no more news of its neighbours.
      const bool is_whole = credit.share == 1 || roads_.utility(road) == 0;
      const float news = is_whole ? 1 : left(road) / roads_.utility(road);
      take(credit.road, news * credit.share * left(credit.road));
    }
  }

  std::span<const float> earned_by(std::size_t walk) const {
    return std::span(earned_).subspan((walk - beam_) * stride_, stride_);
  }

  void grow(double weight) {
    grown_.clear();
    for (auto walk = static_cast<std::uint32_t>(beam_); walk < tree_.size(); ++walk) {
      const Branch& from = tree_[walk];
      for (const Number road : roads_.moves(from.road)) {
        const NearbyRoads::Visit& next = roads_.visit(road);
        if (from.cost + next.cost + next.cost_home > budget_) continue;
        float gain = 0;
        visit(road, earned_by(walk), [&](Number /*of*/, float amount) { gain += amount; });
        grown_.push_back({road, walk, from.gain + weight * gain, from.steps + weight * next.steps,
                          from.cost + next.cost});
      }
    }
  }

  void keep_best(std::size_t width) {
    order_.clear();
    for (const Branch& branch : grown_) {
      order_.emplace_back(-branch.gain / branch.steps, order_.size());
    }
    std::sort(order_.begin(), order_.end());
    alike_.assign(roads_.size(), 0);
    next_earned_.assign(std::min(width, grown_.size()) * roads_.size(), 0);
    const std::size_t next_beam = tree_.size();
    for (const auto& ranked : order_) {
      const Branch& branch = grown_[ranked.second];
      if (tree_.size() - next_beam == width) break;
      if (alike_[branch.road] == kMostAlike) continue;
      ++alike_[branch.road];
      float* earned = &next_earned_[(tree_.size() - next_beam) * roads_.size()];
      std::ranges::copy(earned_by(branch.parent), earned);
      visit(branch.road, earned_by(branch.parent),
            [&](Number of, float amount) { earned[of] += amount; });
      tree_.push_back(branch);
    }
    std::swap(earned_, next_earned_);
    stride_ = roads_.size();
    beam_ = next_beam;
  }

  NearbyRoads roads_;
  double budget_;
  std::vector<Branch> tree_{Branch{}};
  /// The walks of the beam are the tree's from here on, the best first.
  std::size_t beam_ = kRoot;
  /// For each of them, what it has earned of each of `stride_` roads.
  std::vector<float> earned_;
  std::size_t stride_ = 0;

  // Kept only for their memory.
  std::vector<Number> ends_;
  std::vector<Branch> grown_;
  std::vector<std::pair<double, std::size_t>> order_;
  std::vector<std::uint8_t> alike_;
  std::vector<float> next_earned_;
};

}  // namespace

Walk beam_search(const AgentView& agent, Valuation& valuation, const BeamOptions& options) {
  Search search(agent, valuation, options.neighbours);
  double weight = 1;
  for (std::size_t depth = 0; depth < options.length && search.deepen(options.width, weight);
       ++depth) {
    weight *= options.discount;
  }
  return search.best();
}

}  // namespace roadsense::planning
