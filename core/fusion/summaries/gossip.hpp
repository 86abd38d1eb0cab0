#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/fusion/summaries/summary_table.hpp"

namespace roadsense::fusion {

/// How agents that meet find out which summaries to pass on. Each sends a digest of a byte for a
/// district. One that knows clearly less asks, and says how well it knows each segment there.
class Gossip {
 public:
  Gossip(const Prior& prior, const Districts& districts, const SummaryRules& rules)
      : prior_(prior), districts_(districts), rules_(rules) {}

  /// Of a large table, a different part at each step.
  std::vector<DistrictDigest> digests(const SummaryTable& table, Tick now) const;
  /// How much more the sender of those digests knows than `table`, in segments, where that is
  /// enough to ask for.
  float lead(const Message& offer, const SummaryTable& table) const;
  /// `room` is in bytes, here and below.
  std::optional<SummaryRequest> request(const Message& offer, const SummaryTable& table, Tick now,
                                        std::size_t room) const;
  /// What is clearly better than any of the askers has, the most useful first.
  std::vector<PackedSummary> answer(std::span<const SharedMessage> requests,
                                    const SummaryTable& table, Tick now, std::size_t room) const;

  /// About how many summaries fit.
  static std::size_t summaries_within(std::size_t room);

 private:
  float lead_in(const DistrictDigest& digest, const SummaryTable& table, Tick sent) const;

  const Prior& prior_;
  const Districts& districts_;
  const SummaryRules& rules_;
};

}  // namespace roadsense::fusion
