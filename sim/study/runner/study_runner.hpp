#pragma once

#include "sim/study/runner/cluster.hpp"
#include "sim/study/runner/store.hpp"
#include "sim/study/runner/study.hpp"

namespace roadsense {

struct StudyRunner {
  const Cluster& cluster;
  const Registry& registry;
  SetupCache& setups;
  /// The leader's, which alone reads and writes. With none, no run is saved.
  RunStore* store;
  Warn warn;
  Warn inform;
  std::function<void(const std::string& label, std::size_t done, std::size_t total)> progress;
};

/// Gives the leader's `study` a record for each run of its plan, making those that are not saved.
/// Throws if every run fails.
void run_study(Study& study, StudyRunner runner);

}  // namespace roadsense
