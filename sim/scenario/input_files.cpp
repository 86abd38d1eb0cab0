#include "sim/scenario/input_files.hpp"

#include <algorithm>

#include "sim/io/packed/archive.hpp"
#include "sim/scenario/load.hpp"

namespace roadsense {
namespace fs = std::filesystem;

std::vector<fs::path> input_files(Scenario scenario) {
  std::vector<fs::path> files = network_files(scenario.network.file);
  for (const fs::path* file : data_files(scenario))
    std::ranges::copy(files_on_disk(*file), std::back_inserter(files));
  return files;
}

}  // namespace roadsense
