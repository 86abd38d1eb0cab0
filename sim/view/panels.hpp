#pragma once

#include "sim/view/desk.hpp"

// Each is called during a frame of the Gui, with the showing composed.
namespace roadsense {

/// Layers, overlays, charts and experiments.
void side_panel(Desk& desk, Box box);
/// Play, step, speed and the timeline.
void transport_bar(Desk& desk, Box box);
/// What floats over the map: the hovered road, the selection, the notice and the help.
void cards(Desk& desk);

}  // namespace roadsense
