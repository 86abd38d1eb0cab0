// Sources: sim/scenario/model_file.cpp sim/scenario/binding.cpp sim/scenario/entry.cpp
// Sources: sim/scenario/value.cpp sim/scenario/keys/model.cpp
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "sim/io/network/read_network.hpp"
#include "sim/scenario/model_file.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace roadsense;
  static const RoadMap map =
      read_network({.file = fuzz::kTown}, [](const std::string& /*text*/) {});
  const auto saved_again = [](std::string_view text) {
    return model_yaml(read_model(fuzz::as_file(text), map.network), map.network);
  };
  std::string saved;
  fuzz::allow_refusal([&] { saved = saved_again(fuzz::as_text(data, size)); });
  // What `fit` saves must load, and mean the same.
  if (!saved.empty()) fuzz::expect(saved_again(saved) == saved);
  return 0;
}
