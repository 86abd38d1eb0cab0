#pragma once

#include <span>
#include <vector>

#include "sim/render/canvas/canvas.hpp"

namespace roadsense {

/// The way from corner `i` to the same corner of a line that runs one pixel to the right.
Pixel right_of_corner(std::span<const Pixel> line, std::size_t i);

/// The part between two shares of the line's length. It has at least one point if `line` has.
Polyline part_of(std::span<const Pixel> line, double from_share, double to_share);

double distance_to(std::span<const Pixel> line, Pixel point);

}  // namespace roadsense
