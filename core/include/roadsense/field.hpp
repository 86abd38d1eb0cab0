#pragma once

#include <vector>

namespace roadsense {

/// The speed on every segment as it is believed to be, in km/h, by SegmentIndex.
struct Field {
  std::vector<double> mean;
  /// Of the true speed, without sensor noise.
  std::vector<double> sd;
};

}  // namespace roadsense
