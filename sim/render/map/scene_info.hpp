#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/io/basemap/basemap.hpp"
#include "sim/render/map/marks.hpp"
#include "sim/setup/setup.hpp"

namespace roadsense {

/// What stays the same through a run, as far as showing it goes.
struct SceneInfo {
  std::string name;
  std::shared_ptr<const Network> network;
  std::vector<double> free_flow_kmh;
  std::vector<SegmentIndex> support;
  Instant start;
  double step_s = 60;
  /// The tops of the layers' scales. They hold for the run, so that a colour keeps its meaning.
  double sd_top_kmh = 1;
  double error_top_kmh = 1;
  double age_top_min = 1;
  /// Says that the traffic is not real. Empty for a recording.
  std::string caveat = {};
  /// Where the base stations stand.
  std::vector<SegmentIndex> stations;
  /// Of the fleet. An old replay has none.
  std::vector<SensorGroup> groups = {};
  double volume_top_vph = 1200;
  /// May be null.
  std::shared_ptr<const Basemap> basemap = {};

  /// `07:15` or `2012-03-06 07:15`, with seconds where steps are not whole minutes. Simulated
  /// traffic has no date.
  std::string clock_at(double time_s) const;
  /// From the start, as in `2012-03-06 07:15 to 09:00`.
  std::string period_until(double time_s) const;
};

/// Only as much as telling the time needs.
SceneInfo clock_of(const Setup& setup);

/// With `bare`, it has only the credit for the roads.
std::shared_ptr<const Basemap> basemap_of(const Setup& setup, bool bare = false);

SceneInfo make_scene_info(const Setup& setup, std::size_t planned_steps, bool no_basemap = false);

}  // namespace roadsense
