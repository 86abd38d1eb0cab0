#pragma once

#include <filesystem>

#include "sim/io/table/table_writer.hpp"
#include "sim/setup/setup.hpp"

namespace roadsense {

struct MatchedProbes {
  /// It has no prior.
  Setup setup;
  /// One for each segment driven, with NaN for a speed that is not known. Times are on `clock`.
  ProbeRecords records;
  /// The file's own, but SUMO's seconds become seconds from `time.start`.
  ProbeClock clock = ProbeClock::offset;
};

/// Finds the roads that the vehicles of a file drove, and how fast.
MatchedProbes match_probes(const Scenario& scenario, const std::filesystem::path& observations,
                           const Warn& warn);

/// `time,agent,segment,speed`, which the same scenario reads back.
void write_matched(TableWriter& table, const MatchedProbes& matched);

}  // namespace roadsense
