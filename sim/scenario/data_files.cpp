#include "sim/scenario/data_files.hpp"

namespace roadsense {
namespace fs = std::filesystem;

std::vector<fs::path*> data_files(Scenario& scenario) {
  std::vector<fs::path*> files{&scenario.network.file, &scenario.network.segments,
                               &scenario.network.links, &scenario.model.file};
  for (auto* speeds : {&scenario.traffic.recorded, &scenario.model.history}) {
    if (*speeds) files.insert(files.end(), {&(*speeds)->file, &(*speeds)->locations});
  }
  for (FleetGroup& group : scenario.fleet) files.push_back(&group.replay);
  std::erase_if(files, [](const fs::path* file) { return file->empty(); });
  return files;
}

}  // namespace roadsense
