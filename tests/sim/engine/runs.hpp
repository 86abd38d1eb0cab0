#pragma once

#include <roadsense/registry.hpp>
#include <string>
#include <vector>

#include "sim/engine/observer.hpp"

namespace roadsense::test {

using Changes = std::vector<std::pair<std::string, std::string>>;
using Links = std::vector<std::pair<int, int>>;

/// A whole run, every step of it kept.
struct Run {
  std::shared_ptr<const Setup> setup;
  std::vector<Snapshot> steps;
  RunSummary summary;

  double operator[](const std::string& figure) const;
  /// Where one agent is at each step.
  std::vector<SegmentIndex> track(AgentId agent) const;
};

/// Four agents for 30 steps in a generated city of 120 segments, with `changes` as for `--set`.
/// They hop, which makes their tracks easy to state, unless a change has them drive. Unless one
/// names another, the traffic is a field.
Run run_town(const Changes& changes = {}, const Registry& registry = Registry());

/// The same on segments named from 0, which lie 200 m apart on a line and flow at 50 km/h. Those in
/// `silent` never give a reading.
Run run_roads(const Links& links, Changes changes = {}, const Registry& registry = Registry(),
              const std::vector<int>& silent = {});

/// A road of `count` segments, each linked to both its neighbours.
Links two_way_road(int count);

}  // namespace roadsense::test
