// GPX and SUMO's floating car data.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>
#include <string>

#include "tests/sim/io/files.hpp"

namespace roadsense::test {
namespace {

std::string lines_of(const ProbeRecords& records, const RoadMap& map) {
  std::string lines;
  for (const Observation& seen : records.observations) {
    const ProbeVehicle& vehicle = records.vehicles.at(seen.agent);
    lines += fmt::format("{}/{} {} {:.0f}\n", vehicle.name, vehicle.type,
                         map.network.segment(seen.segment).id, seen.speed_kmh);
  }
  return lines;
}

constexpr const char* kGpx = R"(<?xml version="1.0"?>
<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1" xmlns:e="urn:e">
<metadata><name>log</name><time>2030-01-01T00:00:00Z</time></metadata>
<wpt lat="45" lon="7"><name>home</name></wpt>
<trk><name>van</name><trkseg>
<trkpt lat="45" lon="7.0005"><time>2024-07-01T06:00:00Z</time><name>x</name></trkpt>
<trkpt lat="45" lon="7.001"/>
<trkpt lat="45" lon="7.0015"><time>2024-07-01T06:00:10Z</time></trkpt>
</trkseg></trk>
<trk><name>van</name><type>bus</type><trkseg>
<trkpt lat="45" lon="7.0015"><time>2024-07-01T08:01:00+02:00</time>
<extensions><e:speed>5</e:speed><e:course>270</e:course></extensions></trkpt>
</trkseg></trk></gpx>)";

constexpr const char* kNet = R"(<net>
<edge id="a_1" from="1" to="2" shape="0,0 100,0"><lane id="a_1_0" speed="14" length="100"/></edge>
<edge id="b" from="2" to="3" shape="100,0 200,0"><lane id="b_0" speed="14" length="100"/></edge>
<edge id="c" from="3" to="4" shape="200,0 300,0"><lane id="c_0" speed="14" length="100"/></edge>
<edge id="busway" from="4" to="5" shape="300,0 400,0"><lane id="busway_0" allow="bus"/></edge>
<connection from="a_1" to="b" fromLane="0" toLane="0"/>
<connection from="b" to="c" fromLane="0" toLane="0"/></net>)";

}  // namespace

TEST_CASE("each track of a GPX file is a vehicle") {
  Files files;
  const RoadMap map =
      files.network_from("a.osm", osm_grid(osm_way(9, {1, 2, 3}, "highway=primary")));
  const ProbeRecords records = files.probes(map, kGpx, "timezone: Europe/Rome");
  CHECK(lines_of(records, map) == "van/ 9:1:3 28\nvan (2)/bus 9:3:1 18\n");
  CHECK(std::fmod(records.observations.at(1).time_s, 86400) == 8 * 3600 + 60);
  CHECK_SAYS(files.warnings, "1 record with no time");
  CHECK_SAYS(files.warnings, "1 record of waypoints");
  CHECK_REFUSED(files.probes(map, "<gpx><rte><rtept lat='45' lon='7'/></rte></gpx>"),
                "planned routes");
  CHECK_REFUSED(files.probes(map, "<kml/>"), "holds <kml>");
}

TEST_CASE("floating car data reads alike as XML and CSV, and what is left out has a cause") {
  Files files;
  const RoadMap map = files.network_from("a.net.xml", kNet);
  const std::string xml = R"(<fcd-export><timestep time="0.00"/>
<timestep time="1.00"><vehicle id="v" type="bus" speed="10" pos="50" lane="a_1_0"/>
<person id="p" speed="1" pos="1" edge="b"/></timestep>
<timestep time="6.00"><vehicle id="v" type="bus" speed="9" pos="1" lane=":2_0_0"/></timestep>
<timestep time="41.00"><vehicle id="v" type="bus" speed="15" pos="50" lane="c_0"/></timestep>
<timestep time="51.00"><vehicle id="v" type="bus" speed="9" pos="50" lane="busway_0"/></timestep>
<timestep time="61.00"><vehicle id="v" type="bus" speed="9" pos="50" lane="far_0"/></timestep>
</fcd-export>)";
  const std::string csv =
      "timestep_time;vehicle_id;vehicle_lane;vehicle_pos;vehicle_speed;vehicle_type;person_id\n"
      "0.00;;;;;;\n1.00;v;a_1_0;50;10;bus;\n1.00;;;;;;p\n6.00;v;:2_0_0;1;9;bus;\n"
      "41.00;v;c_0;50;15;bus;\n51.00;v;busway_0;50;9;bus;\n61.00;v;far_0;50;9;bus;\n";
  for (const std::string& text : {xml, csv}) {
    CHECK(lines_of(files.probes(map, text), map) == "v/bus a_1 36\nv/bus b 18\nv/bus c 54\n");
    CHECK_SAYS(files.warnings, "1 record inside junctions");
    CHECK_SAYS(files.warnings, "1 record of persons");
    CHECK_SAYS(files.warnings, "closed to cars or cut from the network, such as 'busway'");
    CHECK_SAYS(files.warnings, "that the network lacks, such as 'far'");
  }
}

TEST_CASE("fixes that lie an instant apart give no speed between them") {
  Files files;
  const RoadMap map = files.network_from("a.net.xml", kNet);
  const std::string table =
      "timestep_time,vehicle_id,vehicle_lane,vehicle_pos,vehicle_speed\n"
      "0,v,a_1_0,90,\n0.001,v,b_0,10,5\n";
  CHECK(lines_of(files.probes(map, table), map) == "v/ b 18\n");
  CHECK_SAYS(files.warnings, "1 record with no speed");
}

TEST_CASE("the unit of probe speeds is judged by the positions, and not by how slow they are") {
  Files files;
  const RoadMap map = files.network_from("a.net.xml", kNet);
  const auto warnings_with = [&](double speed, const std::string& keys = "") {
    std::string text = "time,agent,x,y,speed\n";
    for (int i = 0; i < 80; ++i)
      text += fmt::format("{},{},{},0,{}\n", 10 * i, i / 2, 20 + 70 * (i % 2), speed);
    files.probes(map, text, keys);
    return files.warnings;
  };
  CHECK(warnings_with(25).find("unit") == std::string::npos);
  CHECK_REFUSED(warnings_with(15.7), "62% of what the positions show; is the unit right?");
  CHECK_SAYS(warnings_with(15.7, "unit: km/h"), "62% of what the positions show");
}

}  // namespace roadsense::test
