#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "core/road/speeds.hpp"

namespace roadsense {

inline constexpr SegmentIndex kNoSegment = std::numeric_limits<SegmentIndex>::max();

/// One report of a vehicle, as it was logged. What it does not say is NaN.
struct Fix {
  double time_s = 0;
  Point point{NAN, NAN};
  double speed_kmh = NAN;
  double noise_kmh = NAN;
  /// Degrees clockwise from north.
  float heading = NAN;
  /// How far along `segment` it is, from 0 to 1.
  float share = NAN;
  /// Where the log itself names the road.
  SegmentIndex segment = kNoSegment;
  AgentId agent = 0;
  /// The log says that it was interrupted before this fix.
  bool starts_trip = false;
};

/// A segment of a route. Distances count along the route.
struct Leg {
  SegmentIndex segment = 0;
  double start_m = 0;
  double end_m = 0;
};

/// A fix as a place on its route.
struct TrackPoint {
  double time_s = 0;
  /// It never falls from one point to the next.
  double along_m = 0;
  std::size_t leg = 0;
  double speed_kmh = NAN;
  double noise_kmh = NAN;
  /// How far from the road the fix was.
  double away_m = 0;
  /// Where the fix itself was. NaN if it named its road.
  Point fix{NAN, NAN};
};

/// An unbroken drive of one vehicle over linked segments. Its first and last legs have a point.
struct Track {
  AgentId agent = 0;
  std::vector<Leg> legs;
  std::vector<TrackPoint> points;
  /// The standard deviation of the fixes about the road.
  double scatter_m = 0;
  /// How many of the first points, and of the last, were made while the vehicle turned round. Two
  /// tracks that meet at a turn share one fix.
  std::size_t turning_at_start = 0;
  std::size_t turning_at_end = 0;
};

}  // namespace roadsense
