#pragma once

#include <filesystem>

#include "sim/io/probes/probe_log.hpp"

namespace roadsense {

class LogBuilder;

struct ProbeSource {
  const std::filesystem::path& file;
  const TableOptions& options;
  const RoadMap& map;
  const Warn& warn;
  /// For one of several files, the name of the vehicle that it stands for. Else empty.
  std::string vehicle;
};

/// What a reader found out about its file.
struct ProbeFile {
  ProbeLog::Kind kind = ProbeLog::Kind::positions;
  ProbeClock clock = ProbeClock::dated;
  /// Who says what unit the speeds have.
  enum class Unit : std::uint8_t { nobody, format, user } unit = Unit::format;
  /// No column was found to tell the vehicles apart, though the table has columns that could.
  bool may_mix_vehicles = false;
  bool may_be_own = false;
};

// Each adds a file's fixes to `log`.

/// SUMO's floating car data as CSV is such a table too.
ProbeFile read_probe_table(const ProbeSource& source, LogBuilder& log);
ProbeFile read_gpx(const ProbeSource& source, LogBuilder& log);
ProbeFile read_sumo_fcd(const ProbeSource& source, LogBuilder& log);

}  // namespace roadsense
