#pragma once

#include <optional>

#include "sim/render/map/scene.hpp"

namespace roadsense {

/// Where a live agent is on the screen at the scene's moment; empty for any other id.
std::optional<Pixel> agent_position(const Scene& scene, AgentId agent, const Camera& camera);

/// The nearest agent, if one lies within a pointer's reach.
std::optional<AgentId> agent_at(const Scene& scene, Pixel pointer, const Camera& camera);

/// Draws the names, the agents, closures, incidents, the selection, the overlays that the options
/// ask for, and the key to them.
void draw_overlays(Canvas& canvas, const Scene& scene, const Camera& camera);

}  // namespace roadsense
