#pragma once

#include <roadsense/network.hpp>
#include <span>
#include <string>
#include <vector>

#include "sim/render/map/camera.hpp"

namespace roadsense {

class RoadShapes;

/// The segments that share a name.
struct Street {
  std::string name;
  /// In the order in which they are tried for the name: first a few from its middle outwards.
  std::vector<SegmentIndex> segments;
  Extent extent;
};

/// The longest and widest first. `weights` are the segments' relative widths.
std::vector<Street> streets_of(const Network& network, std::span<const double> weights);

/// Those whose names hold `words`, whatever their case and accents. One of just that name is first.
std::vector<const Street*> find_streets(std::span<const Street> streets, std::string_view words);

/// Writes as many names of places and streets as stay well apart. A name is hidden while one of the
/// `markers` is on it: to move it would make it jump as they drive.
void draw_names(Canvas& canvas, const RoadShapes& roads, const Camera& camera,
                std::span<const Pixel> markers);

}  // namespace roadsense
