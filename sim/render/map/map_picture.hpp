#pragma once

#include <memory>
#include <roadsense/network.hpp>
#include <string>
#include <vector>

#include "sim/io/basemap/basemap.hpp"
#include "sim/render/map/layer.hpp"

namespace roadsense {

/// A place to point out.
struct MapPin {
  SegmentIndex segment = 0;
  /// A number, or empty for a plain dot.
  std::string label;
};

struct PictureOptions {
  /// Under the layer's title, such as the scenario's name and the time.
  std::string subtitle;
  int width = 1600;
  int height = 1200;
  bool light = false;
  /// The traffic is generated.
  std::string caveat = {};
  std::vector<MapPin> pins;
  std::shared_ptr<const Basemap> basemap = {};
};

/// The bytes of a PNG of `layer` on the network, with street names, title, legend and scale bar.
/// It needs no display, and any number of threads may call it.
std::string map_picture(const Network& network, const Layer& layer,
                        const PictureOptions& options = {});
/// The same as Picture::pixels.
std::string map_pixels(const Network& network, const Layer& layer, const PictureOptions& options);
/// The same as an SVG drawing.
std::string map_svg(const Network& network, const Layer& layer, const PictureOptions& options = {});

}  // namespace roadsense
