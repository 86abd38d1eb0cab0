#pragma once

#include "sim/app/use_case.hpp"
#include "sim/scenario/model_file.hpp"

namespace roadsense {

struct FitRequest : ScenarioRequest {
  /// Empty learns from history.
  std::string observations;
  /// A file. Empty saves nothing.
  std::string out;
};

/// Its one file is `model.yaml`.
struct FitResult : Result {
  Model model;
};

std::unique_ptr<FitResult> fit(const FitRequest& request, const Context& context);
Command fit_command();

}  // namespace roadsense
