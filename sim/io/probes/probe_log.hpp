#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/warn.hpp"
#include "core/road/matching/track.hpp"
#include "sim/io/geo/road_map.hpp"
#include "sim/io/table/options.hpp"

namespace roadsense {

enum class ProbeClock {
  /// Seconds from `time.start`.
  offset,
  /// Seconds from the midnight before the run's start.
  of_day,
  dated,
  /// SUMO's seconds, which its other outputs count too.
  simulation
};

/// Whether a vehicle's type is the wanted one, or that with a number after it.
bool is_of_type(std::string_view own, std::string_view wanted);

struct ProbeVehicle {
  std::string name;
  /// Empty if the file gives none.
  std::string type;

  /// Whether its type is one that halts for passengers.
  bool is_bus() const;
};

/// A file of probe records as it was written, before any matching.
struct ProbeLog {
  enum class Kind {
    /// Each record is a speed on a segment, to be taken as it is.
    readings,
    /// Fixes that name their road.
    lanes,
    positions
  };

  std::filesystem::path file;
  Kind kind = Kind::readings;
  ProbeClock clock = ProbeClock::offset;
  /// By vehicle, then in the order of driving, in which the local clock may step back. There is at
  /// least one.
  std::vector<Fix> fixes;
  std::vector<ProbeVehicle> vehicles;
  double first_s = 0;
  double last_s = 0;
  bool has_speeds = false;
  bool has_noise = false;
  /// It has the columns of a table that roadsense writes.
  bool may_be_own = false;

  /// Makes the times count from `zero_s`.
  void count_from(double zero_s);
};

/// A table, GPX or SUMO's floating car data, or a folder or a zip of such files.
ProbeLog read_probe_log(const std::filesystem::path& file, const TableOptions& options,
                        const RoadMap& map, const Warn& warn);

/// Throws if the log neither has speeds nor lets them be worked out.
void require_speeds(const ProbeLog& log);

/// Keeps the vehicles of these types, or all if there are none, and of each a fix every `every_s`.
/// A type also stands for those that add a number to it, as `passenger` does for `passenger2a`.
void select_fixes(ProbeLog& log, const std::vector<std::string>& types, double every_s);

}  // namespace roadsense
