#pragma once

#include "sim/io/probes/formats/probe_formats.hpp"
#include "sim/io/table/header.hpp"

namespace roadsense {

/// Which program wrote a table of probe records, and so how it is to be read.
struct ProbeDialect {
  enum class Writer : std::uint8_t { any, sumo, gtfs_realtime } writer = Writer::any;
  /// The scenario's, with the writer's own columns and unit filled in.
  TableOptions options;
  /// Whether the user or the table states the unit, and not just the writer's standard.
  bool states_unit = false;
  /// SUMO's vehicles are on lanes, so that a row with only an edge is a person's.
  bool has_lanes = false;
  /// It starts with the columns that a run and `match` write.
  bool may_be_own = false;
};

bool is_probe_header(Cells row);
ProbeDialect dialect_of(const ProbeSource& source);

}  // namespace roadsense
