#pragma once

#include <span>
#include <vector>

#include "core/road/matching/track.hpp"

namespace roadsense {

/// Longer than a red light or a stop in a queue lasts.
inline constexpr double kParkedAfterS = 300;

/// The points of a track, from `first` to `last`, between which its time says nothing of traffic.
struct Pause {
  std::size_t first = 0;
  std::size_t last = 0;
  enum class Cause { parked, dwell, turning } cause = Cause::parked;
};

/// For each track, where it was parked, dwelt at a stop or turned round. Stops are found from the
/// tracks: they are the spots at which many of the vehicles that pass halt, where no junction
/// explains it. `is_bus` goes by agent.
std::vector<std::vector<Pause>> find_pauses(std::span<const Track* const> tracks,
                                            const std::vector<bool>& is_bus);

}  // namespace roadsense
