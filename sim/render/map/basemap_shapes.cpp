#include "sim/render/map/basemap_shapes.hpp"

#include <algorithm>
#include <array>

namespace roadsense {
namespace {

/// A bit for each side of `view` that the point lies beyond.
unsigned sides_beyond(Point p, const Extent& view) {
  return (p.x < view.south_west.x ? 1U : 0U) | (p.x > view.north_east.x ? 2U : 0U) |
         (p.y < view.south_west.y ? 4U : 0U) | (p.y > view.north_east.y ? 8U : 0U);
}

/// Without the corners that are too near the last to see, or that change nothing inside `view`.
void project_outline(const Basemap::Line& points, const Extent& view, double least_step,
                     const Camera& camera, Polyline& line) {
  line.clear();
  unsigned last_sides = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Pixel at = camera.to_screen(points[i]);
    const unsigned sides = sides_beyond(points[i], view);
    if (i > 0 && i + 1 < points.size()) {
      const Pixel step = at - line.back();
      if (step.dot(step) < least_step * least_step) continue;
      if ((last_sides & sides & sides_beyond(points[i + 1], view)) != 0) continue;
    }
    line.push_back(at);
    last_sides = sides;
  }
}

}  // namespace

BasemapStyle style_of(Basemap::Kind kind, const Theme& theme) {
  const auto by_theme = [&](Colour dark, Colour light) { return theme.light ? light : dark; };
  switch (kind) {
    case Basemap::Kind::park:
      return {by_theme({20, 37, 34}, {232, 243, 228})};
    case Basemap::Kind::bridge:
      return {by_theme({54, 61, 76}, {206, 206, 208}), 0, 0.1};
    case Basemap::Kind::building:
      return {by_theme({30, 35, 46}, {238, 236, 234}), 0, 0.4};
    case Basemap::Kind::railway:
      return {by_theme({62, 66, 80}, {190, 192, 200}), 0.9};
    default:
      return {by_theme({20, 40, 64}, {214, 231, 244}), 0.9};
  }
}

BasemapShapes::BasemapShapes(std::shared_ptr<const Basemap> basemap)
    : basemap_(basemap ? std::move(basemap) : std::make_shared<const Basemap>()) {
  for (const Basemap::Feature& feature : basemap_->features) {
    Extent& extent = extents_.emplace_back(Extent{{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}});
    for (const Basemap::Line& line : feature.lines) {
      for (const Point point : line) extent.include(point);
    }
  }
}

void BasemapShapes::draw(Surface& surface, const Camera& camera) const {
  constexpr double kWidestLineM = 100;
  constexpr double kLeastPixels = 2;
  const Extent view = camera.visible(kLeastPixels + kWidestLineM * camera.pixels_per_m);
  std::vector<Polyline> lines;
  for (std::size_t i = 0; i < extents_.size(); ++i) {
    const Basemap::Feature& feature = basemap_->features[i];
    if (!extents_[i].meets(view)) continue;
    const BasemapStyle style = style_of(feature.kind, *camera.theme);
    if (camera.pixels_per_m < style.least_pixels_per_m * camera.ui_scale) continue;
    const bool is_area = feature.width_m == 0;
    if (is_area && distance(extents_[i].south_west, extents_[i].north_east) * camera.pixels_per_m <
                       2 * kLeastPixels)
      continue;
    lines.resize(feature.lines.size());
    for (std::size_t k = 0; k < lines.size(); ++k)
      project_outline(feature.lines[k], view, kLeastPixels, camera, lines[k]);
    if (is_area) {
      surface.fill_rings(lines, style.colour);
      continue;
    }
    const double width =
        std::max(feature.width_m * camera.pixels_per_m, style.least_width * camera.ui_scale);
    for (const Polyline& line : lines) surface.line(line, width, style.colour);
  }
}

}  // namespace roadsense
