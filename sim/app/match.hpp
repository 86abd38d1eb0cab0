#pragma once

#include "sim/app/use_case.hpp"
#include "sim/predict/match.hpp"

namespace roadsense {

struct MatchRequest : ScenarioRequest {
  std::string observations;
  /// A file. Empty saves nothing.
  std::string out;
};

/// Its one file is `matched.csv`.
struct MatchResult : Result {
  MatchedProbes matched;
};

std::unique_ptr<MatchResult> match(const MatchRequest& request, const Context& context);
Command match_command();

}  // namespace roadsense
