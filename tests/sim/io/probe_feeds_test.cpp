// Probe records as feeds and data sets lay them out.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>

#include "sim/io/geo/projection.hpp"
#include "tests/sim/io/files.hpp"

namespace roadsense::test {
namespace {

/// Two streets of 158 m that run east, 222 m apart. A drive along either takes 20 s, at 28 km/h.
struct TwoStreets : Files {
  /// `row` has the places `{n}`, `{s}` for seconds, `{lat}` and `{lon}`.
  static std::string drive(const std::string& row, bool is_northern = false) {
    std::string text;
    for (int i = 0; i <= 4; ++i) {
      text += fmt::format(fmt::runtime(row + '\n'), fmt::arg("n", i), fmt::arg("s", 5 * i),
                          fmt::arg("lat", is_northern ? "45.002" : "45.000"),
                          fmt::arg("lon", fmt::format("{:.4f}", 7 + 0.0005 * i)));
    }
    return text;
  }

  std::string lines(const ProbeRecords& read) const {
    std::string text;
    for (const Observation& seen : read.observations) {
      text += fmt::format("{} {} {:.0f}\n", read.vehicles.at(seen.agent).name,
                          map.network.segment(seen.segment).id, seen.speed_kmh);
    }
    return text;
  }
  std::string speeds_of(const std::string& text, const std::string& keys = "") {
    return lines(probes(map, text, keys));
  }

