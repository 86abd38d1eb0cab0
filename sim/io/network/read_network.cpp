#include "sim/io/network/read_network.hpp"
#include <algorithm>

#include "sim/io/network/companions.hpp"
#include "sim/io/network/formats/network_formats.hpp"
#include "sim/io/network/formats/sumo_config.hpp"
#include "sim/io/network/generated/city.hpp"
#include "sim/io/packed/archive.hpp"
#include "sim/io/text/input_file.hpp"
#include "sim/io/text/text.hpp"
#include "sim/io/text/xml.hpp"

namespace roadsense {
namespace {

using Reader = NetworkDraft (*)(const NetworkOptions&, const Warn&);

/// The file of a zip that a reader starts from. GDAL takes a folder of Shapefiles as its layers.
std::filesystem::path network_in_zip(const NetworkOptions& options) {
  std::vector<std::filesystem::path> layers;
  for (const std::filesystem::path& file : data_files_in(options.file)) {
    const std::string name = lower_case(file.filename().string());
    if (name == lower_case(options.layer) + ".shp" || name == "link.csv") return file;
    if (name.ends_with(".shp") || name.ends_with(".gpkg") || name.ends_with("_net.tntp"))
      layers.push_back(file);
  }
  if (layers.size() == 1) return layers.front();
  const auto is_beside_first = [&](const std::filesystem::path& file) {
    return lower_case(file.extension().string()) == ".shp" &&
           file.parent_path() == layers.front().parent_path();
  };
  if (!layers.empty() && std::ranges::all_of(layers, is_beside_first))
    return layers.front().parent_path();
  return only_file_in(options.file);
}

/// Goes by what the file holds, since users' file names say little.
Reader reader_for(const std::filesystem::path& file) {
  if (is_directory(file)) return &read_gmns;
  if (is_zipped(file) && data_files_in(file) != std::vector{file}) return &read_gis_layer;
  InputFile input(file);
  const std::string_view bytes = input.read();
  using namespace std::string_view_literals;
  for (const std::string_view magic : {"\0\0\x27\x0A"sv, "SQLite format 3"sv}) {
    if (bytes.starts_with(magic)) return &read_gis_layer;
  }
  const std::string_view start = trim(bytes);
  const auto holds = [&](std::string_view text) { return start.find(text) != std::string::npos; };
  if (start.empty()) throw InputError(file, 0, "is empty");
  if (start.find("OSMHeader") < 8 && is_zipped(file)) throw InputError("is a PBF file; unpack it");
  if (start.find("OSMHeader") < 8) return &read_osm;
  if (start.starts_with('{') || start.starts_with("\x1E{")) return &read_geojson;
  if (holds("<NUMBER OF") || lower_case(file.extension().string()) == ".tntp") return &read_tntp;

  const std::string root = xml_root(file);
  if (root == "net") return &read_sumo_net;
  if (root == "osm") return &read_osm;
  if (root == "graphml") return &read_graphml;
  if (root == "network") return &read_matsim;
  if (!root.empty()) {
    throw InputError(
        file, 0,
        "holds <" + root + ">, and a network starts with <net>, <network>, <osm> or <graphml>");
  }
  const std::string lower = lower_case(start);
  const bool has_lines = lower.find("linestring") != std::string::npos;
  if ((lower.find("from_node_") != std::string::npos ||
       file == gmns_table(file.parent_path(), "link")) &&
      (!has_lines || !gmns_table(file.parent_path(), "node").empty()))
    return &read_gmns;
  if (has_lines || start.starts_with("\xFF\xFE")) return &read_line_table;
  throw InputError(
      file, 0,
      "is not OpenStreetMap, SUMO, GraphML, GMNS, MATSim, TNTP, GeoJSON, a Shapefile, a "
      "GeoPackage or a table of lines; a table of segments "
      "goes in network.segments, with its links in network.links");
}

NetworkDraft generated_draft(const GeneratedCity& options) {
  const Network city = generate_city(options);
  return {.segments = {city.segments().begin(), city.segments().end()},
          .links = {city.links().begin(), city.links().end()}};
}

}  // namespace

std::filesystem::path osm_file_of(const NetworkOptions& options) {
  if (options.file.empty() || is_sumo_config(options.file)) return {};
  const std::filesystem::path file =
      is_zipped(options.file) ? network_in_zip(options) : options.file;
  return reader_for(file) == &read_osm ? file : std::filesystem::path();
}

RoadMap read_network(const NetworkOptions& options, const Warn& warn) {
  if (options.generate) return finish_network(generated_draft(*options.generate), options);
  if (is_sumo_config(options.file)) {
    NetworkOptions named = options;
    named.file = SumoConfig(options.file).network();
    if (is_sumo_config(named.file)) throw InputError(options.file, 0, "its net-file is no network");
    return read_network(named, warn);
  }
  const bool is_tables = options.file.empty();
  const std::filesystem::path& file = is_tables ? options.segments : options.file;
  return naming_file(file, [&] {
    NetworkOptions unpacked = options;
    if (!is_tables && is_zipped(file)) unpacked.file = network_in_zip(options);
    const Reader read = is_tables ? &read_segment_tables : reader_for(unpacked.file);
    RoadMap map = finish_network(read(unpacked, warn), options);
    if (map.network.links().empty() && map.network.size() > 1) {
      warn(file.string() + ": no road leads into another, so agents cannot move");
    }
    return map;
  });
}

}  // namespace roadsense
