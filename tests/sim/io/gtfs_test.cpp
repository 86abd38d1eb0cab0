#include <doctest/doctest.h>

#include <algorithm>

#include "core/base/step_time.hpp"
#include "sim/io/gtfs/service_days.hpp"
#include "sim/io/gtfs/timetable.hpp"
#include "tests/sim/io/files.hpp"
#include "tests/support/bus_town.hpp"

namespace roadsense::test {
namespace {

constexpr GtfsFeed::Day kMarch6 = 19788;

GtfsFeed read_feed(const FeedFiles& files) {
  const Scratch folder;
  return read_gtfs(write_bus_town(folder, files), [](const std::string&) {});
}

FeedFiles feed_with(const std::string& name, const std::string& from, const std::string& to,
                    FeedFiles files = bus_town_feed()) {
  files[name] = replaced(files[name], from, to);
  return files;
}

struct BusTown {
  RoadMap map = Files().network_from("town.osm", bus_town_osm());

  Timetable at(double hour, const FeedFiles& files = bus_town_feed(),
               GtfsFeed::Day day = kMarch6) const {
    return make_timetable(read_feed(files), map, day, hour * kHourS, 1800, 50);
  }
  Names streets(const std::vector<Timetable::Leg>& legs) const {
    Names names;
    for (const Timetable::Leg& leg : legs) names.insert(map.network.segment(leg.segment).name);
    return names;
  }
};

TEST_CASE("gtfs: a route's trips are shared among as few buses as can make them") {
  const BusTown town;
  const Timetable timetable = town.at(7);
  CHECK(timetable.routes.size() == 2);
  // One bus goes to and fro on route 1. On route 2 each must drive back empty, so it takes two.
  REQUIRE(timetable.buses.size() == 3);
  const Timetable::Bus& south = timetable.buses[0];
  REQUIRE(south.stretches.size() == 3);
  CHECK(timetable.buses[1].stretches.size() + timetable.buses[2].stretches.size() == 6);
  const std::vector<Timetable::Leg>& out = south.stretches[0];
  REQUIRE(out.size() == 8);
  CHECK(town.streets(out) == Names{"South Street"});
  CHECK(out[4].due_s == doctest::Approx(150).epsilon(0.02));
  CHECK(out[2].stops + out[5].stops == 2);
  CHECK(south.stretches[1].front().due_s == 600);
}

TEST_CASE("gtfs: a block is one bus, on any route") {
  FeedFiles files = feed_with("trips.txt", "out,,", "out,7,");
  files = feed_with("trips.txt", "s,week,again,,", "n,week,again,7,", files);
  const Timetable timetable = BusTown().at(7, files);
  CHECK(timetable.buses.size() == 4);
  CHECK(timetable.buses[0].routes == std::vector<std::uint32_t>{0, 1});
}

TEST_CASE("gtfs: a bus follows its shape, and its stops if the shape is elsewhere") {
  const BusTown town;
  FeedFiles files = feed_with("trips.txt", "out,,", "out,,round");
  files = feed_with("stop_times.txt", "out,,,b,2\nout,,,c,5\n", "", files);
  const std::string header = "shape_id,shape_pt_sequence,shape_pt_lat,shape_pt_lon\n";
  files["shapes.txt"] = header +
                        "round,1,45,7\nround,2,45,7.004\nround,3,45.002,7.004\nround,4,45.002,7."
                        "012\nround,10,45,7.016\nround,9,45,7.012\n";
  CHECK(town.streets(town.at(7, files).buses[0].stretches[0]).contains("Middle Street"));
  files["shapes.txt"] = header + "round,1,46,7\nround,2,46,7.016\n";
  CHECK(town.streets(town.at(7, files).buses[0].stretches[0]) == Names{"South Street"});
}

TEST_CASE("gtfs: a bus that is under way at the start is where the timetable has it") {
  const std::vector<Timetable::Leg> rest = BusTown().at(7 + 2.7 / 60).buses[0].stretches[0];
  CHECK(rest.size() == 4);
  CHECK(rest.front().due_s < 0);
}

TEST_CASE("gtfs: times past 24:00 belong to the day before") {
  const BusTown town;
  const FeedFiles night = feed_with("frequencies.txt", "07:00:00,07:30:00", "25:00:00,25:10:00");
  CHECK(town.at(1, night, kMarch6 + 3).buses.size() == 2);
  CHECK_REFUSED(town.at(1, night, kMarch6), "has no bus on this network from 01:00 to 01:30");
}

TEST_CASE("gtfs: calendars have exceptions, and a typical day is none of them") {
  const ServiceDays days = service_days(read_feed(bus_town_feed()));
  CHECK(day_text(days.typical) == "Wednesday 2024-03-06");
  CHECK(day_text(days.last) == "Friday 2024-03-29");
  const BusTown town;
  CHECK_REFUSED(town.at(7, bus_town_feed(), kMarch6 - 1), "has no bus on Tuesday 2024-03-05");
  CHECK_REFUSED(town.at(12), "its buses run from 07:00 to 07:29");

  FeedFiles dates = feed_with("calendar_dates.txt", "20240305,2", "20240310,1");
  dates.erase("calendar.txt");
  CHECK(day_text(service_days(read_feed(dates)).typical) == "Sunday 2024-03-10");
  CHECK(town.at(7, dates, kMarch6 + 4).buses.size() == 3);
}

TEST_CASE("gtfs: a zip with a folder in it reads as the folder does") {
  std::vector<std::pair<std::string, std::string>> members{{"export/shapes.txt", ""}};
  for (const auto& [name, text] : bus_town_feed())
    members.emplace_back("export/" + name, "\xEF\xBB\xBF" + text);
  const Scratch folder;
  const auto file = folder.write("feed.zip", zipped(members));
  CHECK(is_gtfs(file));
  const GtfsFeed feed = read_gtfs(file, [](const std::string&) {});
  CHECK(feed.trips.size() == 4);
  CHECK(feed.routes_off_road == 1);
}

TEST_CASE("gtfs: a broken feed is refused with its file and row") {
  CHECK_REFUSED(read_feed(feed_with("stop_times.txt", ",,b,", ",,x,")),
                "stop_times.txt:3: 'x' in column 'stop_id' is not in stops.txt");
  CHECK_REFUSED(read_feed(feed_with("stop_times.txt", "07:05:00,07", "07:65:00,07")),
                "stop_times.txt:5:");
  CHECK_REFUSED(read_feed(feed_with("stop_times.txt", "07:05:00,07:05:00", "06:05:00,06:05:00")),
                "stop_times.txt:5: this time is earlier");
  CHECK_REFUSED(read_feed(feed_with("stop_times.txt", "07:05:00,07:05:00", ",")),
                "stop_times.txt:5: the first and the last");
  CHECK_REFUSED(read_feed(feed_with("stop_times.txt", ",,b,2", ",,b,2,9")),
                "stop_times.txt:3: this row has 6 cells");
  CHECK_REFUSED(read_feed(feed_with("trips.txt", "n,week", "m,week")), "trips.txt:5:");
  CHECK_REFUSED(read_feed(feed_with("calendar.txt", "20240331", "20240231")), "calendar.txt:2:");
  CHECK_REFUSED(read_feed(feed_with("frequencies.txt", ",300", ",0")), "frequencies.txt:2:");
  CHECK_REFUSED(read_feed(feed_with("stops.txt", "stop_lat", "north")), "has no column 'stop_lat'");
  FeedFiles files = bus_town_feed();
  files.erase("stops.txt");
  CHECK_REFUSED(read_feed(files), "has no stops.txt");
}

TEST_CASE("gtfs: Porto Alegre's buses drive linked roads at the pace of their timetable") {
  const auto data = real_data("porto-alegre");
  if (!data) return;
  const RoadMap map = Files().network("file: " + (*data / "porto-alegre.osm.pbf").string() +
                                      ", bbox: [-51.245, -30.06, -51.19, -30.02]");
  const GtfsFeed feed = read_gtfs(*data / "gtfs.zip", [](const std::string&) {});
  double metres = 0;
  double seconds = 0;
  std::size_t breaks = 0;
  for (const Timetable::Bus& bus :
       make_timetable(feed, map, service_days(feed).typical, 14 * kHourS, 600, 50).buses) {
    for (const auto& legs : bus.stretches) {
      seconds += legs.back().due_s - legs.front().due_s;
      for (std::size_t i = 1; i < legs.size(); ++i) {
        metres += map.network.segment(legs[i - 1].segment).length_m;
        breaks +=
            1 - std::ranges::count(map.network.successors(legs[i - 1].segment), legs[i].segment);
      }
    }
  }
  CHECK(breaks == 0);
  CHECK(metres > 200'000);
  CHECK(3.6 * metres / seconds == doctest::Approx(17).epsilon(0.3));
}

}  // namespace
}  // namespace roadsense::test
