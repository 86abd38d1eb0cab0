#pragma once

#include "core/comms/sequence_set.hpp"
#include "core/fusion/district/shared_models.hpp"
#include "core/fusion/raw/entry_log.hpp"

namespace roadsense::fusion {

/// Well mixed, so that a sum over a set of entries identifies the set.
inline std::uint64_t hash_of(AgentId origin, std::uint32_t number) {
  return mix_bits(((std::uint64_t{origin} + 1) << 32U) | number);
}

/// Which entries one agent holds: a version vector that allows gaps. Adding is a union, so neither
/// order nor repetition matters.
class EntryTable {
 public:
  bool holds(const Entry& entry) const {
    return entry.origin < origins_.size() && origins_[entry.origin].contains(entry.number);
  }
  bool holds(const EntryRange& range) const;
  void add(const EntryRange& range);
  /// Less what has expired.
  EntryTable within(const EntryLog& log) const;

  const TableStatus& status() const { return status_; }
  /// In rising order.
  std::vector<EntryRange> ranges() const;
  /// What it holds outside `others`, which are in rising order.
  std::vector<EntryRange> beyond(std::span<const EntryRange> others) const;

 private:
  std::vector<SequenceSet> origins_;
  TableStatus status_;
};

/// The part of `range` that has not expired; it may be empty.
EntryRange unexpired(const EntryRange& range, const EntryLog& log);

}  // namespace roadsense::fusion
