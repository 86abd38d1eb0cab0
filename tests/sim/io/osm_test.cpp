#include <doctest/doctest.h>

#include "tests/sim/io/files.hpp"

namespace roadsense::test {
namespace {

using doctest::Approx;

RoadMap one_way_with(Files& files, const std::string& tags) {
  return files.network_from("a.osm", osm_grid(osm_way(10, {1, 2}, tags)));
}

const std::string kCrossing =
    osm_grid(osm_way(10, {4, 5, 6}, "highway=primary,name=High &amp; Low") +
             osm_way(20, {1, 2, 5, 8}, "highway=residential,oneway=yes"));

}  // namespace

TEST_CASE("OSM: ways are cut at junctions, and measured in metres") {
  Files files;
  for (const std::string& text : {kCrossing, gzipped(kCrossing)}) {
    const RoadMap map = files.network_from("a.osm", text);
    CHECK(ids_of(map) == Names{"10:4:5", "10:5:4", "10:5:6", "10:6:5", "20:1:5", "20:5:8"});
    CHECK(links_of(map).contains("20:1:5>10:5:6"));
    CHECK(segment(map, "10:4:5").name == "High & Low");
    CHECK(segment(map, "20:1:5").shape.size() == 3);
    // At 45 degrees north, a degree is 78,847 m from west to east and 111,132 m to the north.
    CHECK(segment(map, "20:1:5").length_m == Approx(78.847 + 111.132).epsilon(1e-4));
  }
}

TEST_CASE("OSM: maxspeed is converted, or gives way to the class's default") {
  const std::vector<std::pair<std::string, double>> limits{
      {"30 mph", 48.28032}, {"50;70", 50},     {"70|100", 70}, {"walk", 7},
      {"DE:urban", 50},     {"DE:zone30", 30}, {"none", 80},   {"3025", 80}};
  Files files;
  std::string ways;
  for (std::size_t i = 0; i < limits.size(); ++i) {
    ways += osm_way(i + 1, {1, 2}, "highway=trunk,maxspeed=" + limits[i].first);
  }
  const RoadMap map = files.network_from("a.osm", osm_grid(ways));
  for (std::size_t i = 0; i < limits.size(); ++i) {
    CAPTURE(limits[i].first);
    CHECK(segment(map, std::to_string(i + 1) + ":1:2").speed_limit_kmh.value() ==
          Approx(limits[i].second));
  }
  CHECK_SAYS(files.warnings, "on 2 roads with a maxspeed such as 'none'");
  CHECK(files.warnings.find('\n') == files.warnings.size() - 1);
}

TEST_CASE("OSM: one-ways are stated or implied, and a stated tag wins") {
  const Names both{"10:1:2", "10:2:1"};
  Files files;
  CHECK(ids_of(one_way_with(files, "highway=primary")) == both);
  CHECK(ids_of(one_way_with(files, "highway=primary,oneway=-1")) == Names{"10:2:1"});
  for (const std::string implied : {"highway=motorway", "highway=primary,junction=roundabout"}) {
    CHECK(ids_of(one_way_with(files, implied)) == Names{"10:1:2"});
    CHECK(ids_of(one_way_with(files, implied + ",oneway=no")) == both);
  }
}

TEST_CASE("OSM: lanes count both directions") {
  Files files;
  const auto lanes = [&](const std::string& tags) {
    return segment(one_way_with(files, "highway=primary," + tags), "10:1:2").lanes;
  };
  CHECK(lanes("lanes=4") == 2);
  CHECK(lanes("lanes=1") == 1);
  CHECK(lanes("lanes=4,oneway=yes") == 4);
  CHECK(lanes("lanes=4,lanes:backward=1") == 3);
}

TEST_CASE("OSM: private roads, areas and paths are left out and counted") {
  const RoadMap map = Files().network_from(
      "a.osm",
      osm_grid(osm_way(1, {1, 2}, "highway=primary,oneway=yes,access=no,motorcar=yes") +
               osm_way(2, {2, 3}, "highway=residential,access=private") +
               osm_way(3, {4, 5, 8, 4}, "highway=residential,area=yes") +
               osm_way(4, {5, 6}, "highway=footway") + osm_way(5, {7, 8}, "building=yes")));
  CHECK(ids_of(map) == Names{"1:1:2"});
  CHECK(left_out(map, "private") == 1);
  CHECK(left_out(map, "areas") == 1);
  CHECK(left_out(map, "not meant for cars") == 1);
}

TEST_CASE("OSM: service roads are taken only on request") {
  const std::string text = osm_grid(osm_way(1, {1, 2, 3}, "highway=primary,oneway=yes") +
                                    osm_way(2, {2, 5}, "highway=service,oneway=yes"));
  Files files;
  CHECK(ids_of(files.network_from("a.osm", text)) == Names{"1:1:3"});
  CHECK(ids_of(files.network_from("a.osm", text, "classes: [primary, service]")) ==
        Names{"1:1:2", "1:2:3", "2:2:5"});
}

TEST_CASE("OSM: a way is cut at absent nodes, and ids take 64 bits with a sign") {
  const RoadMap map = Files().network_from(
      "a.osm",
      osm_grid("<node id='-5' lat='45.01' lon='7'/><node id='9000000001' lat='45.02' lon='7'/>" +
               osm_way(-7, {1, 2, 99, 98, -5, 9000000001}, "highway=primary,oneway=yes")));
  CHECK(ids_of(map) == Names{"-7:1:2", "-7:-5:9000000001"});
  CHECK(links_of(map).empty());
  CHECK(left_out(map, "past the extract") == 1);
}

TEST_CASE("OSM: a closed way gives segments with ids of their own") {
  const RoadMap map =
      Files().network_from("a.osm", osm_grid(osm_way(1, {1, 2, 5, 4, 1}, "highway=residential")));
  double length_m = 0;
  for (const Segment& one : map.network.segments()) length_m += one.length_m;
  CHECK(length_m == Approx(4 * (78.847 + 111.132)).epsilon(1e-4));
}

TEST_CASE("a box and a list of classes cut a network down, and its ids stay") {
  Files files;
  CHECK(ids_of(files.network_from("a.osm", kCrossing, "classes: [residential]")) ==
        Names{"20:1:5", "20:5:8"});
  const RoadMap boxed = files.network_from("a.osm", kCrossing, "bbox: [7.0015, 45, 7.003, 45.003]");
  CHECK(ids_of(boxed) == Names{"10:5:6", "10:6:5"});
  CHECK(left_out(boxed, "network.bbox") == 4);
  CHECK_REFUSED(files.network_from("a.osm", kCrossing, "bbox: [45, 7, 46, 8]"), "network.bbox");
}

TEST_CASE("OSM: a damaged file is refused") {
  Files files;
  CHECK_REFUSED(files.network_from("a.osm", kCrossing.substr(0, 300)), "broken OpenStreetMap");
  CHECK_REFUSED(one_way_with(files, "highway=footway"), "there is no road to drive on");
  if (const auto real = real_data("networks/osm/Helsinki.osm.pbf")) {
    CHECK_REFUSED(files.network_from("a.pbf", read_file(*real).substr(0, 100'000)),
                  "broken OpenStreetMap");
  }
}

}  // namespace roadsense::test
