#pragma once

#include <optional>

#include "sim/study/report/page.hpp"
#include "sim/study/stats/ranking.hpp"
#include "sim/study/stats/target.hpp"

namespace roadsense {

/// What a study's report tells of. The study and the ranking must outlive it.
struct StudyFindings {
  const Study& study;
  const Ranking& ranking;
  std::optional<Target> target;
  Reproduction reproduction;
  std::vector<std::string> warnings;
  bool no_basemap = false;
  bool no_title = false;
};

/// `report.html` and its charts.
void add_study_report(ResultFiles& files, const StudyFindings& findings, SetupCache& setups);

}  // namespace roadsense
