#pragma once

#include <vector>

#include "core/base/step_time.hpp"
#include "core/model/history/history.hpp"
#include "core/model/parameters.hpp"
#include "core/model/prior.hpp"

// Made-up roads and speeds for testing priors.
namespace roadsense::test {

/// Thursday 1 March 2012, 00:00.
inline constexpr double kThursday = 15400 * kDayS;

/// Segments some 200 m apart on a jittered grid, with links missing at random. The last has no
/// links and no length. Every third has a limit of 70 km/h, and the others of 50.
Network patchy_town(std::size_t segments, std::uint64_t seed = 1);

/// Every five minutes from kThursday: 60 km/h, down to 30 at 08:00 on working days. On top of that
/// comes slow noise, thrice as strong in the rush, which segments 2k and 2k + 1 share.
SpeedGrid commuter_speeds(std::size_t segments, double days);

/// With a detector on each segment. The last row holds for five minutes.
SpeedTable as_recorded(const SpeedGrid& grid);

std::vector<SegmentIndex> all_segments(std::size_t count);

/// The kernel among all segments, column after column.
std::vector<double> whole(const Kernel& kernel);

/// A draw from a prior of mean 50 km/h with the given kernel, memory and flicker, every five
/// minutes from kThursday.
SpeedGrid draw_speeds(const Kernel& kernel, const Parameters& parameters, std::size_t rows);

}  // namespace roadsense::test
