#include <fmt/format.h>

#include <cmath>
#include <osmium/io/pbf_input.hpp>
#include <osmium/thread/pool.hpp>

#include "core/base/interrupt.hpp"
#include "sim/io/network/osm/osm_roads.hpp"
#include "sim/io/text/input_file.hpp"

namespace roadsense {
namespace {

OsmObject object_of(const osmium::OSMObject& object) {
  return {object.id(), object.version(), !object.visible(),
          [&object](const char* key) { return object.tags().get_value_by_key(key, ""); }};
}

Point point_of(osmium::Location place) {
  return place.valid() ? Point{place.lon(), place.lat()} : Point{NAN, NAN};
}

void add_objects(const osmium::memory::Buffer& buffer, OsmSink& sink) {
  for (const osmium::Node& node : buffer.select<osmium::Node>())
    sink.add_node(object_of(node), point_of(node.location()));
  std::vector<Vertex> vertices;
  for (const osmium::Way& way : buffer.select<osmium::Way>()) {
    OsmRoads::check_parts(way.nodes().size());
    vertices.clear();
    for (const osmium::NodeRef& node : way.nodes())
      vertices.push_back({node.ref(), node.ref(), point_of(node.location())});
    sink.add_way(object_of(way), vertices);
  }
  std::vector<OsmMember> members;
  for (const osmium::Relation& relation : buffer.select<osmium::Relation>()) {
    OsmRoads::check_parts(relation.members().size());
    members.clear();
    for (const osmium::RelationMember& member : relation.members()) {
      if (member.type() != osmium::item_type::relation)
        members.push_back({member.type() == osmium::item_type::way, member.ref(), member.role()});
    }
    sink.add_relation(object_of(relation), members);
  }
}

}  // namespace

void read_osm_pbf(const std::filesystem::path& file, OsmSink& sink) {
  try {
    // Its own threads, since those of libosmium's lasting pool are gone in a forked child.
    osmium::thread::Pool pool;
    // An absolute path, since libosmium would fetch a name that looks like an address.
    osmium::io::Reader reader(osmium::io::File(absolute(file), "pbf"), pool);
    std::size_t bytes = 0;
    while (const osmium::memory::Buffer buffer = reader.read()) {
      stop_if_interrupted();
      check_growth(file, reader.file_size(), bytes += buffer.committed());
      add_objects(buffer, sink);
    }
    reader.close();
  } catch (const InputError&) {
    throw;
  } catch (const Interrupted&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw InputError(file, 0, fmt::format("broken OpenStreetMap data: {}", error.what()));
  }
}

}  // namespace roadsense
