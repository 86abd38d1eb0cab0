#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/fusion/district/district_support.hpp"
#include "core/fusion/summaries/summary_rules.hpp"

namespace roadsense::fusion {

/// One district's global summary. With the district's own segments as its support set it is
/// diagonal, and so has one term for each.
struct DistrictSummary {
  std::vector<SegmentSummary> members;
  /// The last visit to any, and the sum of SummaryRules::known at that time.
  Tick visited = kNever;
  float known = 0;
};

/// One agent's global summaries, of the districts that it has heard of. A copy shares those that
/// neither changes.
class SummaryTable final : public HeldData {
 public:
  struct Row {
    std::uint32_t district = 0;
    std::shared_ptr<const DistrictSummary> summary;
  };

  SummaryTable(const Districts& districts, const SummaryRules& rules)
      : districts_(&districts), rules_(&rules) {}

  /// In rising order.
  std::span<const Row> rows() const { return rows_; }
  /// Null for a district that it has not heard of.
  const DistrictSummary* find(std::size_t district) const;
  SegmentSummary at(SegmentIndex s) const;
  /// The sum of SummaryRules::known over a district.
  float known(std::size_t district, Tick now) const;
  void replace(std::uint32_t district, std::vector<SegmentSummary> members);

  void newest_on(std::span<const SegmentIndex> segments, std::span<double> times_s) const override;
  std::vector<SegmentIndex> citywide_sample() const override;
  std::uint64_t key_of(std::span<const SegmentIndex> segments, double oldest_s) const override;
  std::vector<Residual> residuals_of(std::span<const SegmentIndex> segments, double oldest_s,
                                     const LearnedModel& model) const override;

 private:
  /// Calls `visit(place in segments, summary)` for those that have a value.
  template <typename Visit>
  void for_each_on(std::span<const SegmentIndex> segments, Visit visit) const;

  const Districts* districts_;
  const SummaryRules* rules_;
  std::vector<Row> rows_;
};

/// Well mixed, so that a sum over a set of them identifies the set.
std::uint64_t hash_of(SegmentIndex s, const SegmentSummary& summary);

}  // namespace roadsense::fusion
