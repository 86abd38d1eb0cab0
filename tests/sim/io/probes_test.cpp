// Probe records and detectors, by id and by position.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/sim/io/files.hpp"

namespace roadsense::test {
namespace {

/// A two-way street that runs east along 45 degrees north, from 7 to 7.002 degrees east.
struct Street : Files {
  std::string records(const std::string& text, const std::string& keys = "",
                      ProbeUse use = ProbeUse::speeds) {
    const ProbeRecords read = probes(map, text, keys, use);
    std::string lines;
    for (const Observation& seen : read.observations) {
      lines += fmt::format("{} {} {} {}\n", seen.time_s, read.vehicles.at(seen.agent).name,
                           map.network.segment(seen.segment).id, seen.speed_kmh);
    }
    return lines;
  }

  RoadMap map = network_from("a.osm", osm_grid(osm_way(9, {1, 2, 3}, "highway=primary")));
};

}  // namespace

TEST_CASE_FIXTURE(Street, "probe records are sorted, and those of no use are counted") {
  const std::string text =
      "Time,Vehicle,Segment,Speed\n60,10,9:1:3,31\n0,10,9:1:3,30\n0,9,9:3:1,40\n"
      "5,9,9:3:1,\n6,9,gone,20\n";
  CHECK(records(text) == "0 9 9:3:1 40\n0 10 9:1:3 30\n60 10 9:1:3 31\n");
  CHECK_SAYS(warnings, "1 record on segments that the network lacks, such as 'gone' on line 6");
  CHECK_SAYS(warnings, "1 record with no speed");
  CHECK_SAYS(records(text, "", ProbeUse::positions), "5 9 9:3:1 nan");
  CHECK(records("time,agent,segment,speed\n0,cab\u00A01,9:1:3,5\n") == "0 cab 1 9:1:3 5\n");
  CHECK_REFUSED(records("time,agent,segment,speed\n0,a,gone,5\n"), "no record can be used");
  CHECK_REFUSED(records("time,agent,segment\n0,a,9:1:3\n"), "no column 'speed'");
}

TEST_CASE_FIXTURE(Street, "a position goes to the nearest segment that fits its heading") {
  CHECK(records("time,agent,latitude,longitude,heading,speed\n0,a,45.0001,7.001,80,30\n"
                "0,b,45.0001,7.001,W,40\n0,c,45.0001,7.001,0,50\n0,d,45.001,7.001,90,60\n") ==
        "0 a 9:1:3 30\n0 b 9:3:1 40\n");
  CHECK_SAYS(warnings, "matched 2 of 4 positions to segments, typically 11 m away");
  CHECK_SAYS(warnings, "1 had no road within 50 m");
  CHECK_SAYS(warnings, "1 headed against");
  CHECK(records("time,lat,lon,heading,speed\n0,45.001,7.001,90,60\n", "snap: 120m") ==
        "0 0 9:1:3 60\n");
}

TEST_CASE_FIXTURE(Street, "with no heading, the way that a vehicle moves chooses the direction") {
  CHECK(records("time,agent,lat,lon,speed\n0,a,45,7.0015,30\n10,a,45,7.0005,31\n") ==
        "10 a 9:3:1 30.5\n");
}

TEST_CASE_FIXTURE(Street, "a vehicle that stands for over five minutes is parked") {
  CHECK(records("time,agent,segment,speed\n0,parked,9:1:3,0\n400,parked,9:1:3,0\n"
                "0,queued,9:1:3,0\n90,queued,9:1:3,0\n") ==
        "0 queued 9:1:3 0\n90 queued 9:1:3 0\n");
  CHECK_SAYS(warnings, "2 records of parked vehicles");
}

TEST_CASE_FIXTURE(Street, "detectors are placed by position or by id, and averaged on a segment") {
  const std::string table = "time,d1,d2,d3,far\n0,30,50,70,90\n60,,20,10,90\n";
  write("at.csv",
        "id,latitude,longitude,heading\nd1,45,7.0005,90\nd2,45,7.0015,EB\nd3,45,7.001,270\n"
        "far,46,7,0\n");
  CHECK(rows_of(speeds(map, table, "locations: at.csv")) == "0: 40 70\n60: 20 10\n");
  CHECK_SAYS(warnings, "matched 3 of 4 detectors");
  CHECK_SAYS(warnings, "averaged");

  write("at.csv", "id,segment\nd1,9:1:3\nd2,9:1:3\nd3,9:3:1\n");
  CHECK(rows_of(speeds(map, table, "locations: at.csv")) == "0: 40 70\n60: 20 10\n");
  CHECK_SAYS(warnings, "such as 'far', for naming no detector of at.csv");
}

TEST_CASE("degrees are refused on a network that has no place on Earth") {
  Files files;
  const RoadMap map = files.tables("id,x,y\na,0,0\nb,100,0\n", "from,to\na,b\n");
  CHECK_REFUSED(files.probes(map, "time,lat,lon,speed\n0,45,7,30\n"), "no place on Earth");
  CHECK(files.probes(map, "time,x,y,speed\n0,95,5,30\n").observations.at(0).segment == 1);
}

TEST_CASE_FIXTURE(Street, "a vehicle column of an unknown name is pointed out") {
  const std::string text = "time,kenteken,segment,speed\n0,a,9:1:3,30\n";
  CHECK(records(text) == "0 0 9:1:3 30\n");
  CHECK_SAYS(warnings, "probes.columns.agent");
  CHECK(records(text, "columns: {agent: kenteken}") == "0 a 9:1:3 30\n");
  CHECK(warnings.empty());
}

}  // namespace roadsense::test
