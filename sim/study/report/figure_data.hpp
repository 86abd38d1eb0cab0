#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "sim/render/map/basemap_shapes.hpp"

namespace roadsense {

// Parts of the data that assets/report_map.js draws from.

/// With no `<`, which could end the script element that holds it.
std::string json_text(const nlohmann::ordered_json& json);
std::string css(Colour c);

struct BasemapData {
  /// A JSON object, of a bounded size, with the styles that pictures have too.
  std::string text;
  bool lacks_buildings = false;
};

/// Places count from `origin`.
BasemapData basemap_data(const BasemapShapes& shapes, Point origin);

}  // namespace roadsense
