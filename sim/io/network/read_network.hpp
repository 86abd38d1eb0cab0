#pragma once

#include <roadsense/error.hpp>

#include "core/base/warn.hpp"
#include "sim/io/geo/road_map.hpp"
#include "sim/io/network/options.hpp"

namespace roadsense {

/// Reads the file or the tables that `options` name, or generates the city.
RoadMap read_network(const NetworkOptions& options, const Warn& warn);

/// Empty unless the network is read from OpenStreetMap's own XML or PBF.
std::filesystem::path osm_file_of(const NetworkOptions& options);

}  // namespace roadsense
