#pragma once

#include <filesystem>
#include <vector>

#include "sim/io/network/companions.hpp"
#include "sim/scenario/scenario.hpp"

namespace roadsense {

/// All that are read for one of the scenario's `data_files`.
std::vector<std::filesystem::path> files_behind(const std::filesystem::path* file,
                                                const Scenario& scenario);

/// Every data file that a run of the scenario may read.
std::vector<std::filesystem::path> input_files(Scenario scenario);

}  // namespace roadsense
