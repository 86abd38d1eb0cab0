#pragma once

#include "core/agent/agent.hpp"
#include "sim/engine/replay.hpp"
#include "sim/metrics/snapshot.hpp"

namespace roadsense {

/// An agent, and what only the engine knows of its probe vehicle or detector.
struct Car {
  Agent agent;
  double noise_kmh = 0;
  Random noise;
  Random outliers;
  /// The records of its trace that are still to come, last first.
  Trace trace;
  /// The records of the last step, which it reports if it does not read the truth.
  std::vector<TraceRecord> driven;
  /// The segments that it reads at the next step.
  std::vector<SegmentIndex> to_read;
  AgentState state;
  bool has_failed = false;
  /// Its own copy of its team, if it joined later.
  std::vector<AgentView::Teammate> team;
  /// It is replayed, and between the first and the last record of a trip.
  bool under_way = false;
};

/// Moves a replayed car over its records after `from_s` and up to `until_s`, and has it read their
/// segments. Returns the metres driven.
double follow_trace(Car& car, const Network& network, double from_s, double until_s);

}  // namespace roadsense
