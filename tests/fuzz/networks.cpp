// A network in one file: OpenStreetMap XML, SUMO, MATSim, GraphML, GeoJSON or a table of lines.
// Sources: sim/io/network/osm/osm_xml.cpp sim/io/network/osm/osm_roads.cpp
// Sources: sim/io/network/osm/access.cpp sim/io/network/osm/forbidden_routes.cpp
// Sources: sim/io/network/osm/turn_restrictions.cpp sim/io/network/ways.cpp
// Sources: sim/io/network/formats/sumo_net.cpp sim/io/network/formats/graphml.cpp
// Sources: sim/io/network/gis/geojson.cpp sim/io/network/gis/line_features.cpp
// Sources: sim/io/network/gis/properties.cpp sim/io/network/gis/directions.cpp
// Sources: sim/io/network/network_draft.cpp sim/io/network/scale.cpp sim/io/network/maxspeed.cpp
// Sources: sim/io/network/formats/matsim.cpp sim/io/network/gis/overture.cpp
// Sources: sim/io/network/gis/line_table.cpp sim/io/geo/shapes.cpp
// Seeds: tests/fixtures/release-1/town.osm
#include <cstddef>
#include <cstdint>

#include "tests/fuzz/network_check.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace roadsense;
  fuzz::check_network(fuzz::as_file(fuzz::as_text(data, size)));
  return 0;
}
