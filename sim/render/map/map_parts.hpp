#pragma once

#include <array>
#include <string>

#include "sim/render/map/layer.hpp"
#include "sim/render/map/road_shapes.hpp"

// The parts of a map, the same in a picture and in the window.
namespace roadsense {

/// Where the headings, the legend and the scale bar lie.
std::array<Box, 4> card_corners(Box pane, double ui_scale);

/// A camera that shows all roads in `pane`, as large as the title and the legend allow.
Camera fitted_camera(const RoadShapes& roads, Box pane, double ui_scale);

/// The UI scale at which a picture of this size looks like one of 1280 by 720.
double ui_scale_for(Box area);

/// With the basemap under them.
void draw_roads(Surface& surface, const RoadShapes& roads, const Layer& layer,
                const Camera& camera);

/// At the pane's top left or right.
void draw_heading(Canvas& canvas, const std::string& title, const std::string& subtitle, Align side,
                  const Camera& camera);
/// Under the heading at the top right, or in its place: the warning that the traffic is generated.
void draw_caveat(Canvas& canvas, const std::string& caveat, bool under_heading,
                 const Camera& camera);
/// With its numbers under it.
void draw_colour_bar(Canvas& canvas, const Layer& layer, Box bar, const Camera& camera);
/// At the bottom left.
void draw_legend(Canvas& canvas, const Layer& layer, const Camera& camera);
/// At the bottom right, over the credit for the map's data.
void draw_scale_bar(Canvas& canvas, const std::string& credit, const Camera& camera);

struct KeyEntry {
  std::string label;
  std::function<void(Pixel)> draw_symbol;
};
/// Over the legend: what the markers stand for.
void draw_key(Canvas& canvas, std::span<const KeyEntry> entries, const Camera& camera);

}  // namespace roadsense
