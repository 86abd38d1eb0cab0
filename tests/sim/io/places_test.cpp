// Where the speeds of vendors' links and of stations belong.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <random>

#include "core/road/road_index.hpp"
#include "sim/io/geo/shapes.hpp"
#include "sim/io/places/line_matcher.hpp"
#include "tests/sim/io/files.hpp"

namespace roadsense::test {
namespace {

/// Way 10 runs east over nodes 4, 5 and 6, and on north to 9. Way 20 crosses it at 5.
struct Town : Files {
  /// Each segment that has a speed at first, with that speed.
  Names speeds_by_segment(const std::string& text, const std::string& keys = "") {
    const SpeedTable table = speeds(map, text, keys);
    Names all;
    for (std::size_t column = 0; column < table.segments.size(); ++column) {
      all.insert(fmt::format("{}={:.4g}", map.network.segment(table.segments[column]).id,
                             table.speeds_at(table.times_s[0])[column]));
    }
    return all;
  }

  /// Of `p`, which has a speed of 31.
  Names covered(const std::string& locations, const std::string& keys = "") {
    write("places.csv", locations);
    return speeds_by_segment("time,p\n0,31\n", "locations: places.csv, " + keys);
  }

  RoadMap map = network_from("a.osm", osm_grid(osm_way(10, {4, 5, 6, 9}, "highway=primary") +
                                               osm_way(20, {2, 5, 8}, "highway=primary")));
};

const Names kEastbound{"10:4:5=31", "10:5:9=31"};
const Names kWestbound{"10:5:4=31", "10:9:5=31"};

}  // namespace

TEST_CASE_FIXTURE(Town, "a link with two ends covers the segments between them, in its direction") {
  for (const std::string header : {"tmc,start_latitude,start_longitude,end_latitude,end_longitude",
                                   "id,FromLat,FromLon,ToLat,ToLon", "id,lat1,lon1,lat2,lon2"}) {
    CHECK(covered(header + "\np,45.00105,7,45.002,7.00205\n") == kEastbound);
    CHECK(covered(header + "\np,45.002,7.002,45.001,7\n") == kWestbound);
  }
  CHECK(covered("p,45.001,7,45.002,7.002\n",
                "columns: {id: 1, start: {latitude: 2, longitude: 3}, "
                "end: {latitude: 4, longitude: 5}}") == kEastbound);
  // It ends just past the junction.
  CHECK(covered("id,lat1,lon1,lat2,lon2\np,45.001,7,45.001,7.00115\n") == Names{"10:4:5=31"});
  CHECK_REFUSED(covered("id,lat1,lon1,lat2,lon2\np,45.1,7,45.1,7.002\n"), "(the option snap)");
}

TEST_CASE_FIXTURE(Town, "a link's line may be pairs, WKT or GeoJSON") {
  for (const std::string line :
       {"45.001,7 45.001,7.002 45.002,7.002", "45.001,7 45.001,7.002 45.002,7.002 45.",
        "7,45.001;7.002,45.001;7.002,45.002",
        "LINESTRING Z (7 45.001 9, 7.002 45.001 9, 7.002 45.002 9)",
        "MULTILINESTRING ((7 45.001, 7.002 45.001), (7.002 45.001, 7.002 45.002))",
        "[[7,45.001],[7.002,45.001],[7.002,45.002]]"})
    CHECK_MESSAGE(covered("id,geometry\np,\"" + line + "\"\n") == kEastbound, line);
}

TEST_CASE_FIXTURE(Town, "a link may be given by OpenStreetMap's ids, of any nodes along a way") {
  const std::string header = "time,osm_way_id,osm_start_node_id,osm_end_node_id,speed\n";
  CHECK(speeds_by_segment(header + "0,10,4,9,31\n") == kEastbound);
  CHECK(speeds_by_segment(header + "0,10,6,4,31\n0,77,1,2,50\n") == kWestbound);
  CHECK_SAYS(warnings, "matched 1 of 2 links");
  // 78.8 m at 20, and 111.1 m at 40.
  CHECK(speeds_by_segment(header + "0,10,5,6,20\n0,10,6,9,40\n") == Names{"10:5:9=31.7"});
  CHECK(covered("id,way_id\np,20\n").size() == 4);
}

TEST_CASE_FIXTURE(Town, "a station's direction has many names and spellings") {
  for (const auto& [name, value] :
       std::vector<std::pair<std::string, std::string>>{{"Dir", "W"},
                                                        {"Direction of Travel", "Westbound"},
                                                        {"travel_dir", "WB"},
                                                        {"bearing", "265"}}) {
    CHECK(covered(fmt::format("id,lat,lon,{}\np,45.001,7.0003,{}\n", name, value)) ==
          Names{"10:5:4=31"});
  }
  CHECK(covered("W,7.0003,45.001,p\n", "columns: {heading: 1, longitude: 2, latitude: 3, id: 4}") ==
        Names{"10:5:4=31"});
  CHECK_REFUSED(covered("id,lat,lon,dir\np,45.001,7.0003,2\n"), "set columns.heading");
  covered("id,lat,lon\np,45.001,7.0003\n");
  CHECK_SAYS(warnings, "1 had no heading");
}

TEST_CASE_FIXTURE(Town, "PeMS, NPMRDS, Uber and New York files read as the manual says") {
  write(
      "meta.txt",
      "ID\tFwy\tDir\tDistrict\tCounty\tCity\tState_PM\tAbs_PM\tLatitude\tLongitude\tLength\tType\t"
      "Lanes\tName\tUser_ID_1\tUser_ID_2\n"
      "715898\t5\tW\t7\t37\t\tR.71\t117.28\t45.001\t7.0003\t.43\tML\t3\tMAIN 1\t2029\t\n"
      "715900\t5\tE\t7\t37\t\t1.06\t117.63\t45.001\t7.0003\t\tOR\t1\tMAIN 2\t3255\t\n"
      "715901\t5\tE\t7\t37\t\t1.11\t117.68\t\t\t\tFR\t1\tMAIN 3\t3268\t\n");
  CHECK(speeds_by_segment(
            "03/05/2024 00:00:00,715898,7,5,W,ML,.43,30,100,152,.0312,50,10,55,.03,71.2,1,,,,,0\n"
            "03/05/2024 00:00:00,715900,7,5,E,OR,,10,100,4,.006,,10,4,.006,,1,,,,,0\n",
            "locations: meta.txt, unit: mph, date_order: month-first, "
            "columns: {time: 1, segment: 2, speed: 12}") == Names{"10:5:4=80.47"});

  write(
      "TMC_Identification.csv",
      "tmc,road,direction,intersection,state,start_latitude,start_longitude,end_latitude,"
      "end_longitude,miles,road_order,timezone_name,type,active_start_date\n"
      "110+04512,I-495,CLOCKWISE,MD-5/EXIT 7,MD,45.001,7,45.002,7.002,0.167,1,America/New_York,P1,"
      "2024-01-01 00:00:00-05:00\n");
  CHECK(speeds_by_segment("tmc_code,measurement_tstamp,speed,average_speed,reference_speed,"
                          "travel_time_seconds,data_density\n"
                          "110+04512,2024-03-05 08:00:00,50,55,60,12.02,A\n",
                          "locations: TMC_Identification.csv, unit: mph") ==
        Names{"10:4:5=80.47", "10:5:9=80.47"});

  CHECK(speeds_by_segment(
            "year,quarter,hour_of_day,segment_id,start_junction_id,end_junction_id,"
            "osm_way_id,osm_start_node_id,osm_end_node_id,speed_kph_mean,"
            "speed_kph_stddev,speed_kph_p50\n2020,1,8,8f4a,1b2c,3d4e,10,9,4,31,5,33\n") ==
        kWestbound);
  CHECK(speeds_by_segment("ID,SPEED,TRAVEL_TIME,STATUS,DATA_AS_OF,LINK_ID,LINK_POINTS\n"
                          "385,31,24,0,03/15/2024 10:48:03 PM,4616208,"
                          "\"45.001,7 45.001,7.002 45.002,7.002\"\n") == kEastbound);
}

TEST_CASE("a vendor's numbers that happen to be segments' ids give way to its positions") {
  Files files;
  const RoadMap map = files.network_from(
      "a.geojson",
      feature_collection({line_feature("`oneway`:1", {1, 2}),
                          replaced(line_feature("`oneway`:1", {1, 2}), "45.0", "45.1")}));
  const auto segment_at = [&](const std::string& latitude) {
    return files
        .speeds(map, fmt::format("time,segment_id,speed,start_lat,start_lon,end_lat,end_lon\n"
                                 "0,1,31,{0},7,{0},7.001\n",
                                 latitude))
        .segments.at(0);
  };
  CHECK(segment_at("45") == 0);
  CHECK(segment_at("45.1") == 1);
}

TEST_CASE("links that are drawn some metres off a real network find their own roads") {
  const auto file = real_data("networks/osm/monaco.osm.gz");
  if (!file) return;
  const RoadMap map = Files().network("file: " + file->string());
  const Network& network = map.network;
  const RoadIndex index(network);
  LineMatcher matcher(network, index, 50);
  std::mt19937 random(1);
  double driven_m = 0;
  // By the whole line, and by its ends and length alone.
  std::array<double, 2> found_m{};
  std::array<double, 2> wrong_m{};
  for (int link = 0; link < 100; ++link) {
    const double angle = static_cast<double>(random() % 360);
    std::set<SegmentIndex> route;
    std::vector<Point> line;
    for (SegmentIndex s = random() % network.size(); route.size() < 5 && route.insert(s).second;) {
      for (const Point& point : network.segment(s).shape)
        line.push_back({point.x + 6 * std::cos(angle), point.y + 6 * std::sin(angle)});
      driven_m += network.segment(s).length_m;
      const auto next = network.successors(s);
      if (!next.empty()) s = next[random() % next.size()];
    }
    const std::array covers{matcher.along(line, 0),
                            matcher.along({line.front(), line.back()}, shape_length(line))};
    for (const int way : {0, 1}) {
      for (const CoveredSegment& part : covers[way]) {
        (route.contains(part.segment) ? found_m : wrong_m)[way] +=
            network.segment(part.segment).length_m;
      }
    }
  }
  CHECK(found_m[0] > 0.97 * driven_m);
  CHECK(wrong_m[0] < 0.02 * driven_m);
  CHECK(found_m[1] > 0.75 * driven_m);
  CHECK(wrong_m[1] < 0.12 * driven_m);
}

}  // namespace roadsense::test
