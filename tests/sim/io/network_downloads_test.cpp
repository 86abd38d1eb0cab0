// Networks as portals and models lay them out, and which turns are links.
#include <doctest/doctest.h>

#include "tests/sim/io/files.hpp"

namespace roadsense::test {

TEST_CASE_FIXTURE(Files, "a turn into another road back to the last junction is a link") {
  const std::string grid =
      osm_way(1, {4, 1, 3, 9, 7, 4}, "highway=primary") + osm_way(2, {4, 5}, "highway=primary") +
      osm_way(3, {5, 6}, "highway=primary") + osm_way(4, {5, 8, 6}, "highway=primary") +
      osm_way(5, {6, 9}, "highway=primary");
  const Names links = links_of(network_from("a.osm", osm_grid(grid)));
  CHECK(links.contains("3:5:6>4:6:5"));
  CHECK(links.contains("4:5:6>3:6:5"));
  CHECK_FALSE(links.contains("3:5:6>3:6:5"));
}

TEST_CASE_FIXTURE(Files, "roads for permit holders are closed, and an address is no limit") {
  for (const std::string tag : {"motor_vehicle=permit", "access=residents", "vehicle=delivery"}) {
    const RoadMap map = network_from(
        "a.osm", osm_grid(osm_way(1, {1, 2}, "highway=primary,motor_vehicle=destination") +
                          osm_way(2, {2, 3}, "highway=primary," + tag)));
    CHECK(ids_of(map) == Names{"1:1:2", "1:2:1"});
  }
  const auto limit_by = [&](const std::string& source) {
    const std::string way = osm_way(1, {1, 2}, "highway=primary,source:maxspeed=" + source);
    return network_from("a.osm", osm_grid(way)).network.segment(0).speed_limit_kmh;
  };
  CHECK(limit_by("BE-VLG:rural") == 70);
  for (const char* source : {"https://example.org/order/20", "survey:12", "sign:30"})
    CHECK(limit_by(source) == 60);
}

TEST_CASE_FIXTURE(Files, "the ways that only buses may take are kept beside the network") {
  const auto count = [&](const std::string& tags) {
    const std::string ways = osm_way(1, {1, 2}, "highway=primary") + osm_way(2, {2, 3}, tags);
    return network_from("a.osm", osm_grid(ways)).bus_ways.size();
  };
  CHECK(count("highway=busway") == 2);
  CHECK(count("highway=service,access=no,bus=yes,oneway=yes") == 1);
  CHECK(count("highway=primary,oneway=yes,oneway:bus=no") == 1);
  CHECK(count("highway=primary,oneway=yes,bus=designated") == 0);
  CHECK(count("highway=primary,junction=roundabout,bus=yes") == 0);
  CHECK(count("highway=footway") == 0);
}

TEST_CASE_FIXTURE(Files, "GMNS: a node with movements has only those turns") {
  write("node.csv", "node_id,x_coord,y_coord\n1,0,0\n2,100,0\n3,200,0\n4,100,100\n5,300,0\n");
  write(
      "movement.csv",
      "mvmt_id,node_id,ib_link_id,ob_link_id,allowed_uses\n1,2,a,b,\n2,2,a,c,bus\n3,2,a,a,auto\n");
  CHECK(links_of(network_from("link.csv",
                              "link_id,from_node_id,to_node_id,directed\na,1,2,false\nb,2,3,true\n"
                              "c,2,4,true\nd,3,5,true\n")) ==
        Names{"a>b", "a>a:reverse", "a:reverse>a", "b>d"});
}

TEST_CASE_FIXTURE(Files, "MATSim's links for cars are segments") {
  const RoadMap map = network_from("network.xml.gz", gzipped(R"(<network><attributes>
    <attribute name="coordinateReferenceSystem">EPSG:25832</attribute></attributes><nodes>
    <node id="1" x="500000" y="5000000"/><node id="2" x="500400" y="5000000"/></nodes><links>
    <link id="a" from="1" to="2" length="450" freespeed="13.8889" permlanes="2.0" modes="ride,car">
    <attributes><attribute name="type">highway.primary</attribute></attributes></link>
    <link id="b" from="2" to="1" length="400" freespeed="Infinity"/>
    <link id="pt" from="2" to="2" length="1" freespeed="9" modes="pt"/></links></network>)"));
  CHECK(links_of(map) == Names{"a>b", "b>a"});
  CHECK(map.projection != nullptr);
  CHECK(segment(map, "a").speed_limit_kmh == 50);
  CHECK(segment(map, "a").length_m == 450);
  CHECK(segment(map, "a").lanes == 2);
  CHECK(segment(map, "a").road_class == RoadClass::primary);
  CHECK_FALSE(segment(map, "b").speed_limit_kmh);
}

TEST_CASE_FIXTURE(Files, "a table may hold its roads as WKT") {
  const std::string roads =
      "id;oneway;speed_limit;the_geom\na;yes;42,5;LINESTRING (7.0005 45, 7.001 45)\n"
      "b;yes;30;MULTILINESTRING ((7.001 45, 7.002 45), (7.002 45, 7.002 45.001))\n";
  for (const RoadMap& map : {network_from("roads.csv", roads), tables(roads, "from,to\na,b\n")}) {
    CHECK(links_of(map) == Names{"a>b"});
    CHECK(segment(map, "a").speed_limit_kmh == 42.5);
    CHECK(segment(map, "b").length_m == doctest::Approx(190).epsilon(0.01));
  }
}

TEST_CASE_FIXTURE(Files, "links may be a square matrix") {
  const std::string points = "id,x,y\na,0,0\nb,100,0\nc,200,0\nd,300,0\n";
  for (const char* matrix :
       {"0,1,0,0\n0,0,1,0\n0,0,0,0\n1,0,0,0\n", "1 0.4 0 0\n0 1 0.2 0\n0 0 1 0\n0.1 0 0 1\n",
        ",0,1,2,3\n0,0,1,0,0\n1,0,0,1,0\n2,0,0,0,0\n3,1,0,0,0\n", ",1,,\n,,1,\n,,,\n1,,,\n",
        "id,d,c,b,a\nb,,100,,\nd,inf,inf,inf,300\na,,,100,\nc,,,,\n",
        "b,a,c,d\n0,0,1,0\n1,0,0,0\n0,0,0,0\n0,1,0,0\n"}) {
    CAPTURE(std::string(matrix));
    const RoadMap map = tables(points, matrix);
    CHECK(links_of(map) == Names{"a>b", "b>c", "d>a"});
    CHECK(map.network.links().back().length_m == 300);
  }
  CHECK(links_of(tables(points, "NaN,1,0,0\n0,0,1,0\n0,0,0,0\n1,0,0,0\n")).contains("a>b"));
  CHECK_REFUSED(tables(points, "0,0,1,0\n0,0,0,1\n1,0,0,0\n"), "the matrix has 3 rows");
  CHECK_REFUSED(tables(points, "0,1,0,0\n0,0,1,0\n"), "the matrix has 2 rows for 4 segments");
}

TEST_CASE_FIXTURE(Files, "lines that name their nodes are one-way only if they come in pairs") {
  const auto line = [](int id, int from, int to) {
    return line_feature("`LINK_ID`:" + std::to_string(id) + ",`F_NODE`:" + std::to_string(from) +
                            ",`T_NODE`:" + std::to_string(to) + ",`MAX_SPD`:70",
                        {from, to});
  };
  const RoadMap links =
      network_from("a.json", feature_collection({line(1, 1, 2), line(2, 2, 1), line(3, 2, 3)}));
  CHECK(ids_of(links) == Names{"1", "2", "3"});
  CHECK(segment(links, "3").speed_limit_kmh == 70);
  CHECK(network_from("b.json", feature_collection({line(1, 1, 2), line(3, 2, 3)})).network.size() ==
        4);
}

TEST_CASE_FIXTURE(Files,
                  "Overture's rules give directions and limits, and its railways are no roads") {
  const auto road = [&](const std::string& more) {
    return network_from(
        "a.geojson",
        feature_collection(
            {line_feature("`id`:`a`,`subtype`:`road`,`class`:`primary`," + more, {1, 2}),
             line_feature("`id`:`b`,`subtype`:`road`,`class`:`motorway`", {7, 8}),
             line_feature("`id`:`r`,`subtype`:`rail`,`class`:`unknown`", {4, 5})}));
  };
  const auto sides = [&](const std::string& rules) {
    return road("`access_restrictions`:" + rules).network.size() - 2;
  };
  const std::string one_way = "{`access_type`:`denied`,`when`:{`heading`:`backward`,`mode`:null}}";
  CHECK(sides("null") == 2);
  CHECK(sides("[" + one_way + ",{`access_type`:`allowed`,`when`:{`mode`:[`car`]}}]") == 1);
  CHECK(sides("`[" + replaced(one_way, "`", "\\`") + "]`") == 1);
  CHECK(sides("[{`access_type`:`denied`,`when`:{`mode`:[`hgv`]}}]") == 2);
  CHECK(sides("[{`access_type`:`denied`,`when`:{`during`:`Su`}}]") == 2);
  CHECK(sides("[{`access_type`:`denied`,`when`:{`mode`:[`motor_vehicle`]}}]") == 0);
  CHECK(sides("[{`access_type`:`allowed`,`when`:{`recognized`:[`as_private`]}}]") == 0);

  const RoadMap map = road("`names`:{`primary`:`High Street`,`note`:`" + std::string(70'000, 'x') +
                           "`},`speed_limits`:[{`max_speed`:{`value`:25,`unit`:`mph`}},"
                           "{`max_speed`:{`value`:70,`unit`:`km/h`},`when`:{`heading`:`backward`}},"
                           "{`max_speed`:{`value`:10,`unit`:`km/h`},`between`:[0,0.1]}]");
  CHECK(segment(map, "a:0:1").speed_limit_kmh.value() == doctest::Approx(40.2336));
  CHECK(segment(map, "a:1:0").speed_limit_kmh == 70);
  CHECK(segment(map, "a:1:0").name == "High Street");
}

}  // namespace roadsense::test
