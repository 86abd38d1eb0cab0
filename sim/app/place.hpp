#pragma once

#include "sim/app/use_case.hpp"
#include "sim/metrics/run_summary.hpp"
#include "sim/study/placement/plan_check.hpp"

namespace roadsense {

struct PlaceRequest : ReportRequest {
  /// Empty saves nothing.
  std::string out;
  std::optional<std::uint64_t> count;
  /// Each is a file, or ids between commas.
  std::string existing;
  std::string candidates;
  bool light = false;
};

struct PlaceResult : Result {
  std::shared_ptr<const Setup> setup;
  DetectorPlan plan;
  std::optional<PlanCheck> check;
  RunSummary summary;
};

std::unique_ptr<PlaceResult> place(const PlaceRequest& request, const Context& context);
Command place_command();

}  // namespace roadsense
