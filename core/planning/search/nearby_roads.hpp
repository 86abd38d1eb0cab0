#pragma once

#include <cstdint>
#include <vector>

#include "core/planning/search/valuation.hpp"
#include "core/road/segment_numbers.hpp"

namespace roadsense::planning {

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

}  // namespace roadsense::planning
