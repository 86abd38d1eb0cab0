#pragma once

#include <roadsense/network.hpp>
#include <span>
#include <vector>

namespace roadsense {

/// Which segments a vehicle can get to from which. The network must outlive it.
class Reach {
 public:
  explicit Reach(const Network& network);

  /// Of the largest strongly connected part: a way leads from `s` into it, or from it to `s`. Both
  /// are false if that part is a single segment.
  bool leads_in(SegmentIndex s) const { return leads_in_[s]; }
  bool is_led_to(SegmentIndex s) const { return is_led_to_[s]; }
  /// Whether a way leads from any of the first to any of the others.
  bool connects(std::span<const SegmentIndex> from, std::span<const SegmentIndex> to) const;

 private:
  const Network& network_;
  std::vector<bool> leads_in_;
  std::vector<bool> is_led_to_;
};

}  // namespace roadsense
