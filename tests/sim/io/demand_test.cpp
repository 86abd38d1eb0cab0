#include <doctest/doctest.h>
#include <fmt/format.h>

#include "sim/io/demand/read_demand.hpp"
#include "tests/sim/io/files.hpp"

namespace roadsense::test {
namespace {

/// A one-way street from node 1 over 2 to 3, whose ends are zones.
struct ZonedStreet : Files {
  RoadMap street() {
    write("node.csv",
          "node_id,x_coord,y_coord,zone_id,ctrl_type\n1,7.000,45,10,\n2,7.002,45,,signal\n3,7.004,"
          "45,30,\n");
    write("config.csv", "long_length,speed,crs\nmeter,kph,4326\n");
    return network_from("link.csv",
                        "link_id,from_node_id,to_node_id,lanes,capacity\na,1,2,2,900\nb,2,3,1,\n");
  }

  DemandFile demand(const std::string& text) {
    warnings.clear();
    return read_demand(write("demand.csv", text), {}, map,
                       [&](const std::string& line) { warnings += line; });
  }
  std::string trips(const std::string& text) {
    std::string all;
    for (const auto& row : demand(text).table.rows)
      all += fmt::format("{:g} {}>{} {:g};", row.time_s, row.from, row.to, row.trips);
    return all;
  }

