#include "core/fusion/raw/entry_table.hpp"

#include <algorithm>

namespace roadsense::fusion {

EntryRange unexpired(const EntryRange& range, const EntryLog& log) {
  const EntryRange kept = log.range_of(range.origin);
  return {range.origin, std::max(range.first, kept.first), std::min(range.end, kept.end)};
}

bool EntryTable::holds(const EntryRange& range) const {
  return range.first >= range.end ||
         (range.origin < origins_.size() &&
          origins_[range.origin].contains(range.first, range.end - range.first));
}

void EntryTable::add(const EntryRange& range) {
  if (range.first >= range.end) return;
  if (range.origin >= origins_.size()) origins_.resize(range.origin + 1);
  SequenceSet& held = origins_[range.origin];
  // Differences of hashes add up to the same, however a range was pieced together.
  held.for_each_gap({range.first, range.end}, [&](SequenceSet::Range gap) {
    status_.count += gap.end - gap.first;
    status_.hash += hash_of(range.origin, gap.end) - hash_of(range.origin, gap.first);
  });
  held.insert({range.first, range.end});
}

EntryTable EntryTable::within(const EntryLog& log) const {
  EntryTable kept;
  kept.origins_.reserve(origins_.size());
  for (const EntryRange& range : ranges()) kept.add(unexpired(range, log));
  return kept;
}

std::vector<EntryRange> EntryTable::ranges() const {
  std::vector<EntryRange> all;
  all.reserve(origins_.size());
  for (AgentId origin = 0; origin < origins_.size(); ++origin) {
    for (const auto& range : origins_[origin].ranges())
      all.push_back({origin, range.first, range.end});
  }
  return all;
}

std::vector<EntryRange> EntryTable::beyond(std::span<const EntryRange> others) const {
  std::vector<EntryRange> extra;
  auto other = others.begin();
  for (AgentId origin = 0; origin < origins_.size(); ++origin) {
    SequenceSet theirs;
    for (; other != others.end() && other->origin <= origin; ++other) {
      if (other->origin == origin) theirs.insert({other->first, other->end});
    }
    for (const SequenceSet::Range& range : origins_[origin].ranges()) {
      theirs.for_each_gap(range, [&](auto gap) { extra.push_back({origin, gap.first, gap.end}); });
    }
  }
  return extra;
}

}  // namespace roadsense::fusion
