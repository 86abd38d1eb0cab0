#include "sim/engine/bus_driver.hpp"

#include <algorithm>
#include <cmath>

namespace roadsense {
namespace {

/// That anybody gets on or off at a stop.
constexpr double kCallChance = 0.7;
/// For braking and the doors, and then on average for the passengers.
constexpr double kLeastDwellS = 10;
constexpr double kBoardingS = 12;

}  // namespace

std::optional<SegmentIndex> BusDriver::set_out(double time_s, const OpenRoads& roads) {
  for (; !is_done(); ++stretch_, leg_ = 0) {
    const std::vector<Timetable::Leg>& legs = bus_->stretches[stretch_];
    for (; leg_ + 1 < legs.size(); ++leg_) {
      if (legs[leg_].due_s > time_s) return {};
      if (!roads.is_closed(legs[leg_].segment)) return legs[leg_++].segment;
    }
  }
  return {};
}

std::optional<NextRoad> BusDriver::turn(const OpenRoads& roads) {
  const std::vector<Timetable::Leg>& legs = bus_->stretches[stretch_];
  if (leg_ == legs.size() || roads.is_closed(legs[leg_].segment)) return {};
  const Timetable::Leg& leg = legs[leg_++];
  return NextRoad{leg.segment, draw_halt_s(leg)};
}

double BusDriver::draw_halt_s(const Timetable::Leg& leg) {
  double dwell_s = 0;
  for (std::uint32_t stop = 0; stop < leg.stops; ++stop) {
    if (passengers_.uniform() < kCallChance)
      dwell_s += kLeastDwellS - kBoardingS * std::log1p(-passengers_.uniform());
  }
  return std::max<double>(dwell_s, leg.wait_s);
}

}  // namespace roadsense