  RoadMap map = network_from("a.osm", osm_grid(osm_way(1, {1, 2, 3}, "highway=primary") +
                                               osm_way(2, {7, 8, 9}, "highway=primary")));
  const std::string south = "a 1:1:3 28\n";
  const std::string both = south + "b 2:7:9 28\n";
};

}  // namespace

TEST_CASE_FIXTURE(TwoStreets, "a position may be one cell, or x and y in degrees") {
  for (const char* cell :
       {"POINT ({lon} {lat})", "POINT({lat} {lon})", "\"{lat}, {lon}\"", "\"({lat}, {lon})\"",
        "SRID=4326;POINT({lon} {lat})", "\"c({lon}, {lat})\"",
        R"("{{""type"":""Point"",""coordinates"":[{lon},{lat}]}}")"}) {
    CAPTURE(std::string(cell));
    CHECK(speeds_of("time,agent,location\n" + drive("{s},a," + std::string(cell))) == south);
  }
  CHECK(speeds_of(drive("a;{s};POINT({lat} {lon})"), "columns: {agent: 1, time: 2, point: 3}") ==
        south);
  CHECK(speeds_of("time,agent,X,Y\n" + drive("{s},a,{lon},{lat}")) == south);
  CHECK(speeds_of("time,agent,X,Y\n" + drive("{s},a,{lat},{lon}")) == south);
  map.projection.reset();
  CHECK_REFUSED(speeds_of("time,agent,X,Y\n" + drive("{s},a,{lon},{lat}")), "x and y are degrees");
}

TEST_CASE_FIXTURE(TwoStreets, "GTFS-Realtime's positions are buses, with speeds in m/s") {
  for (const char* header :
       {"id,vehicle.vehicle.id,vehicle.timestamp,vehicle.position.latitude,"
        "vehicle.position.longitude,vehicle.position.speed",
        "header_timestamp,entity_vehicle_vehicle_id,entity_vehicle_timestamp,"
        "entity_vehicle_position_latitude,entity_vehicle_position_longitude,"
        "entity_vehicle_position_speed",
        "current_stop_sequence,vehicle_id,timestamp,latitude,longitude,speed"}) {
    const std::string text = header + ('\n' + drive("{n},a,17096256{s:02},{lat},{lon},7.8"));
    CHECK(speeds_of(text) == south);
    CHECK(probes(map, text).vehicles.at(0).is_bus());
    CHECK(speeds_of(text, "unit: km/h") == "a 1:1:3 8\n");
  }
}

TEST_CASE_FIXTURE(TwoStreets, "a row may be a whole trip, and a file a whole vehicle") {
  const std::string trips =
      "TAXI_ID,TIMESTAMP,POLYLINE\na,0,\"[[7,45],[7.001,45],[7.002,45]]\"\na,0,[]\n"
      "a,5,\"LINESTRING (7 45.002, 7.001 45.002, 7.002 45.002)\"\n";
  CHECK(speeds_of(trips, "interval: 10s") == south + "a 2:7:9 28\n");
  CHECK_REFUSED(speeds_of(trips), "probes.interval");

  const std::string a = "id,time,lat,lon\n" + drive("{n},{s},{lat},{lon}");
  const std::string b = "id,time,lat,lon\n" + drive("{n},{s},{lat},{lon}", true);
  CHECK(speeds_of(zipped({{"b.txt", b}, {"a.csv", a}, {"c.txt", ""}, {"README", "x"}})) == both);
  std::filesystem::create_directory(*this / "fleet");
  write("fleet/a.csv.gz", gzipped(a));
  write("fleet/b.csv", b);
  write("fleet/.DS_Store", "x");
  const Warn quiet = [](const std::string&) {};
  const ProbeLog log = read_probe_log(*this / "fleet", {}, map, quiet);
  CHECK(lines(ProbeMatcher(log, map, 50).records(ProbeUse::speeds, quiet)) == both);
}

TEST_CASE_FIXTURE(TwoStreets, "vehicles under an unknown column are not taken for one") {
  const std::string text = "time,fahrzeug,lat,lon,speed\n" + drive("{s},a,{lat},{lon},28") +
                           drive("{s}.5,b,{lat},{lon},28", true);
  CHECK_REFUSED(speeds_of(text), "several vehicles; name the column");
  CHECK(speeds_of(text, "columns: {agent: fahrzeug}") == both);
  CHECK(probes(map, text, "columns: {agent: none}").observations.size() == 10);
}

TEST_CASE_FIXTURE(TwoStreets, "the two drives of the hour that repeats in autumn stay apart") {
  const auto night = [&](const std::string& first, const std::string& second) {
    return speeds_of("time,agent,lat,lon\n" + drive(first + ",a,{lat},{lon}") +
                         drive(second + ",a,{lat},{lon}", true),
                     "timezone: Europe/Rome");
  };
  const std::string right = south + "a 2:7:9 28\n";
  CHECK(night("2024-10-27T00:30:{s:02}Z", "2024-10-27T01:30:{s:02}Z") == right);
  CHECK(night("2024-10-27T02:30:{s:02}+02:00", "2024-10-27T02:30:{s:02}+01:00") == right);
  CHECK(night("17299890{s:02}", "17299926{s:02}") == right);
  CHECK(night("2024-10-27 02:30:{s:02}", "2024-10-27 02:30:{s:02}") == right);
}

TEST_CASE_FIXTURE(TwoStreets, "the time between two parts of a GPX track is no queue") {
  const auto part = [](double from, int minute) {
    const auto point = [&](int step) {
      return fmt::format("<trkpt lat='45' lon='{}'><time>2024-07-01T06:0{}:0{}Z</time></trkpt>",
                         from + 0.0008 * step, minute, 8 * step);
    };
    return "<trkseg>" + point(0) + point(1) + "</trkseg>";
  };
  CHECK(speeds_of("<gpx><trk><name>a</name>" + part(7, 0) + part(7.001, 2) + "</trk></gpx>") ==
        south + south);
}

TEST_CASE("SUMO's tables have no walkers, whatever their header and coordinates") {
  Files files;
  const RoadMap map = files.network_from("a.net.xml", R"(<net>
    <location netOffset="-500000,-5000000" projParameter="+proj=utm +zone=32 +datum=WGS84"/>
    <edge id="e" from="1" to="2" shape="0,0 300,0"><lane id="e_0" length="300"/></edge></net>)");
  const auto speeds = [&](const std::string& text) {
    const ProbeRecords read = files.probes(map, text);
    REQUIRE(read.observations.size() == 1);
    return read.observations[0].speed_kmh;
  };
  CHECK(speeds("timestep_time;person_id;person_speed;person_pos;person_lane;person_edge\n"
               "0.00;0;1;5;;e\n1.00;0;10;5;e_0;\n") == 36);
  CHECK(speeds("time;id;speed;pos;edge;tag\n0.00;p;1;5;e;person\n0.00;v;10;5;e;vehicle\n") == 36);
  const LonLat place = map.projection->to_earth({100, 0});
  for (const std::string& xy : {std::string("100;0"), std::string("500100;5000000"),
                                fmt::format("{:.6f};{:.6f}", place.longitude, place.latitude)}) {
    CHECK(speeds(fmt::format(
              "time;id;x;y;type;speed\n0.00;v;{0};car;10\n0.00;p;{0};DEFAULT_PEDTYPE;1\n", xy)) ==
          36);
  }
}

TEST_CASE("in every format, a few impossible speeds are missing and many refuse the file") {
  Files files;
  const RoadMap map = files.network_from("a.osm", osm_grid(osm_way(1, {1, 3}, "highway=primary")));
  struct Format {
    std::string start;
    std::string record;
    std::string end;
    bool is_probes;
  };
  for (const Format& format : std::vector<Format>{
           {"time,1:1:3\n", "{0},{1}\n", "", false},
           {"<meandata>",
            "<interval begin='{0}' end='{0}.5'><edge id='1:1:3' speed='{1}'/></interval>",
            "</meandata>", false},
           {"time,agent,segment,speed\n", "{0},a,1:1:3,{1}\n", "", true},
           {"<fcd-export>",
            "<timestep time='{0}'><vehicle id='a' edge='1:1:3' speed='{1}'/></timestep>",
            "</fcd-export>", true},
           {"<gpx><trk>",
            "<trkpt lat='45' "
            "lon='7.001'><time>2024-07-01T06:00:{0}Z</time><speed>{1}</speed></trkpt>",
            "</trk></gpx>", true}}) {
    CAPTURE(format.start);
    const auto fastest_kmh = [&](int impossible) {
      std::string text = format.start;
      for (int i = 0; i < 25; ++i)
        text += fmt::format(fmt::runtime(format.record), 10 + i, i < impossible ? 255 : 10);
      text += format.end;
      double fastest = 0;
      if (format.is_probes) {
        for (const Observation& seen : files.probes(map, text).observations)
          fastest = std::max(fastest, seen.speed_kmh);
      } else {
        const SpeedGrid grid = files.speeds(map, text).grid_before(INFINITY);
        for (const double kmh : grid.speeds_kmh) fastest = std::max(fastest, kmh);
      }
      return fastest;
    };
    CHECK(fastest_kmh(1) == fastest_kmh(0));
    fastest_kmh(1);
    CHECK_SAYS(files.warnings, "left out 1 of 25 speeds");
    CHECK_REFUSED(fastest_kmh(10), "is no road speed");
  }
}

}  // namespace roadsense::test
