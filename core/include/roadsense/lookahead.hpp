#pragma once

#include <memory>
#include <roadsense/policy.hpp>
#include <vector>

namespace roadsense {

/// A policy with the search and the coordination of the built-in ones: it drives the walk of
/// `lookahead` segments with the most gain for its time, leaves to other agents what they have
/// announced, reckons with its footprint and the chance of a reading, and keeps within its budget.
/// A subclass inherits the constructor and overrides `gain`.
class LookaheadPolicy : public Policy {
 public:
  /// `lookahead`, `beam`, `discount` and `neighbours`. A subclass may declare these and more.
  static std::vector<Parameter> parameters();
  explicit LookaheadPolicy(const Settings& settings);

  /// The utility of reading `s` now: a finite number, at least 0, in any unit. Multiply by
  /// `agent.weight(s)` to heed the task's weights.
  virtual double gain(const AgentView& agent, SegmentIndex s) = 0;

  void propose(const AgentView& agent, Outbox& outbox) override;
  Walk plan(const AgentView& agent, const Inbox& inbox, Random& random) override;
  bool reads_walks() const override { return false; }

 private:
  std::unique_ptr<Policy> planner_;
};

}  // namespace roadsense
