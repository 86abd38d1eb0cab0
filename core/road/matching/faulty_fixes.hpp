#pragma once

#include <span>
#include <vector>

#include "core/road/matching/track.hpp"

namespace roadsense {

/// One trip without what trackers report in place of nothing: the last position again while there
/// is no signal, and a speed of 0 while the vehicle moves.
std::vector<Fix> without_stand_ins(std::span<const Fix> trip);

}  // namespace roadsense
