#pragma once

#include <vector>

#include "sim/render/map/road_shapes.hpp"

namespace roadsense {

/// The one camera behind all panes of a map. It keeps the whole network in view until it is moved.
class Viewpoint {
 public:
  explicit Viewpoint(const RoadShapes& roads) : roads_(roads) {}

  /// Splits `area` into panes side by side.
  void lay_out(Box area, std::size_t panes, double ui_scale, const Theme& theme = kDarkTheme);
  /// From left to right.
  std::vector<Camera> cameras() const;
  Camera camera_at(Pixel pointer) const;

  void fit();
  /// Comes near enough to show `extent` and a little around it.
  void show(Extent extent);
  void drag(Pixel by);
  void zoom(double factor, Pixel pointer);
  /// Moves just enough to keep `pixel`, of the first pane, well inside it.
  void keep_in_view(Pixel pixel);
  /// 1 when the whole network fits.
  double magnification() const { return camera_.pixels_per_m / whole_.pixels_per_m; }

 private:
  const RoadShapes& roads_;
  std::size_t panes_ = 1;
  Camera camera_;
  Camera whole_;
};

}  // namespace roadsense
