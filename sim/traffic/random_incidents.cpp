#include "sim/traffic/random_incidents.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/step_time.hpp"

namespace roadsense {

std::vector<RandomIncident> random_incidents(double rate, std::span<const double> risk,
                                             double period_s, Random& random) {
  std::vector<RandomIncident> all;
  if (rate <= 0) return all;
  const double mean_gap_s = kHourS * 1000 / (rate * static_cast<double>(risk.size()));
  const auto gap_s = [&] { return -mean_gap_s * std::log(1 - random.uniform()); };
  double after_s = gap_s();
  while (after_s < period_s) {
    const auto head = std::ranges::lower_bound(risk, random.uniform() * risk.back());
    const double duration_s =
        std::lerp(RandomIncident::kShortestS, RandomIncident::kLongestS, random.uniform());
    all.push_back({static_cast<SegmentIndex>(head - risk.begin()), after_s, duration_s,
                   std::lerp(0.65, 0.9, random.uniform())});
    after_s += gap_s();
  }
  return all;
}

}  // namespace roadsense
