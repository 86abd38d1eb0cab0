// Sources: sim/io/probes/*.cpp sim/io/probes/formats/*.cpp core/road/matching/*.cpp
// Sources: sim/io/geo/pose_columns.cpp
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

#include "sim/io/network/read_network.hpp"
#include "sim/io/probes/probe_records.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace roadsense;
  const Warn quiet = [](const std::string& /*text*/) {};
  static const RoadMap map = [&] {
    RoadMap town = read_network({.file = fuzz::kTown}, quiet);
    town.bus_ways.push_back({town.network.midpoint(0), town.network.midpoint(9)});
    return town;
  }();
  const TableOptions options{.timezone = size % 2 == 0 ? "Europe/Rome" : "", .interval_s = 15};
  fuzz::allow_refusal([&] {
    const ProbeLog log =
        read_probe_log(fuzz::as_file(fuzz::as_text(data, size)), options, map, quiet);
    ProbeMatcher matcher(log, map, 50);
    for (const ProbeUse use : {ProbeUse::positions, ProbeUse::reports, ProbeUse::speeds}) {
      const ProbeRecords records = matcher.records(use, quiet);
      fuzz::expect(std::ranges::is_sorted(records.observations, {}, &Observation::time_s));
      for (const Observation& seen : records.observations) {
        fuzz::expect(seen.segment < map.network.size() && seen.agent < records.vehicles.size());
        fuzz::expect_moderate(seen.time_s);
        if (use == ProbeUse::speeds) fuzz::expect_moderate(seen.speed_kmh);
        if (!std::isnan(seen.noise_kmh)) fuzz::expect_moderate(seen.noise_kmh);
      }
    }
  });
  return 0;
}
