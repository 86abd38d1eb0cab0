#include "sim/render/map/viewpoint.hpp"

#include <algorithm>

#include "sim/render/map/map_parts.hpp"

namespace roadsense {

void Viewpoint::lay_out(Box area, std::size_t panes, double ui_scale, const Theme& theme) {
  panes_ = panes;
  camera_.theme = &theme;
  const Box pane{area.x, area.y, std::ceil(area.width / panes_), area.height};
  if (pane == camera_.pane && ui_scale == camera_.ui_scale) return;
  const bool fitted = camera_ == whole_;
  whole_ = fitted_camera(roads_, pane, ui_scale);
  camera_.pane = pane;
  camera_.ui_scale = ui_scale;
  if (fitted) fit();
}

std::vector<Camera> Viewpoint::cameras() const {
  std::vector<Camera> cameras(panes_, camera_);
  for (std::size_t i = 0; i < panes_; ++i) cameras[i].pane.x += i * camera_.pane.width;
  return cameras;
}

Camera Viewpoint::camera_at(Pixel pointer) const {
  return pointer.x < camera_.pane.right() ? camera_ : cameras().back();
}

void Viewpoint::fit() {
  whole_.theme = camera_.theme;
  camera_ = whole_;
}

void Viewpoint::show(Extent extent) {
  const double around_m = 150 + distance(extent.south_west, extent.north_east) / 6;
  extent.include({extent.south_west.x - around_m, extent.south_west.y - around_m});
  extent.include({extent.north_east.x + around_m, extent.north_east.y + around_m});
  camera_.fit(extent, camera_.pane);
}

void Viewpoint::drag(Pixel by) { camera_.drag(by); }

void Viewpoint::zoom(double factor, Pixel pointer) {
  constexpr double kClosestPixelsPerM = 6;
  const double wanted = std::clamp(camera_.pixels_per_m * factor, whole_.pixels_per_m / 4,
                                   std::max(kClosestPixelsPerM, 4 * whole_.pixels_per_m));
  pointer.x -= camera_at(pointer).pane.x - camera_.pane.x;
  camera_.zoom(wanted / camera_.pixels_per_m, pointer);
}

void Viewpoint::keep_in_view(Pixel pixel) {
  if (magnification() <= 1) return;
  const Pixel away = pixel - camera_.pane.centre();
  const double slack = std::min(camera_.pane.width, camera_.pane.height) / 8;
  if (away.length() > slack) camera_.drag(away * (slack / away.length() - 1));
}

}  // namespace roadsense
