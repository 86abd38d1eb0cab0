#pragma once

#include "core/fusion/district/district_support.hpp"
#include "core/fusion/raw/entry_table.hpp"

namespace roadsense::fusion {

/// The entries of one table, for a district's GP. If they are more than `most_entries`, each
/// segment's are folded into one.
class HeldEntries final : public HeldData {
 public:
  HeldEntries(const EntryLog& log, std::shared_ptr<const EntryTable> held, std::size_t most_entries)
      : table(std::move(held)), log_(log), most_entries_(most_entries) {}

  void newest_on(std::span<const SegmentIndex> segments, std::span<double> times_s) const override;
  std::vector<SegmentIndex> citywide_sample() const override;
  std::uint64_t key_of(std::span<const SegmentIndex> segments, double oldest_s) const override;
  std::vector<Residual> residuals_of(std::span<const SegmentIndex> segments, double oldest_s,
                                     const LearnedModel& model) const override;

  const std::shared_ptr<const EntryTable> table;

 private:
  bool is_usable(const Entry& entry) const;
  /// Segment after segment, each one's oldest first.
  std::vector<const Entry*> entries_on(std::span<const SegmentIndex> segments,
                                       double oldest_s) const;

  const EntryLog& log_;
  std::size_t most_entries_;
};

}  // namespace roadsense::fusion
