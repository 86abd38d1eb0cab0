// Sources: sim/io/table/columns.cpp sim/io/table/csv_reader.cpp sim/io/table/day_counter.cpp
// Sources: sim/io/table/header.cpp sim/io/table/table.cpp sim/io/table/time_*.cpp
// Sources: sim/io/speeds/*.cpp sim/io/text/data_units.cpp core/road/speeds.cpp
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

#include "sim/io/network/read_network.hpp"
#include "sim/io/speeds/read_speeds.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace roadsense;
  const Warn quiet = [](const std::string& /*text*/) {};
  static const RoadMap map = read_network({.generate = GeneratedCity{40}}, quiet);
  fuzz::allow_refusal([&] {
    const SpeedTable table = read_speeds({fuzz::as_file(fuzz::as_text(data, size))}, map, quiet);
    fuzz::expect(!table.times_s.empty() && std::ranges::is_sorted(table.times_s));
    fuzz::expect(table.end_s >= table.times_s.back());
    for (const double time_s : table.times_s) fuzz::expect_moderate(time_s);
    const SpeedGrid grid = table.grid_before(INFINITY);
    for (const float kmh : grid.speeds_kmh) fuzz::expect(!(kmh < 0) && !std::isinf(kmh));
  });
  return 0;
}
