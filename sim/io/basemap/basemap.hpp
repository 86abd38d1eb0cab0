#pragma once

#include <cstdint>
#include <roadsense/network.hpp>
#include <string>
#include <vector>

namespace roadsense {

/// What lies around the roads, in the metres of their network.
struct Basemap {
  /// In the order of drawing. Replays hold these numbers.
  enum class Kind : std::uint8_t { sea, park, water, river, bridge, building, railway };
  static constexpr std::size_t kKinds = 7;

  using Line = std::vector<Point>;

  struct Feature {
    Kind kind = Kind::park;
    /// An area is what lies inside an odd number of these.
    std::vector<Line> lines;
    /// 0 for an area.
    double width_m = 0;
  };

  struct Place {
    std::string name;
    Point at;
    /// 0 for a town or a city, 1 for a suburb or a village, and 2 for anything smaller.
    int rank = 0;
  };

  std::vector<Feature> features;
  std::vector<Place> places;
  /// Whose data the roads and all of this are, where that must be said.
  std::string credit;
};

}  // namespace roadsense
