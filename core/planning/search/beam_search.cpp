#include "core/planning/search/beam_search.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/planning/search/valuation.hpp"
#include "core/planning/tuning.hpp"
#include "core/road/segment_numbers.hpp"

namespace roadsense::planning {
namespace {

/// The segments that one search has met, numbered from 0, with all that it needs to know of them.
/// Road 0 is the agent's own.
class NearbyRoads {
 public:
  using Number = std::uint32_t;

  /// A part of one road's utility that a visit to another earns.
  struct Credit {
    Number road = 0;
    float share = 0;
  };
  struct Visit {
    /// To drive it.
    double steps = 0;
    /// Of the budget: to drive it, and to get home from its end.
    double cost = 0;
    double cost_home = 0;
  };

  NearbyRoads(const AgentView& agent, Valuation& valuation, bool credits_neighbours);

  std::size_t size() const { return roads_.size(); }
  SegmentIndex segment(Number road) const { return roads_[road].segment; }
  /// Less what other agents have claimed.
  float utility(Number road) const { return utilities_[road]; }

  /// Appraises the moves from these roads, after which the next three may be asked about them.
  void explore(std::span<const Number> from);
  std::span<const Number> moves(Number from) const {
    return std::span(moves_).subspan(roads_[from].moves.first, roads_[from].moves.count);
  }
  const Visit& visit(Number road) const { return roads_[road].visit; }
  /// The road's own comes first.
  std::span<const Credit> credits(Number road) const {
    return std::span(credits_).subspan(roads_[road].credits.first, roads_[road].credits.count);
  }

 private:
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };
  struct Road {
    SegmentIndex segment = 0;
    bool is_explored = false;
    Range moves;
    Range credits;
    Visit visit;
  };

  Number number_of(SegmentIndex s);
  void list_credits(Number road);
  void value_new_roads();
  void scale_credits(Number road);

  const AgentView& agent_;
  Valuation& valuation_;
  bool credits_neighbours_;
  SegmentNumbers numbers_;
  std::vector<Road> roads_;
  std::vector<float> utilities_;
  std::vector<Number> moves_;
  std::vector<Credit> credits_;
};

constexpr std::size_t kUsualRoads = 256;

NearbyRoads::NearbyRoads(const AgentView& agent, Valuation& valuation, bool credits_neighbours)
    : agent_(agent), valuation_(valuation), credits_neighbours_(credits_neighbours) {
  roads_.reserve(kUsualRoads);
  utilities_.reserve(kUsualRoads);
  number_of(agent.segment());
}

NearbyRoads::Number NearbyRoads::number_of(SegmentIndex s) {
  const auto [number, is_new] = numbers_.add(s);
  if (is_new) roads_.push_back({s});
  return number;
}

void NearbyRoads::explore(std::span<const Number> from) {
  std::vector<Number> reached;
  for (const Number road : from) {
    if (std::exchange(roads_[road].is_explored, true)) continue;
    const auto successors = agent_.successors(segment(road));
    roads_[road].moves = {static_cast<Number>(moves_.size()),
                          static_cast<Number>(successors.size())};
    for (const SegmentIndex s : successors) {
      const Number next = moves_.emplace_back(number_of(s));
      if (roads_[next].credits.count > 0) continue;
      list_credits(next);
      reached.push_back(next);
    }
  }
  value_new_roads();
  for (const Number road : reached) {
    const SegmentIndex s = segment(road);
    roads_[road].visit = {valuation_.travel_time_s(agent_, s) / agent_.step_s(), agent_.cost(s),
                          agent_.cost_home(s)};
    scale_credits(road);
  }
}

void NearbyRoads::list_credits(Number road) {
  const SegmentIndex s = segment(road);
  const auto first = static_cast<Number>(credits_.size());
  const auto footprint = agent_.footprint(s);
  credits_.push_back({road, 1});
  for (const SegmentIndex seen : footprint) credits_.push_back({number_of(seen), 1});
  if (credits_neighbours_) {
    for (const AgentView::Neighbour& near : agent_.correlated(s)) {
      if (std::ranges::find(footprint, near.segment) != footprint.end()) continue;
      const float share = near.correlation * near.correlation;
      credits_.push_back({number_of(near.segment), share});
    }
  }
  roads_[road].credits = {first, static_cast<Number>(credits_.size()) - first};
}

void NearbyRoads::value_new_roads() {
  std::vector<SegmentIndex> fresh;
  fresh.reserve(size() - utilities_.size());
  for (std::size_t road = utilities_.size(); road < size(); ++road) fresh.push_back(segment(road));
  if (fresh.empty()) return;
  valuation_.prepare(agent_, fresh);
  for (const SegmentIndex s : fresh) {
    utilities_.push_back(
        static_cast<float>(unclaimed_share(agent_, s) * valuation_.utility(agent_, s)));
  }
}

void NearbyRoads::scale_credits(Number road) {
  const std::size_t read = 1 + agent_.footprint(segment(road)).size();
  const auto credits =
      std::span(credits_).subspan(roads_[road].credits.first, roads_[road].credits.count);
  for (Credit& credit : credits.first(read)) {
    credit.share = static_cast<float>(chance_of_reading(agent_, segment(credit.road)));
  }
  // A road that is known well has little news of one that is not.
  const float own = utility(road);
  for (Credit& credit : credits.subspan(read)) {
    const float other = utility(credit.road);
    const float ratio = other > own ? own / other : 1;
    credit.share *= credits.front().share * ratio;
  }
}

using Number = NearbyRoads::Number;

constexpr std::uint32_t kRoot = 0;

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
      if (alike_[branch.road] == kPlanner.beam.most_alike) continue;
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
