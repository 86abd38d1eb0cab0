#include "sim/traffic/vehicles/traffic_day.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/step_time.hpp"

namespace roadsense {
double DemandProfile::at(double time_s) const {
  if (!daily) {
    if (hourly.empty()) return 1;
    return hourly[static_cast<std::size_t>(
        std::clamp(time_s / kHourS, 0.0, static_cast<double>(hourly.size() - 1)))];
  }
  // At each full hour.
  constexpr std::array<double, 25> kWorkingDay{0.10, 0.06, 0.04, 0.04, 0.06, 0.14, 0.40, 0.86, 1.00,
                                               0.66, 0.56, 0.56, 0.60, 0.60, 0.60, 0.68, 0.82, 0.96,
                                               0.88, 0.62, 0.42, 0.32, 0.24, 0.16, 0.10};
  const double days = (clock_s + time_s) / kDayS;
  const double hour = std::min(24 * (days - std::floor(days)), 23.999);
  const auto before = static_cast<std::size_t>(hour);
  return std::lerp(kWorkingDay[before], kWorkingDay[before + 1], hour - std::floor(hour));
}

}  // namespace roadsense
