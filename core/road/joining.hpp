#pragma once

#include <roadsense/network.hpp>
#include <vector>

namespace roadsense {

/// The `wanted` segments, and short ways between those in the network's largest strongly connected
/// part, so that each of these can be reached from every other.
std::vector<bool> joined_up(const Network& network, std::vector<bool> wanted);

}  // namespace roadsense
