#pragma once

#include <filesystem>

#include "core/road/demand_table.hpp"
#include "sim/io/probes/probe_log.hpp"

namespace roadsense {
struct DemandFile {
  /// It has at least one row, and each has a route. Times are on the file's own clock.
  DemandTable table;
  ProbeClock clock = ProbeClock::offset;
};

/// A table of trips, a table of flows between zones, or TNTP's. Of `options`, only those for times
/// count.
DemandFile read_demand(const std::filesystem::path& file, const TableOptions& options,
                       const RoadMap& map, const Warn& warn);

}  // namespace roadsense
