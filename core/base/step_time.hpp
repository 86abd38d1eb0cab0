#pragma once

#include <cmath>

namespace roadsense {

inline constexpr double kHourS = 3600;
inline constexpr double kDayS = 24 * kHourS;

// Three steps of 0.1 s must reach 0.3 s, whatever the rounding.
inline constexpr double kTimeSlack = 1e-6;

inline bool has_reached(double time_s, double due_s) { return time_s >= due_s - kTimeSlack; }

/// How many steps come before `time_s` is reached.
inline double steps_before(double time_s, double step_s) {
  return std::ceil((time_s - kTimeSlack) / step_s);
}

}  // namespace roadsense
