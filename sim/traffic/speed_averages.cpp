#include "sim/traffic/speed_averages.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/base/step_time.hpp"

namespace roadsense {

void SpeedAverages::note(TrafficTotals totals) {
  totals.vehicles = std::vector<double>();
  earlier_.push_back(std::move(totals));
  ++notes_;
  // In case it is not asked at every step.
  if (static_cast<double>(earlier_.size()) > period_s_ / step_s_ + 3) earlier_.pop_front();
}

void SpeedAverages::fill(double time_s, const TrafficTotals& now, std::span<double> speeds_kmh) {
  while (earlier_.size() > 1 &&
         has_reached(time_s, static_cast<double>(notes_ - earlier_.size() + 1) * step_s_)) {
    earlier_.pop_front();
  }
  const TrafficTotals& then = earlier_.front();
  parallel_each(speeds_kmh.size(), [&](std::size_t s) {
    const double metres = std::max(now.metres[s] - then.metres[s], 0.0);
    const double missing_m = std::max(network_.segment(s).length_m - metres, 0.0);
    speeds_kmh[s] = 3.6 * (metres + missing_m) /
                    (now.seconds[s] - then.seconds[s] + 3.6 * missing_m / empty_kmh_[s]);
  });
}

}  // namespace roadsense
