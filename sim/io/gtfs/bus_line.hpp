#pragma once

#include <span>
#include <vector>

#include "core/road/matching/map_matcher.hpp"

namespace roadsense {

/// The way of the trips that share their stops and their shape. Distances count along that way.
struct BusLine {
  std::vector<double> stops_m;
  /// Its unbroken parts on the network. Between them it is off the map, or on a way for buses
  /// alone.
  std::vector<std::vector<Leg>> stretches;
};

/// With no shape, or one that does not pass the stops, it takes likely roads from stop to stop.
BusLine lay_bus_line(std::span<const Point> stops, std::span<const Point> shape,
                     MapMatcher& matcher);

}  // namespace roadsense
