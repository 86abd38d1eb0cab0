#pragma once

#include <filesystem>

#include "sim/io/table/options.hpp"

namespace roadsense {

struct SpeedFile {
  std::filesystem::path file;
  TableOptions table;
  /// For a table with no time column.
  std::optional<Instant> start;
  std::filesystem::path locations;
  bool operator==(const SpeedFile&) const = default;
};

}  // namespace roadsense
