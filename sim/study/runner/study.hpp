#pragma once

#include <functional>
#include <vector>

#include "sim/study/design/plan.hpp"
#include "sim/study/runner/record.hpp"
#include "sim/study/stats/statistics.hpp"

namespace roadsense {

/// A plan, and what each of its runs came to.
struct Study {
  Plan plan;
  std::vector<RunRecord> records;

  /// Applies `measure` to each of a combination's runs that did not fail.
  Samples samples(std::size_t combination,
                  const std::function<double(const RunRecord&)>& measure) const;
  Samples samples(std::size_t combination, std::string_view figure) const;
  /// A line for each cause of failure, with the first run that it struck and how many more.
  std::vector<std::string> failures() const;
};

/// Simulates one run. If it fails, the record says why. If `filmed`, its maps have a film.
RunRecord simulate(const Scenario& scenario, const Registry& registry, SetupCache& setups,
                   const Warn& warn, bool filmed = false);

}  // namespace roadsense
