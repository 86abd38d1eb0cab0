#pragma once

#include <optional>

#include "core/sensing/beam_search.hpp"
#include "core/sensing/survey.hpp"

namespace roadsense::sensing {

/// Searches the walks of `lookahead` segments for the largest discounted gain, and sets out for a
/// farther district when that is much less known than anything nearby. A subclass says what a
/// reading gains.
class LookaheadPolicy : public Policy {
 public:
  static std::vector<Parameter> parameters();
  explicit LookaheadPolicy(const Settings& settings);

  void propose(const AgentView& agent, Outbox& outbox) override;
  Walk plan(const AgentView& agent, const Inbox& inbox, Random& random) override;

 protected:
  virtual std::vector<double> gains(const Prospects& prospects,
                                    std::span<const SegmentIndex> segments) = 0;
  /// Most of the segments that the next search will ask about.
  std::vector<SegmentIndex> within_reach(const AgentView& agent) const;

 private:
  Walk search(const Prospects& prospects);
  bool survey_is_due(const AgentView& agent) const;

  std::size_t lookahead_;
  std::size_t beam_;
  double discount_;
  /// Where it is heading beyond its lookahead, and when it set out.
  std::optional<SegmentIndex> destination_;
  double set_out_s_ = 0;
  std::size_t plans_ = 0;
  std::optional<Survey> survey_;
};

}  // namespace roadsense::sensing
