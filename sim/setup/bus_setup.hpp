#pragma once

#include <vector>

#include "sim/io/gtfs/timetable.hpp"
#include "sim/setup/setup.hpp"

namespace roadsense {

/// The day whose timetable a group drives. Where nothing gives a date, it is a typical weekday,
/// which becomes the group's `day`. The traffic keeps its own date, so it is the same with any feed
/// or none.
GtfsFeed::Day settle_service_day(FleetGroup& group, const GtfsFeed& feed, const Setup& setup,
                                 bool start_has_date, const Warn& warn);

/// Counts the group's buses, and refuses routes that the feed lacks.
void count_buses(FleetGroup& group, const Timetable& timetable, const Warn& warn);

/// The places in the timetable of the routes that the group may equip.
std::vector<std::uint32_t> routes_of(const FleetGroup& group, const Timetable& timetable);

/// Those of the buses that it equips, in order. A larger share holds the buses of a smaller one.
std::vector<std::size_t> buses_of(const FleetGroup& group, const Timetable& timetable,
                                  std::uint64_t seed);

}  // namespace roadsense
