#pragma once

#include <roadsense/network.hpp>
#include <span>
#include <vector>

namespace roadsense {

/// What the map says of how a segment's traffic meets the junctions at its ends.
struct Approach {
  Control control = Control::unknown;
  bool goes_straight_on = true;
  bool comes_straight_in = true;
  /// From its end to a signal farther on, whose queue may reach it; infinite if none is near.
  float to_signal_m = 0;
  /// Of its speed between junctions, what is left after the usual delay at them.
  float speed_share = 1;
  /// The variance that the junctions put on one vehicle's time over it, relative to the squared
  /// mean.
  float crossing_variance = 0;
};

/// One for each segment, or none if the network has no junctions.
std::vector<Approach> approaches_of(const Network& network, std::span<const double> free_flow_kmh);

}  // namespace roadsense
