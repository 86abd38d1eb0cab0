#pragma once

#include <memory>
#include <vector>

#include "sim/io/basemap/basemap.hpp"
#include "sim/render/map/camera.hpp"

namespace roadsense {

/// How one kind of feature is drawn. Reports hand it on to their script.
struct BasemapStyle {
  Colour colour;
  /// In pixels, for a line.
  double least_width = 0;
  /// The scale from which it shows.
  double least_pixels_per_m = 0;
};

BasemapStyle style_of(Basemap::Kind kind, const Theme& theme);

/// Where a basemap's features lie on the screen.
class BasemapShapes {
 public:
  /// Null is an empty one.
  explicit BasemapShapes(std::shared_ptr<const Basemap> basemap);

  const Basemap& basemap() const { return *basemap_; }
  /// By feature.
  const std::vector<Extent>& extents() const { return extents_; }
  void draw(Surface& surface, const Camera& camera) const;

 private:
  std::shared_ptr<const Basemap> basemap_;
  std::vector<Extent> extents_;
};

}  // namespace roadsense
