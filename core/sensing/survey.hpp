#pragma once

#include "core/sensing/prospects.hpp"
#include "core/sensing/surroundings.hpp"

namespace roadsense::sensing {

/// One look far afield. Taking it is the costly part, and needs no other agent's plan.
class Survey {
 public:
  explicit Survey(const AgentView& agent);

  /// The way to a district beyond `lookahead` that is much less known than `nearby`, if any is.
  Walk journey(const Prospects& prospects, const Walk& nearby, std::size_t lookahead) const;

 private:
  Surroundings around_;
  /// Of each stop.
  std::vector<double> variances_;
};

}  // namespace roadsense::sensing
