#pragma once

#include <tuple>

#include "sim/playback/player.hpp"
#include "sim/render/canvas/picture.hpp"
#include "sim/render/map/scene.hpp"
#include "sim/render/map/viewpoint.hpp"
#include "sim/render/route/time_space.hpp"

namespace roadsense {

/// A run and the way that it is being looked at, in a window or for pictures.
class ViewSession {
 public:
  ViewSession(SceneInfo its_scene_info, Player its_player)
      : scene_info(std::move(its_scene_info)),
        roads(*scene_info.network, scene_info.basemap),
        viewpoint(roads),
        player(std::move(its_player)) {}
  ViewSession(const ViewSession&) = delete;
  ViewSession& operator=(const ViewSession&) = delete;

  void follow(std::optional<AgentId> agent);
  /// Shows another run too, at the same time since its start. Throws InputError unless it is on the
  /// same roads.
  void hold_against(OtherRun run, FrameHistory history);
  /// From the next frame on. With a `magnification`, as Viewpoint's, only the extent's middle
  /// counts.
  void look_at(Extent extent, std::optional<double> magnification = {});
  /// Marks it, and shows its time-space diagram under the map. An empty one takes that away.
  void set_route(std::vector<SegmentIndex> route);
  const std::vector<SegmentIndex>& route() const { return route_; }

  /// Takes the player's moment and points the camera for it. The player must be ready.
  void compose(Box area, double ui_scale);
  Scene scene() const { return {scene_info, roads, moment, view, other_ ? &*other_ : nullptr}; }
  /// What the diagram leaves of the area.
  Box map_box() const { return map_box_; }
  void draw_diagram(Canvas& canvas) const;

  const SceneInfo scene_info;
  const RoadShapes roads;
  Viewpoint viewpoint;
  Player player;
  ViewOptions view;
  /// As it was last composed.
  Moment moment;

 private:
  void update_diagram();

  std::optional<OtherRun> other_;
  FrameHistory other_history_;
  std::optional<Extent> wanted_extent_;
  std::optional<double> wanted_magnification_;
  Box map_box_;
  Box diagram_box_;
  std::vector<SegmentIndex> route_;
  std::optional<TimeSpace> diagram_;
  /// The newest step, the agent and the choice of map that the diagram was made for.
  std::tuple<std::shared_ptr<const Snapshot>, std::optional<AgentId>, bool> diagram_made_for_;
};

}  // namespace roadsense
