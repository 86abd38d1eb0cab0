#pragma once

#include <cstdint>
#include <roadsense/field.hpp>
#include <utility>
#include <vector>

#include "core/road/speeds.hpp"
#include "sim/metrics/figure.hpp"

namespace roadsense {

struct AgentState {
  AgentId id = 0;
  bool alive = true;
  std::size_t fleet_group = 0;
  /// The lowest id among the agents that it planned its walk together with.
  AgentId coordinator = 0;
  /// What it drives on from this step to the next; the first is where it is now.
  std::vector<SegmentIndex> path;
  /// How far along the path's first segment it starts, and along the last it ends: 0 to 1.
  double start_share = 0.5;
  double end_share = 0.5;
  /// What it plans to drive after the path.
  std::vector<SegmentIndex> walk;
};

/// What one agent knows, by SegmentIndex.
struct OwnMap {
  Field field;
  /// The newest visit that it has made or heard of; minus infinity where there is none.
  std::vector<double> last_heard_s;
};

/// All that observers may know of one step. Vectors go by SegmentIndex, and `agents` by id.
struct Snapshot {
  std::size_t step = 0;
  double time_s = 0;
  /// The fleet's map.
  Field field;
  /// NaN where unknown.
  std::vector<double> truth;
  /// Minus infinity where no agent has been.
  std::vector<double> last_visit_s;
  std::vector<SegmentIndex> closed;
  std::vector<AgentState> agents;
  /// Made at this step.
  std::vector<Observation> observations;
  /// Sender and receiver of what arrived at this step; only the first few thousand.
  std::vector<std::pair<AgentId, AgentId>> radio_links;
  /// The metrics that have a value at each step.
  std::vector<Figure> scores;
  /// Since the start.
  std::uint64_t bytes_sent = 0;
  /// Likewise: the time spent on fusion, and one car's part of it.
  double fusion_s = 0;
  double car_s = 0;
  /// The age of the fleet's last reading, as a mean over the steps so far. NaN where there is none.
  std::vector<double> mean_age_s;
};

}  // namespace roadsense