  RoadMap map = street();
};

TEST_CASE_FIXTURE(ZonedStreet, "GMNS gives signals, capacity by the lane, and zones") {
  CHECK(segment(map, "a").control == Control::signal);
  CHECK(segment(map, "a").capacity_vph == 1800);
  CHECK(segment(map, "b").control == Control::unknown);
  CHECK(!segment(map, "b").capacity_vph);
  const DemandTable matrix = demand("o_zone_id,d_zone_id,volume\n10,30,12.5\n10,10,4\n").table;
  CHECK(matrix.is_matrix);
  REQUIRE(matrix.rows.size() == 1);
  CHECK(matrix.rows[0].trips == 12.5);
  CHECK(matrix.zones.at(matrix.rows[0].from - 2).exits == std::vector<SegmentIndex>{0});
  CHECK(matrix.zones.at(matrix.rows[0].to - 2).entries == std::vector<SegmentIndex>{1});
}

TEST_CASE_FIXTURE(ZonedStreet, "trips go by segment or by position, with any kind of time") {
  CHECK(trips("time,from,to\n30,a,b\n10,b,b\n") == "10 1>1 1;30 0>1 1;");
  CHECK(trips("time;from_lat;from_lon;to_lat;to_lon\n5;45,0001;7,0005;45;7,0035\n") == "5 0>1 1;");
  CHECK(trips("time,from,to\n5,\"45.0001,7.0005\",POINT (7.0035 45.0)\n") == "5 0>1 1;");
  CHECK(trips("time,from,to,count\n0,a,b,2\n100,a,b,1\n") == "0 0>1 1;50 0>1 1;100 0>1 1;");
  CHECK(demand("time,from,to\n07:30,a,b\n").clock == ProbeClock::of_day);
  CHECK(demand("depart,origin,destination\n2024-03-05 07:30,a,b\n").clock == ProbeClock::dated);
}

TEST_CASE_FIXTURE(ZonedStreet,
                  "bad demand is refused at its row, or left out where it is a few rows") {
  const auto fault = [&](const std::string& text) { return fault_of([&] { demand(text); }); };
  CHECK_SAYS(fault("time,from,to\n0,a,c\n"), "demand.csv:2: the network has no segment 'c'");
  CHECK_SAYS(fault("time,from,to\n0,b,a\n"), "demand.csv:2: there is no route from 'b' to 'a'");
  CHECK_SAYS(fault("orig_taz,dest_taz,total\n10,99,1\n"),
             "demand.csv:2: the network has no zone '99'");
  CHECK_SAYS(fault("orig_taz,dest_taz,total\n10,30,1e12\n"),
             "demand.csv:2: this row takes the trips past the limit");
  CHECK_SAYS(fault("orig_taz,dest_taz,total\n10,30,-1\n"), "negative");
  CHECK_SAYS(fault("time,from_lat,from_lon,to_lat,to_lon\n0,45,7,46,7\n"), "no road lies within");
  CHECK_SAYS(fault("from,to\na,b\n"), "'time'");
  CHECK_SAYS(fault("time,from,to\n"), "has no trips");
  CHECK(demand("time,from,to\n" + repeated("0,a,b\n", 30) + "0,b,a\n").table.rows.size() == 30);
  CHECK_SAYS(warnings, "left out 1 of 31 rows");
}

TEST_CASE_FIXTURE(Files, "TNTP's trips begin where their zones' connectors join the roads") {
  write("t_node.tntp", "node x y\n1 0 0\n2 3000 0\n3 1000 0\n4 2000 0\n");
  const RoadMap map = network_from(
      "t_net.tntp",
      "<NUMBER OF ZONES> 2\n<FIRST THRU NODE> 3\n1 3 9999 1 1\n3 4 2500 1 1\n4 2 9999 1 1\n");
  CHECK(segment(map, "3:4").capacity_vph == 2500);
  const auto read = [&](const std::string& text) {
    return read_demand(write("t_trips.tntp", text), {}, map, [](const std::string&) {}).table;
  };
  const DemandTable table = read(
      "<NUMBER OF ZONES> 2\r\n\r\nOrigin 1\r\n 1 : 5.0; 2 : 100.0;\r\nOrigin 2\r\n 1 : 0.0;\r\n");
  REQUIRE(table.rows.size() == 1);
  CHECK(table.rows[0].trips == 100);
  CHECK_SAYS(fault_of([&] { read("Origin 1\n 7 : 1;\n"); }),
             "t_trips.tntp:2: the network has no zone '7'");
}

TEST_CASE_FIXTURE(Files,
                  "OpenStreetMap's signals and signs govern the approach that they stand on") {
  const auto with_node = [&](int node, const std::string& tags) {
    const std::string place =
        fmt::format(R"(<node id="{}" version="2" lat="45.001" lon="{}">{}</node>)", node,
                    node == 5 ? "7.001" : "7.0008", tags);
    return network_from(
        "a.osm", osm_grid(place + osm_way(1, {4, 20, 5, 6}, "highway=primary") +
                          osm_way(2, {2, 5, 8}, "highway=residential") +
                          (node == 20 ? "" : R"(<node id="20" lat="45.001" lon="7.0008"/>)")));
  };
  const std::string signal = R"(<tag k="highway" v="traffic_signals"/>)";
  const RoadMap at_junction = with_node(5, signal);
  for (const char* id : {"1:4:5", "1:6:5", "2:2:5"})
    CHECK(segment(at_junction, id).control == Control::signal);
  CHECK(segment(at_junction, "1:5:6").control == Control::unknown);
  const RoadMap before_it = with_node(20, signal);
  CHECK(segment(before_it, "1:4:5").control == Control::signal);
  CHECK(segment(before_it, "1:5:4").control == Control::unknown);
  CHECK(signal_junctions(before_it.network) == 1);
  CHECK(JunctionMap(before_it.network).control(before_it.network.find("2:2:5").value_or(0)) ==
        Control::signal);
  CHECK(segment(with_node(20, R"(<tag k="highway" v="stop"/>)"), "1:4:5").control == Control::stop);
  CHECK(segment(with_node(20, R"(<tag k="highway" v="stop"/><tag k="direction" v="backward"/>)"),
                "1:4:5")
            .control == Control::unknown);

  const RoadMap plain = with_node(5, "");
  const JunctionMap junctions(plain.network);
  CHECK(junctions.control(plain.network.find("1:4:5").value_or(0)) == Control::priority);
  CHECK(junctions.control(plain.network.find("2:2:5").value_or(0)) == Control::give_way);
}

TEST_CASE_FIXTURE(Files, "a SUMO network gives its signals' programs and its right of way") {
  const RoadMap map = network_from("a.net.xml", R"(<net>
<edge id=":j_0" function="internal"><lane id=":j_0_0" speed="10" length="12"/></edge>
<edge id="a" from="1" to="j" shape="0,0 100,0"><lane id="a_0" speed="14" length="100"/></edge>
<edge id="b" from="j" to="2" shape="110,0 200,0"><lane id="b_0" speed="14" length="90"/></edge>
<edge id="c" from="2" to="3" shape="200,0 300,0"><lane id="c_0" speed="14" length="100"/></edge>
<tlLogic id="t" offset="5"><phase duration="20" state="rG"/><phase duration="10" state="Gr"/><phase duration="4" state="yr"/></tlLogic>
<connection from="a" to="b" fromLane="0" toLane="0" via=":j_0_0" tl="t" linkIndex="0" state="o"/>
<connection from="b" to="c" fromLane="0" toLane="0" state="m"/></net>)");
  CHECK(segment(map, "a").control == Control::signal);
  CHECK(segment(map, "b").control == Control::give_way);
  const StatedTurn& turn = map.turns.at(0);
  CHECK(turn.length_m == 12);
  CHECK(turn.signal.cycle_s == 34);
  REQUIRE(turn.signal.greens.size() == 1);
  CHECK(turn.signal.greens[0].from_s == 20);
  CHECK(turn.signal.greens[0].until_s == 30);
}

TEST_CASE_FIXTURE(Files, "MATSim's capacities count over the period that it states") {
  const RoadMap map = network_from(
      "a.xml", R"(<network><nodes><node id="1" x="0" y="0"/><node id="2" x="500" y="0"/></nodes>
<links capperiod="12:00:00"><link id="a" from="1" to="2" length="500" capacity="12000" freespeed="14"/></links></network>)");
  CHECK(segment(map, "a").capacity_vph == 1000);
}

}  // namespace
}  // namespace roadsense::test
