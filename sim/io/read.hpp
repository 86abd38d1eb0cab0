#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/warn.hpp"
#include "core/road/speeds.hpp"
#include "sim/scenario/scenario.hpp"

// The way in for users' data, whatever its format.
namespace roadsense {

class Projection;

struct LeftOut {
  std::string reason;
  std::size_t count = 0;
};

struct RoadMap {
  Network network;
  /// Null where the network has no place on Earth.
  std::shared_ptr<const Projection> projection;
  std::vector<LeftOut> left_out;
  /// Sorted ids of roads that the source has and the network lacks. Speeds may well name them.
  std::vector<std::string> left_out_ids;
};

/// Reads the file or the tables that `options` name, or generates the city.
RoadMap read_network(const NetworkOptions& options, const Warn& warn);

SpeedTable read_speeds(const SpeedFile& source, const RoadMap& map, const Warn& warn);

struct ProbeRecords {
  /// In time order, on the file's own clock. Agents count from 0.
  std::vector<Observation> observations;
  std::vector<std::string> agent_names;
  bool dated = false;
  /// The times count from the midnight before the run's start.
  bool of_day = false;
};

/// For `positions`, a record needs no speed, and NaN stands for one that it lacks.
enum class ProbeUse { speeds, positions };

ProbeRecords read_probes(const std::filesystem::path& file, const TableOptions& options,
                         ProbeUse use, const RoadMap& map, const Warn& warn);

}  // namespace roadsense
