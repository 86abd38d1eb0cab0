// Sources: sim/io/network/formats/tntp*.cpp sim/io/text/text.cpp sim/io/text/units.cpp
// Sources: sim/io/text/data_units.cpp sim/io/network/network_draft.cpp sim/io/network/scale.cpp
#include <cmath>

#include "sim/io/network/formats/tntp_text.hpp"

#include "tests/fuzz/network_check.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace roadsense;
  const std::string_view text = fuzz::as_text(data, size);
  fuzz::allow_refusal([&] {
    const TntpNet net = parse_tntp_net(text, "net");
    fuzz::expect(!net.links.empty());
    for (const TntpLink& link : net.links)
      fuzz::expect(std::isfinite(link.length * link.free_flow_time * link.speed));
  });
  fuzz::allow_refusal([&] {
    for (const auto& node : parse_tntp_nodes(text, "node"))
      fuzz::expect(std::isfinite(node.second.x * node.second.y));
  });
  fuzz::as_files(text, {"a_net.tntp", "a_node.tntp"});
  fuzz::check_network("a_net.tntp");
  return 0;
}
