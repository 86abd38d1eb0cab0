#pragma once

#include <vector>

#include "sim/render/map/layer.hpp"
#include "sim/render/map/road_shapes.hpp"
#include "sim/render/map/view_options.hpp"

namespace roadsense {

/// A run on the same roads, to hold the scene's own against.
struct OtherRun {
  SceneInfo scene_info;
  /// Of the scene's own run, and of this one.
  std::array<std::string, 2> names;
  Moment moment = {};
};

/// One instant of a run as the user wants to see it.
struct Scene {
  const SceneInfo& scene_info;
  const RoadShapes& roads;
  const Moment& moment;
  const ViewOptions& view;
  const OtherRun* other = nullptr;

  /// Null where the best of all agents' maps is shown.
  const OwnMap* own_map() const { return view.best_map ? nullptr : moment.own_map.get(); }
  const Field& field() const { return own_map() != nullptr ? own_map()->field : moment.now->field; }
};

std::size_t pane_count(const ViewOptions& view, bool has_other_run);

/// A layer for each pane.
std::vector<Layer> layers_of(const Scene& scene);

/// Of one pane: its vehicles and signals.
void draw_traffic(Surface& surface, const Scene& scene, std::size_t pane, const Camera& camera);

/// Draws all that lies on top of the traffic: names, overlays, agents, headings, legend and scale
/// bar.
void draw_above_roads(Canvas& canvas, const Scene& scene, const std::vector<Layer>& layers,
                      const std::vector<Camera>& cameras);

/// Draws all of it.
void draw_scene(Canvas& canvas, const Scene& scene, const std::vector<Camera>& cameras);

}  // namespace roadsense
