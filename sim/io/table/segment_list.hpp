#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/warn.hpp"
#include "sim/io/geo/road_map.hpp"

namespace roadsense {

/// The segments of ids between commas, in their order. Errors name `flag`.
std::vector<SegmentIndex> segments_named(const std::string& ids, const Network& network,
                                         const std::string& flag);

/// From a table with a column of segments, or from a file of bare ids. Each comes once, in the
/// file's order.
std::vector<SegmentIndex> read_segment_list(const std::filesystem::path& file, const RoadMap& map,
                                            const Warn& warn);

}  // namespace roadsense
