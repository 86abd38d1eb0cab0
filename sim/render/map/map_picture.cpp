#include "sim/render/map/map_picture.hpp"

#include "sim/render/canvas/picture.hpp"
#include "sim/render/canvas/svg_canvas.hpp"
#include "sim/render/map/map_parts.hpp"

namespace roadsense {
namespace {

void draw_pins(Canvas& canvas, std::span<const MapPin> pins, const RoadShapes& roads,
               const Camera& camera) {
  constexpr std::size_t kMostNumbered = 120;
  const double ui = camera.ui_scale;
  // Backwards, so that the first lie on top.
  for (auto pin = pins.rbegin(); pin != pins.rend(); ++pin) {
    const Pixel at = roads.middle_of(pin->segment, camera);
    const bool numbered = !pin->label.empty() && pins.size() <= kMostNumbered;
    const double radius = (numbered ? 9.5 : 4.5) * ui;
    canvas.disc(at, radius + 1.5 * ui, camera.theme->ground);
    canvas.disc(at, radius, pin->label.empty() ? camera.theme->support : camera.theme->agent);
    if (numbered) canvas.text(at, pin->label, {11 * ui, camera.theme->ground, Align::centre, true});
  }
}

void draw_map(Canvas& canvas, const Network& network, const Layer& layer,
              const PictureOptions& options) {
  const Box area{0, 0, 1.0 * options.width, 1.0 * options.height};
  const RoadShapes roads(network, options.basemap);
  Camera camera = fitted_camera(roads, area, ui_scale_for(area));
  camera.theme = options.light ? &kLightTheme : &kDarkTheme;
  canvas.fill(area, camera.theme->ground, 0);
  draw_roads(canvas, roads, layer, camera);
  std::vector<Pixel> pins;
  pins.reserve(options.pins.size());
  for (const MapPin& pin : options.pins) pins.push_back(roads.middle_of(pin.segment, camera));
  draw_names(canvas, roads, camera, pins);
  draw_pins(canvas, options.pins, roads, camera);
  draw_caveat(canvas, options.caveat, false, camera);
  draw_heading(canvas, layer.title, options.subtitle, Align::left, camera);
  draw_legend(canvas, layer, camera);
  draw_scale_bar(canvas, roads.surroundings().basemap().credit, camera);
}

}  // namespace

std::string map_picture(const Network& network, const Layer& layer, const PictureOptions& options) {
  Picture picture(options.width, options.height);
  draw_map(picture, network, layer, options);
  return picture.png();
}

std::string map_pixels(const Network& network, const Layer& layer, const PictureOptions& options) {
  Picture picture(options.width, options.height);
  draw_map(picture, network, layer, options);
  return std::string(picture.pixels());
}

std::string map_svg(const Network& network, const Layer& layer, const PictureOptions& options) {
  SvgCanvas canvas(options.width, options.height, layer.title);
  draw_map(canvas, network, layer, options);
  return canvas.svg();
}

}  // namespace roadsense
