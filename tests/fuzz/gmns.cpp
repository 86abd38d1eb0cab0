// Sources: sim/io/network/formats/gmns.cpp sim/io/network/network_draft.cpp
// Sources: sim/io/network/scale.cpp sim/io/geo/shapes.cpp
#include <cstddef>
#include <cstdint>

#include "tests/fuzz/network_check.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace roadsense;
  fuzz::as_files(fuzz::as_text(data, size), {"link.csv", "node.csv", "config.csv", "geometry.csv",
                                             "use_group.csv", "movement.csv"});
  fuzz::check_network("link.csv");
  return 0;
}
