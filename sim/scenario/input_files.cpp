#include "sim/scenario/input_files.hpp"

#include <algorithm>

#include "sim/io/network/formats/sumo_config.hpp"
#include "sim/io/packed/archive.hpp"
#include "sim/scenario/load.hpp"

namespace roadsense {
namespace fs = std::filesystem;

std::vector<fs::path> files_behind(const fs::path* file, const Scenario& scenario) {
  if (file == &scenario.network.file) return network_files(*file);
  if (file != &scenario.traffic.sumo) return files_on_disk(*file);
  return SumoConfig(*file, scenario.traffic.sumo_args).files();
}

std::vector<fs::path> input_files(Scenario scenario) {
  std::vector<fs::path> files;
  for (const fs::path* file : data_files(scenario))
    std::ranges::copy(files_behind(file, scenario), std::back_inserter(files));
  return files;
}

}  // namespace roadsense
