#pragma once

#include <roadsense/policy.hpp>
#include <span>

namespace roadsense::planning {

/// What a policy that looks ahead is after. The search and the coordination are the same for all.
class Valuation {
 public:
  virtual ~Valuation() = default;

  /// Comes before the segments' `utility`, for what is cheaper in bulk.
  virtual void prepare(const AgentView& agent, std::span<const SegmentIndex> segments) {
    agent.prefetch(segments);
  }
  /// Of learning its speed now.
  virtual double utility(const AgentView& agent, SegmentIndex s) = 0;
  /// From the prior and the trails alone, for a look at thousands of segments.
  virtual double rough_utility(const AgentView& agent, SegmentIndex s) const;
  virtual double travel_time_s(const AgentView& agent, SegmentIndex s) const {
    return agent.travel_time_s(s);
  }
};

/// The task's weight, damped: a road that counts much is visited again sooner, so a reading there
/// serves for less time.
double planning_weight(const AgentView& agent, SegmentIndex s);

/// The variance that the fleet's last visit leaves on `s`, by the prior alone.
double variance_since_visit(const AgentView& agent, SegmentIndex s);

/// The agent's own variance, or less where its belief lacks a visit that it has heard of.
double variance_left(const AgentView& agent, SegmentIndex s);

/// That a visit now returns a reading: history's chance, or more like the last visit if recent.
double chance_of_reading(const AgentView& agent, SegmentIndex s);

/// The share of a segment's utility that the walks of other agents leave to this one.
double unclaimed_share(const AgentView& agent, SegmentIndex s);

}  // namespace roadsense::planning
