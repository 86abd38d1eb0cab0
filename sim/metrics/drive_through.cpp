#include "sim/metrics/drive_through.hpp"

#include <algorithm>
#include <cmath>

#include "sim/metrics/route_time.hpp"

namespace roadsense {

void DriveThrough::drive(std::span<const double> truth_kmh, double for_s) {
  for (; !has_arrived(); ++place_, share_left_ = 1) {
    const Road& road = route_[place_];
    const double speed_kmh = road.is_known ? truth_kmh[road.segment] : NAN;
    const double crossing_s =
        std::isnan(speed_kmh) ? road.time_s : time_at_speed_s(road.length_m, speed_kmh);
    const double needed_s = share_left_ * crossing_s;
    const double spent_s = std::min(needed_s, for_s);
    time_s_ += spent_s;
    known_s_ += road.is_known ? spent_s : 0;
    for_s -= spent_s;
    if (spent_s == needed_s) continue;
    share_left_ -= spent_s / crossing_s;
    return;
  }
}

}  // namespace roadsense
