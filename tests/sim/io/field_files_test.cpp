#include "sim/io/output/field_files.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <sstream>

#include "sim/io/geo/projection.hpp"
#include "sim/io/table/csv_writer.hpp"
#include "tests/sim/io/files.hpp"

namespace roadsense::test {
namespace {

const std::vector<std::string> kAwkwardIds{"-123#0", "=1+1", "'=1+1", "@a",  "-5",     "007",
                                           "a,b",    "a;b",  "\"q\"", "<b>", "Straße", "total"};

/// A chain of segments with awkward ids, which runs east from `start`.
RoadMap awkward_map(LonLat start = {7, 45}) {
  std::vector<Segment> segments;
  for (const std::string& id : kAwkwardIds) {
    const double x = 100.0 * segments.size();
    segments.push_back({id, "</script>", {{x, 0}, {x + 100, 0}}, 100});
  }
  return {Network(segments, {}), std::make_shared<Projection>(start)};
}

Field flat_field() {
  return {std::vector(kAwkwardIds.size(), 50.0), std::vector(kAwkwardIds.size(), 0.1 + 0.2)};
}

std::string geojson_of(const RoadMap& map) {
  std::ostringstream out;
  write_field_geojson(out, map, flat_field(), std::vector<double>(kAwkwardIds.size(), NAN));
  return out.str();
}

}  // namespace

TEST_CASE("no id in a CSV file becomes a formula, and numbers keep every digit") {
  std::ostringstream out;
  CsvWriter table(out);
  write_field_table(table, awkward_map().network, flat_field());
  CHECK(replaced(out.str(), ",50,0.30000000000000004\n", " ") ==
        "segment,mean,sd\n"
        R"('-123#0 '=1+1 ''=1+1 '@a -5 007 "a,b" "a;b" """q""" <b> Straße total )");
}

TEST_CASE("the program's own observations read back to the same segments and speeds") {
  const RoadMap map = awkward_map();
  std::vector<Observation> written;
  written.reserve(kAwkwardIds.size());
  for (SegmentIndex s = 0; s < kAwkwardIds.size(); ++s) written.push_back({0.1 * s, 0, s, s / 0.3});
  std::ostringstream out;
  CsvWriter table(out);
  write_observations_header(table);
  write_observations(table, map.network, written);

  const ProbeRecords read = Files().probes(map, out.str());
  REQUIRE(read.observations.size() == written.size());
  for (SegmentIndex s = 0; s < written.size(); ++s) {
    CHECK(read.observations[s].segment == s);
    CHECK(read.observations[s].time_s == written[s].time_s);
    CHECK(read.observations[s].speed_kmh == written[s].speed_kmh);
  }
}

TEST_CASE("field.geojson has longitude first and ids unaltered, and reads back as a network") {
  const std::string text = geojson_of(awkward_map());
  CHECK_SAYS(text, R"("id":"-123#0","geometry":{"type":"LineString","coordinates":[[7.0,45.0],)");
  CHECK_SAYS(text, R"("truth":null)");
  const RoadMap map = Files().network_from("field.geojson", text);
  CHECK(ids_of(map) == Names(kAwkwardIds.begin(), kAwkwardIds.end()));
  CHECK(links_of(map).size() == kAwkwardIds.size() - 1);
}

TEST_CASE("a line that crosses the antimeridian is cut there, and is whole when read back") {
  const std::string text = geojson_of(awkward_map({179.9995, 0}));
  CHECK_SAYS(text, "[[[179.9995,0.0],[180.0,0.0]],[[-180.0,0.0],[-179.9996017,0.0]]]");
  CHECK(segment(Files().network_from("field.geojson", text), "-123#0").length_m ==
        doctest::Approx(100).epsilon(1e-3));
}

}  // namespace roadsense::test
