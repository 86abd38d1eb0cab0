#pragma once

#include <algorithm>

namespace roadsense {

/// The time to drive a length at a speed. Even a jam creeps, and even a stub takes a moment.
inline double driving_time_s(double length_m, double speed_kmh) {
  return std::max(1.0, 3.6 * length_m / std::max(speed_kmh, 3.0));
}

}  // namespace roadsense
