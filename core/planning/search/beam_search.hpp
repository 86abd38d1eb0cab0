#pragma once

#include "core/planning/search/valuation.hpp"

namespace roadsense::planning {

struct BeamOptions {
  std::size_t length = 0;
  std::size_t width = 0;
  double discount = 1;
  /// A reading also earns a part of the utility of the segments correlated with it.
  bool neighbours = false;
};

/// The walk of `length` segments with the most discounted gain for its time that a beam finds. What
/// one visit earns of a road's utility is not there for the next. The walk is shorter only where
/// the roads or the budget end sooner.
Walk beam_search(const AgentView& agent, Valuation& valuation, const BeamOptions& options);

}  // namespace roadsense::planning
