// A network in one file: OpenStreetMap XML, SUMO, GraphML or GeoJSON.
// Sources: sim/io/network/osm/osm_xml.cpp sim/io/network/osm/osm_roads.cpp
// Sources: sim/io/network/osm/access.cpp sim/io/network/osm/forbidden_routes.cpp
// Sources: sim/io/network/osm/turn_restrictions.cpp sim/io/network/ways.cpp
// Sources: sim/io/network/formats/sumo_net.cpp sim/io/network/formats/graphml.cpp
// Sources: sim/io/network/gis/geojson.cpp sim/io/network/gis/line_features.cpp
// Sources: sim/io/network/gis/properties.cpp sim/io/network/gis/directions.cpp
// Sources: sim/io/network/network_draft.cpp sim/io/network/scale.cpp sim/io/network/maxspeed.cpp
// Seeds: tests/fixtures/version-1/town.osm
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

#include "sim/io/network/read_network.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace roadsense;
  fuzz::allow_refusal([&] {
    const RoadMap map =
        read_network({.file = fuzz::as_file(data, size)}, [](const std::string& /*text*/) {});
    for (const Segment& segment : map.network.segments()) {
      const double limit_kmh = segment.speed_limit_kmh.value_or(1);
      fuzz::expect(segment.length_m > 0 && segment.lanes > 0 && limit_kmh > 0);
      fuzz::expect_moderate(segment.length_m + limit_kmh);
      for (const Point& point : segment.shape) fuzz::expect_moderate(std::hypot(point.x, point.y));
    }
  });
  return 0;
}
