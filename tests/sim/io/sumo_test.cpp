#include <doctest/doctest.h>

#include "sim/io/geo/projection.hpp"
#include "tests/sim/io/files.hpp"

namespace roadsense::test {
namespace {

using doctest::Approx;

const std::string kSumoNet = R"(<?xml version="1.0"?>
<net version="1.20">
  <location netOffset="0,0" projParameter="!"/>
  <edge id=":j_0" function="internal"><lane id=":j_0_0" speed="5" length="4"/></edge>
  <edge id=":j_c0" function="crossing"><lane id=":j_c0_0" speed="1" length="4"/></edge>
  <edge id=":j_w0" function="walkingarea"><lane id=":j_w0_0" speed="1" length="4"/></edge>
  <edge id="-1#0" from="w" to="j" name="Main" type="highway.primary" shape="0,0,5 50,10,6 100,0,7">
    <lane allow="pedestrian" speed="2" length="101"/>
    <lane allow="bus" speed="22" length="101"/>
    <lane disallow="tram rail" speed="13.89" length="102"/>
  </edge>
  <edge id="on" from="j" to="e"><lane speed="8.33" length="100"/><lane speed="8.33"/></edge>
  <edge id="banned" from="j" to="n"><lane allow="passenger taxi" speed="8.33" length="80"/></edge>
  <edge id="rail" from="j" to="n"><lane allow="rail" speed="40" length="80"/></edge>
  <edge id="bus" from="j" to="n"><lane disallow="passenger" speed="8" length="80"/></edge>
  <junction id="w" x="0" y="0"/><junction id="j" x="100" y="0"/>
  <junction id="e" x="200" y="0"/><junction id="n" x="100" y="80"/>
  <connection from="-1#0" to="on" fromLane="2" toLane="0" via=":j_0_0"/>
  <connection from="-1#0" to="banned" fromLane="1" toLane="0"/>
  <connection from="-1#0" to="bus" fromLane="1" toLane="0"/>
  <connection from=":j_0" to="on" fromLane="0" toLane="0"/>
</net>
)";

std::string edge_data(const std::string& intervals) {
  return "<meandata>\n" + intervals + "</meandata>\n";
}

}  // namespace

TEST_CASE("SUMO: segments are the edges that a car may use") {
  Files files;
  const RoadMap map = files.network_from("a.net.xml", kSumoNet);
  CHECK(ids_of(map) == Names{"-1#0", "on", "banned"});
  CHECK(left_out(map, "closed to cars") == 2);
  const Segment& main = segment(map, "-1#0");
  CHECK(main.name == "Main");
  CHECK(main.road_class == RoadClass::primary);
  CHECK(main.lanes == 1);
  CHECK(main.length_m == 102);
  CHECK(main.speed_limit_kmh == 50);
  CHECK(segment(map, "on").lanes == 2);
}

TEST_CASE("SUMO: edges that share a junction are linked only by a connection for cars") {
  CHECK(links_of(Files().network_from("a.net.xml", kSumoNet)) == Names{"-1#0>on"});
}

TEST_CASE("SUMO: every version and kind of shape is read, gzipped or not") {
  Files files;
  for (const std::string& text :
       {kSumoNet, gzipped(kSumoNet), replaced(kSumoNet, "1.20", "0.13")}) {
    const RoadMap map = files.network_from("a.net.xml", text);
    CHECK(map.projection == nullptr);
    REQUIRE(segment(map, "-1#0").shape.size() == 3);
    CHECK(segment(map, "-1#0").shape[1].y == 10);
    CHECK(segment(map, "on").shape.back().x == 200);
    CHECK(files.warnings == "");
  }
}

TEST_CASE("SUMO: a projection and its offset place the network on Earth") {
  const RoadMap map = Files().network_from(
      "a.net.xml",
      replaced(kSumoNet, R"("0,0" projParameter="!")",
               R"("-500000,0" projParameter="+proj=utm +zone=32 +ellps=WGS84 +units=m")"));
  REQUIRE(map.projection != nullptr);
  CHECK(map.projection->to_earth({0, 0}).longitude == Approx(9));
}

TEST_CASE("SUMO: a damaged or a wrong file is refused with its line") {
  Files files;
  CHECK_REFUSED(files.network_from("a.xml", kSumoNet.substr(0, 400)), "cut short");
  CHECK_REFUSED(files.network_from("a.xml", gzipped(kSumoNet).substr(0, 200)), "cut short");
  CHECK_REFUSED(files.network_from("a.xml", replaced(kSumoNet, "13.89", "fast")),
                "a.xml:10: speed");
  CHECK_REFUSED(files.network_from("a.xml", "<routes/>"), "holds <routes>");
  std::string deep = "<net>";
  for (int level = 0; level < 100; ++level) deep += "<a>";
  CHECK_REFUSED(files.network_from("a.xml", deep), "nest too deeply");
  CHECK_REFUSED(files.network_from("a.xml", ""), "is empty");
}

