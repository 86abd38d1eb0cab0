#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/io/basemap/basemap.hpp"
#include "sim/io/output/result_files.hpp"
#include "sim/metrics/snapshot.hpp"
#include "sim/setup/setup.hpp"

namespace roadsense {

struct FieldLook {
  /// Whose map it is.
  std::string title;
  /// As SceneInfo::clock_at gives it.
  std::string time;
  std::string caveat = {};
  bool light = false;
  /// By segment, or empty: how many records there are, and whether nothing was learned of it.
  std::span<const std::uint32_t> readings;
  std::vector<bool> unknown;
  /// `map.svg` too.
  bool svg = false;
  std::shared_ptr<const Basemap> basemap = {};
};

/// The files that `run` and `predict` both have: `field.csv`, `map.png` and, where the network has
/// a place on Earth, `field.geojson`. `setup` and `snapshot` must outlive them.
void add_field_files(ResultFiles& files, const Setup& setup, const Snapshot& snapshot,
                     const FieldLook& look);

}  // namespace roadsense
