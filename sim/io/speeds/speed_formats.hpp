#pragma once

#include "sim/io/speeds/read_speeds.hpp"

// A reader for each format of recorded speeds.
namespace roadsense {

/// A wide table or a long one.
SpeedTable read_speed_table(const SpeedFile& source, const RoadMap& map, const Warn& warn);
SpeedTable read_sumo_edge_data(const SpeedFile& source, const RoadMap& map, const Warn& warn);
/// The same as CSV. Empty if the table is another.
std::optional<SpeedTable> read_sumo_edge_table(const SpeedFile& source, const RoadMap& map,
                                               const Warn& warn);

}  // namespace roadsense
