#pragma once

#include "sim/io/output/result_files.hpp"
#include "sim/metrics/run_summary.hpp"
#include "sim/setup/setup.hpp"

namespace roadsense {

/// A run's results by road, by incident and by listed route. Columns end in their units. `setup`
/// and `summary` must outlive the files.
void add_outcome_files(ResultFiles& files, const Setup& setup, const RunSummary& summary);

}  // namespace roadsense
