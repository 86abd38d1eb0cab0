#pragma once

#include <roadsense/network.hpp>
#include <vector>

namespace roadsense {

struct CoveredSegment {
  SegmentIndex segment = 0;
  /// Of the segment's length. Where several speeds hold on one segment, they are weighted by it.
  double share = 1;
  bool operator==(const CoveredSegment&) const = default;
};

/// Where the speed of one detector, or of one of a vendor's links, holds.
using Cover = std::vector<CoveredSegment>;

inline double covered_length_m(const Cover& cover, const Network& network) {
  double length_m = 0;
  for (const auto& [segment, share] : cover) length_m += share * network.segment(segment).length_m;
  return length_m;
}

}  // namespace roadsense
