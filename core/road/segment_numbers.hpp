#pragma once

#include <cstdint>
#include <numeric>
#include <optional>
#include <roadsense/network.hpp>
#include <utility>
#include <vector>

namespace roadsense {

inline std::vector<SegmentIndex> all_segments(std::size_t count) {
  std::vector<SegmentIndex> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// Numbers segments from 0 in the order in which they are added, so that work on a few segments of
/// a large network can keep its notes in short arrays.
class SegmentNumbers {
 public:
  std::uint32_t size() const { return size_; }

  /// The segment's number, and whether it is new.
  std::pair<std::uint32_t, bool> add(SegmentIndex s) {
    if (slots_.size() <= 2 * std::size_t{size_}) grow();
    Slot& slot = slots_[place_of(s)];
    if (slot.segment == s) return {slot.number, false};
    slot = {s, size_++};
    return {slot.number, true};
  }

  std::optional<std::uint32_t> find(SegmentIndex s) const {
    if (size_ == 0) return {};
    const Slot& slot = slots_[place_of(s)];
    return slot.segment == s ? std::optional(slot.number) : std::nullopt;
  }

 private:
  static constexpr SegmentIndex kNone = ~SegmentIndex{0};
  struct Slot {
    SegmentIndex segment = kNone;
    std::uint32_t number = 0;
  };

  /// Of `s`, or of the free slot that it would take.
  std::size_t place_of(SegmentIndex s) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place = (s * std::uint64_t{0x9E3779B97F4A7C15U} >> 32U) & mask;
    while (slots_[place].segment != s && slots_[place].segment != kNone) place = (place + 1) & mask;
    return place;
  }

  void grow() {
    const std::size_t count = slots_.empty() ? 128 : 4 * slots_.size();
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(count))) {
      if (slot.segment != kNone) slots_[place_of(slot.segment)] = slot;
    }
  }

  /// A power of two of them, at most half taken.
  std::vector<Slot> slots_;
  std::uint32_t size_ = 0;
};

}  // namespace roadsense
