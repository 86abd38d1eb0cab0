#pragma once

#include <cstdint>
#include <span>

#include "sim/io/network/road_tags.hpp"

namespace roadsense {
/// A signal or a sign on one of OpenStreetMap's nodes.
struct TrafficSign {
  /// Which traffic it is for, by the direction in which its way is drawn.
  enum class Facing : std::uint8_t { unstated, forward, backward, all };

  Control control = Control::unknown;
  Facing facing = Facing::unstated;

  /// Whether it holds for every road that comes to its node.
  bool governs_junction() const;
};

TrafficSign read_sign(const Tags& node);

/// What the signs along a segment say of its end. `signs` go with `shape`, which is in degrees.
Control control_at_end(std::span<const TrafficSign> signs, std::span<const Point> shape,
                       TrafficSign::Facing direction, bool is_one_way);

}  // namespace roadsense
