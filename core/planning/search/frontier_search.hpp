#pragma once

#include "core/planning/search/valuation.hpp"

namespace roadsense::planning {

/// One look far afield: the way to a district beyond `lookahead` links with far more utility than
/// the walk `nearby`, if any is.
Walk journey_beyond(const AgentView& agent, const Valuation& valuation, const Walk& nearby,
                    std::size_t lookahead);

}  // namespace roadsense::planning
