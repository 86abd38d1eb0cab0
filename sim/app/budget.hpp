#pragma once

#include "sim/app/use_case.hpp"
#include "sim/study/budget/mix_check.hpp"

namespace roadsense {

struct BudgetRequest : ReportRequest {
  /// In the currency of the groups' `cost`.
  std::optional<double> spend;
  std::optional<std::uint64_t> seeds;
  /// Empty saves nothing, so that a search which is cut short starts again.
  std::string out;
};

struct BudgetResult : Result {
  std::shared_ptr<const Setup> setup;
  BudgetFindings findings;
};

/// Under MPI, only the first rank's result has text and files.
std::unique_ptr<BudgetResult> budget(const BudgetRequest& request, const Context& context);
Command budget_command();

}  // namespace roadsense
