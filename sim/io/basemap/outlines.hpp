#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "sim/io/basemap/basemap.hpp"

namespace roadsense {

struct Bounds {
  Point low{HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL};

  void include(Point p);
  bool holds(Point p) const {
    return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y;
  }
  bool meets(const Bounds& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
           other.low.y <= high.y;
  }
};

bool is_ring(const Basemap::Line& line);

/// Joins the lines that share an end. Unless `directed`, it may turn them round.
std::vector<Basemap::Line> joined_lines(std::vector<Basemap::Line> lines, bool directed);

/// Makes rings of what an extract's edge has left of an area, by joining the nearest loose ends.
std::vector<Basemap::Line> closed_rings(std::vector<Basemap::Line> lines);

/// The rings of the sea inside `frame`. It lies to the right of each of the joined `coasts`. One
/// that stops short goes straight on to the frame's nearest side.
std::vector<Basemap::Line> sea_rings(std::span<const Basemap::Line> coasts, const Bounds& frame);

bool is_inside(std::span<const Basemap::Line> rings, Point point);

}  // namespace roadsense
