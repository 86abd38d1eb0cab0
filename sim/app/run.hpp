#pragma once

#include "sim/app/use_case.hpp"
#include "sim/engine/observer.hpp"

namespace roadsense {

struct RunRequest : ReportRequest {
  /// Empty saves nothing.
  std::string out;
  bool light = false;
  bool svg = false;
  bool beliefs = false;
};

struct RunResult : Result {
  std::shared_ptr<const Setup> setup;
  RunSummary summary;
  Snapshot last;
};

std::unique_ptr<RunResult> run(const RunRequest& request, const Context& context);
Command run_command();

/// A few lines on what a run came to.
std::string run_text(const std::string& name, const RunSummary& summary);

}  // namespace roadsense
