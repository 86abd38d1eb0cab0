#pragma once

#include <cstdint>
#include <roadsense/network.hpp>
#include <vector>

namespace roadsense {

/// Cuts the network into at most `most` compact regions, of 16 segments or more on average, and
/// returns each segment's region. Islands join region 0.
std::vector<std::uint32_t> regions_of(const Network& network, std::size_t most);

}  // namespace roadsense
