// Tables other than those of speeds and probes: of numbers, of segments and of detectors' places.
// Sources: sim/io/table/csv_reader.cpp sim/io/table/number_table.cpp sim/io/table/segment_list.cpp
// Sources: sim/io/network/formats/segment_tables.cpp sim/io/places/*.cpp
// Sources: sim/io/network/formats/link_matrix.cpp sim/io/geo/pose_columns.cpp
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <string>

#include "sim/io/network/read_network.hpp"
#include "sim/io/speeds/read_speeds.hpp"
#include "sim/io/table/number_table.hpp"
#include "sim/io/table/segment_list.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace roadsense;
  const Warn quiet = [](const std::string& /*text*/) {};
  static const RoadMap map = [&] {
    std::ofstream("links.csv") << "from,to\na,b\nb,a\n";
    std::ofstream("segments.csv") << "id,x,y\na,0,0\nb,90,0\nc,90,90\nd,0,90\n";
    std::ofstream("speeds.csv") << "time,a,b\n0,30,40\n";
    return read_network({.file = fuzz::kTown}, quiet);
  }();
  const char* file = fuzz::as_file(fuzz::as_text(data, size));
  fuzz::allow_refusal([&] {
    const NumberTable table = read_number_table(file, quiet);
    fuzz::expect(table.rows() > 0 && table.values.size() == table.rows() * table.columns());
    for (const double value : table.values) fuzz::expect(std::isfinite(value));
  });
  fuzz::allow_refusal([&] {
    for (const SegmentIndex s : read_segment_list(file, map, quiet))
      fuzz::expect(s < map.network.size());
  });
  fuzz::allow_refusal([&] {
    const RoadMap read = read_network({.segments = file, .links = "links.csv"}, quiet);
    for (const Segment& segment : read.network.segments()) {
      fuzz::expect(std::isfinite(segment.length_m) && segment.length_m > 0);
    }
  });
  fuzz::allow_refusal([&] {
    const RoadMap read = read_network({.segments = "segments.csv", .links = file}, quiet);
    for (const Link& link : read.network.links()) fuzz::expect_moderate(link.length_m);
  });
  fuzz::allow_refusal([&] {
    SpeedFile speeds{"speeds.csv"};
    speeds.locations = file;
    for (const SegmentIndex s : read_speeds(speeds, map, quiet).segments)
      fuzz::expect(s < map.network.size());
  });
  return 0;
}