TEST_CASE("edgeData: an edge with no vehicles is missing, never 0") {
  Files files;
  const SpeedTable table = files.speeds(files.network_from("a.net.xml", kSumoNet), edge_data(R"(
    <interval begin="0" end="60"><edge id="-1#0" speed="10"/><edge id="on" speed="0.00"
      sampledSeconds="0.00"/><edge id="rail" speed="30"/><edge id=":j_0" speed="3"/></interval>
    <interval begin="60" end="120"><edge id="-1#0" sampledSeconds="0.00"/><edge id="on"
      speed="0.00" sampledSeconds="60"/></interval>)"));
  CHECK(rows_of(table) == "0: 36 -\n60: - 0\n");
  CHECK(table.gaps_are_empty_roads);
  CHECK(table.end_s == 120);
  CHECK(files.warnings == "");
}

TEST_CASE("edgeData: clock times are converted, and lanes weighted by their vehicles' time") {
  Files files;
  const SpeedTable table = files.speeds(files.network_from("a.net.xml", kSumoNet), edge_data(R"(
    <interval begin="07:15:00" end="07:20:00"><edge id="on">
      <lane id="on_0" speed="10" sampledSeconds="30"/><lane id="on_1" speed="20" sampledSeconds="10"/>
    </edge></interval>
    <interval begin="07:30:00" end="07:35:00"><edge id="on" speed="5"/></interval>)"));
  CHECK(table.times_s.front() == 7.25 * 3600);
  CHECK(rows_of(table) == "0: 45\n300: -\n900: 18\n");
}

TEST_CASE(
    "edgeData: in a pause between intervals nothing is known, not even that roads are empty") {
  Files files;
  const SpeedTable table = files.speeds(files.network_from("a.net.xml", kSumoNet), edge_data(R"(
    <interval begin="600" end="660"><edge id="on" speed="5"/></interval>
    <interval begin="0" end="60"><edge id="on" speed="10"/></interval>)"));
  CHECK(rows_of(table) == "0: 36\n60: -\n600: 18\n");
}

TEST_CASE("edgeData: a lane that is closed to cars does not count") {
  Files files;
  const SpeedTable table = files.speeds(files.network_from("a.net.xml", kSumoNet), edge_data(R"(
    <interval begin="0" end="60"><edge id="-1#0"><lane id="-1#0_0" speed="1" sampledSeconds="90"/>
      <lane id="-1#0_1" speed="20" sampledSeconds="5"/><lane id="-1#0_2" speed="10" sampledSeconds="9"/>
    </edge></interval>
    <interval begin="60" end="120"><edge id="-1#0"><lane id="-1#0_0" speed="1" sampledSeconds="90"/>
    </edge></interval>)"));
  CHECK(rows_of(table) == "0: 36\n60: -\n");
}

TEST_CASE("edgeData: overlapping intervals are named") {
  Files files;
  const RoadMap map = files.network_from("a.net.xml", kSumoNet);
  const std::string both = edge_data(
      "<interval id='minute' begin='0' end='60'><edge id='on' speed='5'/></interval>\n"
      "<interval id='hour' begin='0' end='3600'><edge id='on' speed='6'/></interval>\n");
  CHECK_REFUSED(files.speeds(map, both),
                "speeds:3: interval 'hour' (0 to 3600 s) overlaps 'minute' (0 to 60 s, line 2)");
}

TEST_CASE("a time or a place beyond any simulation's is refused") {
  Files files;
  const RoadMap map = files.network_from("a.net.xml", kSumoNet);
  CHECK_REFUSED(files.speeds(map, edge_data("<interval begin='0' end='1e308'/>\n")),
                "speeds:2: end '1e308' of <interval> is too large");
  const std::string far_out =
      "<net><edge id='a' from='j' to='k'><lane speed='9' length='50'/></edge>"
      "<junction id='j' x='1e308' y='0'/><junction id='k' x='0' y='0'/></net>";
  CHECK_REFUSED(files.network_from("b.net.xml", far_out), "'a' has a coordinate that is too large");
}

TEST_CASE("edgeData: a table says what the XML does, under each of SUMO's headers") {
  Files files;
  const RoadMap map = files.network_from("a.net.xml", kSumoNet);
  for (const std::string header :
       {"interval_begin;interval_end;interval_id;edge_id;edge_sampledSeconds;edge_speed",
        "begin;end;id;edge_id;sampledSeconds;speed",
        "Begin;End;Interval Id;Edge Id;SampledSeconds;Speed",
        "begin;end;id;id;sampledSeconds;speed"}) {
    const SpeedTable table =
        files.speeds(map, header +
                              "\n0.00;60.00;out;on;9.00;10.00\n0.00;60.00;out;-1#0;0.00;\n"
                              "90.00;150.00;out;-1#0;5.00;5.00\n");
    CHECK(rows_of(table) == "0: - 36\n60: - -\n90: 18 -\n");
    CHECK(table.gaps_are_empty_roads);
  }
  CHECK(rows_of(files.speeds(map,
                             "interval_begin;interval_end;interval_id;edge_id;lane_id;"
                             "lane_sampledSeconds;lane_speed\n0;60;o;on;on_0;30;10\n"
                             "0;60;o;on;on_1;10;20\n")) == "0: 45\n");
}

}  // namespace roadsense::test
