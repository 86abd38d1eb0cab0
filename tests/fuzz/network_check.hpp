#pragma once

#include <cmath>
#include <string>

#include "sim/io/network/read_network.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace roadsense::fuzz {

/// The file must be refused, or give roads that a model can compute with.
inline void check_network(const char* file) {
  allow_refusal([&] {
    const RoadMap map = read_network({.file = file}, [](const std::string& /*text*/) {});
    for (const Segment& segment : map.network.segments()) {
      const double limit_kmh = segment.speed_limit_kmh.value_or(1);
      expect(segment.length_m > 0 && segment.lanes > 0 && limit_kmh > 0);
      expect_moderate(segment.length_m + limit_kmh);
      for (const Point& point : segment.shape) expect_moderate(std::hypot(point.x, point.y));
    }
  });
}

}  // namespace roadsense::fuzz
