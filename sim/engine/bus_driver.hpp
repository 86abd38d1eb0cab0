#pragma once

#include <optional>
#include <roadsense/random.hpp>

#include "core/road/open_roads.hpp"
#include "sim/io/gtfs/timetable.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

/// Takes one bus through its timetable. It never sets out early, and on the road the traffic
/// decides.
class BusDriver {
 public:
  /// The bus must outlive it.
  BusDriver(const Timetable::Bus& bus, const Random& passengers)
      : bus_(&bus), passengers_(passengers) {}

  /// Where it comes onto the map, if it is due to by `time_s`.
  std::optional<SegmentIndex> set_out(double time_s, const OpenRoads& roads);
  /// At the end of a segment. Empty as it leaves the map, which it also does for a diversion round
  /// a closed road.
  std::optional<NextRoad> turn(const OpenRoads& roads);
  bool is_done() const { return stretch_ == bus_->stretches.size(); }

 private:
  double draw_halt_s(const Timetable::Leg& leg);

  const Timetable::Bus* bus_;
  Random passengers_;
  /// What it is to drive next.
  std::size_t stretch_ = 0;
  std::size_t leg_ = 0;
};

}  // namespace roadsense
