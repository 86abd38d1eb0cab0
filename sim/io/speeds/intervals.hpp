#pragma once

#include <optional>

#include "core/road/speeds.hpp"

namespace roadsense {

/// Finds how long the values of a table hold, unless that is `stated_s`, and so when it ends.
void find_intervals(SpeedTable& table, std::optional<double> stated_s);

}  // namespace roadsense
