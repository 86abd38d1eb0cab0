#pragma once

#include "core/agent/agent.hpp"
#include "sim/engine/bus_driver.hpp"
#include "sim/engine/replay.hpp"
#include "sim/metrics/snapshot.hpp"

#include <variant>

namespace roadsense {

/// A segment that a car reads at the next step.
struct ToRead {
  /// It reads the segment's true speed, or the vehicles that pass it there.
  enum Source { kTruth, kDetector };

  SegmentIndex segment = 0;
  /// Or else its own speed over the segment.
  std::variant<Source, double> source = kTruth;
};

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
  std::vector<ToRead> to_read;
  AgentState state;
  double driven_m = 0;
  bool has_failed = false;
  /// Its own copy of its team, if it joined later.
  std::vector<AgentView::Teammate> team;
  /// It is one of the traffic's own vehicles.
  bool is_carried = false;
  /// Null unless it is a bus.
  std::unique_ptr<BusDriver> bus;
  /// It is replayed, carried or a bus, and between the start and the end of a trip.
  bool under_way = false;
};

double metres_along(const AgentState& car, const Network& network);

/// Has a car that is on the road read what it drove in the step, which its state's path holds.
void note_drive(Car& car, const std::optional<std::vector<TimedPassage>>& passages);

/// Of a bus that is under way. All must outlive it.
TrafficSource::Driver bus_driver(Car& car, const OpenRoads& roads, const Network& network);

/// Moves a replayed car over its records after `from_s` and up to `until_s`, and has it read their
/// segments. Returns the metres driven.
double follow_trace(Car& car, const Network& network, double from_s, double until_s);

}  // namespace roadsense
