#pragma once

#include <roadsense/network.hpp>
#include <roadsense/random.hpp>
#include <span>
#include <vector>

namespace roadsense {

struct RandomIncident {
  static constexpr double kShortestS = 600;
  static constexpr double kLongestS = 2100;

  SegmentIndex segment = 0;
  double after_s = 0;
  double duration_s = 0;
  double severity = 0;
};

/// Those of one period. `rate` counts incidents an hour on a thousand segments, and `risk` has the
/// running sums of each segment's share of them.
std::vector<RandomIncident> random_incidents(double rate, std::span<const double> risk,
                                             double period_s, Random& random);

}  // namespace roadsense
