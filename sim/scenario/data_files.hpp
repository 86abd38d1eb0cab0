#pragma once

#include "sim/scenario/scenario.hpp"

namespace roadsense {

/// The places in `scenario` that name a file.
std::vector<std::filesystem::path*> data_files(Scenario& scenario);

}  // namespace roadsense
