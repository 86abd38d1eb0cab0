#pragma once

#include <deque>
#include <span>
#include <vector>

#include "core/comms/message.hpp"

namespace roadsense::fusion {

/// One visit to a segment, known by its origin and its number there.
struct Entry {
  AgentId origin = 0;
  std::uint32_t number = 0;
  /// Its speed is NaN if the visit returned no reading.
  Reading reading;
};

/// The entries of a run that have not expired. An entry is the same wherever it travels, so it is
/// stored once, and an agent's EntryTable says which of them that agent may read.
class EntryLog {
 public:
  explicit EntryLog(std::size_t segments) : by_segment_(segments) {}

  /// Different origins may append at once, each in time order, after this call for each.
  void add_origin(AgentId origin);
  void append(AgentId origin, const Reading& reading) { origins_[origin].held.push_back(reading); }
  void expire_before(double time_s);

  /// The numbers that the origin's entries have.
  EntryRange range_of(AgentId origin) const;
  const Reading& at(AgentId origin, std::uint32_t number) const {
    return origins_[origin].held[number - origins_[origin].first];
  }

  /// Brings `on` up to date with what has been appended.
  void index();
  /// Oldest first.
  std::span<const Entry> on(SegmentIndex s) const { return by_segment_[s]; }

 private:
  struct Origin {
    std::uint32_t first = 0;
    std::uint32_t indexed = 0;
    std::deque<Reading> held;
  };

  std::vector<Origin> origins_;
  std::vector<std::vector<Entry>> by_segment_;
};

}  // namespace roadsense::fusion
