#include <array>

#include "sim/scenario/keys/blocks.hpp"
#include "sim/scenario/limits.hpp"
#include "sim/scenario/names.hpp"

namespace roadsense::keys {
namespace {

Binding generated_city(GeneratedCity& o) {
  const Keys rows{
      {"kind", constant("city"), "What to generate."},
      {"segments", count(o.segments, 1, limit::kGeneratedSegments), "How many segments."},
      {"seed", count(o.seed), "The city's own seed."},
  };
  return block(rows, "kind");
}

Binding bounding_box(std::array<double, 4>& box) {
  const auto read = [&box](const Entry& entry) {
    const std::vector<Entry> sides = entry.items();
    if (sides.size() != box.size()) throw entry.error("expected [west, south, east, north]");
    for (std::size_t i = 0; i < box.size(); ++i) box[i] = sides[i].quantity(kAnyNumber);
    if (box[0] >= box[2] || box[1] >= box[3]) {
      throw entry.error("expected [west, south, east, north], with west < east and south < north");
    }
  };
  const auto write = [&box](Output& output) {
    Value sides = Value::list();
    for (double& side : box) sides.items.push_back(quantity(side, kAnyNumber).write(output));
    return sides;
  };
  return Binding{read, write}.with_schema(
      R"({"type": "array", "items": {"type": "number"}, "minItems": 4, "maxItems": 4})");
}

Binding road_class(RoadClass& o) { return choice(o, spelling::kRoadClasses); }

Binding columns(NetworkColumns& o) {
  const Keys rows{
      {"id", text(o.id), "The road's id."},
      {"direction", text(o.direction), "The way in which traffic may follow the line."},
      {"limit", text(o.limit), "The speed limit."},
      {"class", text(o.road_class), "The road's class."},
      {"name", text(o.name), "The road's name."},
      {"lanes", text(o.lanes), "The number of lanes."},
      {"length", text(o.length), "The length, in a table of segments."},
      {"from", text(o.from), "Where a link starts."},
      {"to", text(o.to), "Where a link ends."},
  };
  return block(joined(rows, position(o)));
}

Binding directions(DirectionCodes& o) {
  return block({
      {"forward", list(o.forward, &literal), "The values for one way, as the line is drawn."},
      {"backward", list(o.backward, &literal), "The values for one way, against the line."},
      {"both", list(o.both, &literal), "The values for both ways."},
      {"closed", list(o.closed, &literal), "The values for a road that is closed to cars."},
  });
}

void check_one_form(const NetworkOptions& o, const Entry& entry) {
  const bool tables = !o.segments.empty() || !o.links.empty();
  if (int{tables} + int{!o.file.empty()} + int{o.generate.has_value()} != 1) {
    throw entry.error("give exactly one of 'file', 'segments' with 'links', or 'generate'");
  }
  if (tables && (o.segments.empty() || o.links.empty())) {
    throw entry.error("'segments' and 'links' go together");
  }
}

}  // namespace

Binding network(NetworkOptions& o) {
  const Keys rows{
      {"file", path(o.file), "OSM, SUMO, GraphML, GMNS, MATSim, TNTP or a GIS layer."},
      {"segments", path(o.segments), "The segment table."},
      {"links", path(o.links), "The link table."},
      {"generate", optional(o.generate, generated_city), "A made-up city."},
      {"bbox", optional(o.bbox, bounding_box), "West, south, east, north."},
      {"classes", list(o.classes, road_class), "The road classes to keep."},
      {"length_unit", unit(o.length_unit_m, Dimension::length), "Of the file's lengths."},
      {"coordinate_unit", unit(o.coordinate_unit_m, Dimension::length), "Of its coordinates."},
      {"speed_unit", unit(o.speed_unit_kmh, Dimension::speed), "Of its speed limits."},
      {"time_unit", unit(o.time_unit_s, Dimension::time), "Of its free-flow times."},
      {"layer", text(o.layer), "The layer of roads in a GeoPackage."},
      {"columns", columns(o.columns), "Columns or properties whose names are not the usual ones."},
      {"directions", directions(o.directions), "What the direction's values mean."},
      {"reduce_links", flag(o.reduce_links),
       "Keep only the direct links of a table that lists every near pair."},
  };
  return block(rows, "file").then([&o](const Entry& entry) { check_one_form(o, entry); });
}

}  // namespace roadsense::keys
