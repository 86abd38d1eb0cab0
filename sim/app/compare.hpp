#pragma once

#include "sim/app/use_case.hpp"
#include "sim/study/stats/ranking.hpp"

namespace roadsense {

struct CompareRequest : ReportRequest {
  /// Each `KEY=A,B,...`.
  std::vector<std::string> vary;
  std::optional<std::uint64_t> seeds;
  std::string metric;
  std::string baseline;
  /// `METRIC=VALUE`.
  std::string target;
  /// Empty saves nothing, so that a study which is cut short starts again.
  std::string out;
};

struct CompareResult : Result {
  Study study;
  Ranking ranking;
};

/// Under MPI, only the first rank's result has records, text and files.
std::unique_ptr<CompareResult> compare(const CompareRequest& request, const Context& context);
Command compare_command();

}  // namespace roadsense
