// Sources: sim/io/gtfs/*.cpp
#include <algorithm>

#include "sim/io/gtfs/service_days.hpp"
#include "sim/io/gtfs/timetable.hpp"
#include "sim/io/network/read_network.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace roadsense;
  const Warn quiet = [](const std::string& /*text*/) {};
  static const RoadMap map = read_network({.file = fuzz::kTown}, quiet);
  std::filesystem::create_directory("feed");
  fuzz::as_files(
      fuzz::as_text(data, size),
      {"feed/routes.txt", "feed/stops.txt", "feed/trips.txt", "feed/stop_times.txt",
       "feed/calendar_dates.txt", "feed/calendar.txt", "feed/frequencies.txt", "feed/shapes.txt"});
  fuzz::allow_refusal([&] {
    const GtfsFeed feed = read_gtfs("feed", quiet);
    const Timetable timetable =
        make_timetable(feed, map, service_days(feed).typical, 7 * 3600, 600, 50);
    for (const Timetable::Bus& bus : timetable.buses) {
      fuzz::expect(!bus.routes.empty());
      for (const std::vector<Timetable::Leg>& legs : bus.stretches) {
        fuzz::expect(legs.size() > 1);
        for (std::size_t i = 0; i < legs.size(); ++i) {
          fuzz::expect_moderate(legs[i].due_s);
          fuzz::expect_moderate(legs[i].wait_s);
          fuzz::expect(i == 0 || std::ranges::count(map.network.successors(legs[i - 1].segment),
                                                    legs[i].segment) > 0);
        }
      }
    }
  });
  return 0;
}
