#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/road/speeds.hpp"
#include "sim/traffic/queue.hpp"

namespace roadsense {

struct TrafficIncident {
  /// Its times count from the start of the run.
  Queue queue;
  /// It came with the traffic, and is no event of the scenario.
  bool generated = false;
};

/// Where one of the fleet's vehicles is.
struct RoadPosition {
  SegmentIndex segment = 0;
  /// How far along the segment, from 0 to 1.
  double share = 0.5;
};

/// The traffic of one run. It is told of closures, incidents and the fleet's vehicles, and moves
/// those. It is the truth: only sensors and scoring may see it. Times count from the start of the
/// run, and never go back.
class TrafficSource {
 public:
  /// A driver's choice at the end of a segment, so many seconds into the step; empty to stay.
  using Turn = std::function<std::optional<SegmentIndex>(double)>;

  virtual ~TrafficSource() = default;

  /// Every segment's speed in km/h, NaN where it is unknown. The result holds until the next call.
  virtual std::span<const double> advance_to(double time_s) = 0;

  // These two act from the present time on.
  virtual void set_closed(SegmentIndex segment, bool closed) = 0;
  virtual void start_incident(SegmentIndex segment, double duration_s, double severity) = 0;
  /// Those that have begun since the last call.
  virtual std::vector<TrafficIncident> take_new_incidents() = 0;

  /// Whether `drive` will ask for a turn. Any number of threads may call it.
  virtual bool reaches_junction(AgentId id, RoadPosition position, double step_s) const = 0;
  /// Moves one of the fleet's vehicles through the step that begins at the present time, and
  /// returns where it gets to.
  virtual RoadPosition drive(AgentId id, RoadPosition position, double step_s,
                             const Turn& turn) = 0;
};

}  // namespace roadsense
