#pragma once

#include "sim/playback/player.hpp"
#include "sim/render/picture.hpp"
#include "sim/render/scene.hpp"
#include "sim/render/viewpoint.hpp"

namespace roadsense {

/// A run and the way that it is being looked at, in a window or for pictures.
struct Showing {
  Showing(Stage its_stage, Player its_player)
      : stage(std::move(its_stage)),
        roads(*stage.network),
        viewpoint(roads),
        player(std::move(its_player)) {}
  Showing(const Showing&) = delete;
  Showing& operator=(const Showing&) = delete;

  void follow(std::optional<AgentId> agent);
  /// Takes the player's moment and points the camera for it. The player must be ready.
  void compose(Box area, double ui_scale);
  Scene scene() const { return {stage, roads, moment, look}; }

  const Stage stage;
  const RoadShapes roads;
  Viewpoint viewpoint;
  Player player;
  Look look;
  /// As it was last composed.
  Moment moment;
};

}  // namespace roadsense
