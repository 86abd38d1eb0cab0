#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "core/planning/search/beam_search.hpp"

namespace roadsense::planning {

/// Searches the walks of `lookahead` segments for the largest discounted gain, and sets out for a
/// farther district when that has far more utility. A subclass gives each segment's utility.
class WalkPlanner : public Policy, protected Valuation {
 public:
  static std::vector<Parameter> parameters();
  explicit WalkPlanner(const Settings& settings);

  void propose(const AgentView& agent, Outbox& outbox) override;
  Walk plan(const AgentView& agent, const Inbox& inbox, Random& random) override;
  bool reads_walks() const override { return false; }

 protected:
  const BeamOptions& beam() const { return beam_; }

 private:
  /// A plan made before the lower ids have announced theirs.
  struct Draft {
    double time_s = 0;
    SegmentIndex from = 0;
    Walk walk;
    bool is_journey = false;
    /// The share of each segment of the walk that was unclaimed then.
    std::vector<double> unclaimed;
  };

  bool is_on_journey(const AgentView& agent) const;
  /// The way to a district with far more utility than the walk `nearby`; empty if there is none.
  Walk journey_instead_of(const AgentView& agent, const Walk& nearby);
  Draft make_draft(const AgentView& agent, bool looks_far);
  bool holds(const AgentView& agent, const Draft& draft) const;

  BeamOptions beam_;
  /// Where it is heading beyond its lookahead, and when it set out.
  std::optional<SegmentIndex> destination_;
  double set_out_s_ = 0;
  /// The best that its last survey far afield found.
  double last_promise_ = HUGE_VAL;
  std::size_t skipped_surveys_ = 0;
  std::size_t drafts_ = 0;
  std::optional<Draft> draft_;
};

}  // namespace roadsense::planning
