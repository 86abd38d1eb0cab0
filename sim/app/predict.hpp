#pragma once

#include "sim/app/use_case.hpp"
#include "sim/metrics/run_summary.hpp"
#include "sim/metrics/snapshot.hpp"
#include "sim/predict/prediction.hpp"

namespace roadsense {

/// Times and durations are spelled as in a scenario.
struct MapRequest : ScenarioRequest {
  std::string observations;
  /// Empty saves nothing.
  std::string out;
  std::vector<std::string> at;
  std::string ahead = "0s";
  std::string every;
  std::optional<double> holdout;
  std::string typical;
  bool no_basemap = false;
  /// Each is ids between commas.
  std::vector<std::string> routes;
};

struct PredictResult : Result {
  Prediction prediction;
  /// The last field, with the truth where there is a recording.
  Snapshot last;
  RunSummary summary;
};

/// Under MPI, only the first rank's result has text and files.
std::unique_ptr<PredictResult> predict(const MapRequest& request, const Context& context);
Command predict_command();

}  // namespace roadsense
