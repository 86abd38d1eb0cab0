// Sources: sim/io/demand/*.cpp sim/io/network/formats/tntp_text.cpp core/road/reach.cpp
#include <algorithm>

#include "sim/io/demand/read_demand.hpp"
#include "sim/io/network/read_network.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace roadsense;
  const Warn quiet = [](const std::string& /*text*/) {};
  static const RoadMap map = [&] {
    RoadMap city = read_network({.generate = GeneratedCity{40}}, quiet);
    city.zones = {{"1", {"s1"}, {"s2"}}, {"2", {"s3"}, {"s4", "gone"}}, {"3"}};
    return city;
  }();
  fuzz::allow_refusal([&] {
    const DemandTable table =
        read_demand(fuzz::as_file(fuzz::as_text(data, size)), {}, map, quiet).table;
    fuzz::expect(!table.rows.empty() &&
                 std::ranges::is_sorted(table.rows, {}, &DemandTable::Row::time_s));
    for (const DemandTable::Row& row : table.rows) {
      fuzz::expect_moderate(row.time_s);
      fuzz::expect(row.trips > 0 &&
                   std::max(row.from, row.to) < map.network.size() + table.zones.size());
    }
  });
  return 0;
}
