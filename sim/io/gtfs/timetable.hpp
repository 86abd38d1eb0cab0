#pragma once

#include <vector>

#include "sim/io/geo/road_map.hpp"
#include "sim/io/gtfs/feed.hpp"

namespace roadsense {

/// What the buses of a feed are to drive on one network in one period. Times count from its start.
struct Timetable {
  struct Leg {
    SegmentIndex segment = 0;
    /// When the bus is due to enter it.
    float due_s = 0;
    std::uint32_t stops = 0;
    /// From arrival to departure at those stops, where the feed tells the two apart.
    float wait_s = 0;
  };

  struct Bus {
    /// Those that it serves in the period, of the routes that reach the network.
    std::vector<std::uint32_t> routes;
    /// Each of two or more linked segments. It has none if it stays off the map in the period.
    std::vector<std::vector<Leg>> stretches;
  };

  std::vector<GtfsFeed::Route> routes;
  /// All that those routes need in the period.
  std::vector<Bus> buses;
};

/// For the period from `start_s` after the midnight of `day`. `snap_m` is how far a stop or a shape
/// may lie from its road. Throws an InputError, which says when buses do run, if there is none.
Timetable make_timetable(const GtfsFeed& feed, const RoadMap& map, GtfsFeed::Day day,
                         double start_s, double duration_s, double snap_m);

}  // namespace roadsense
