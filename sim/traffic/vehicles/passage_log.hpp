#pragma once

#include <vector>

#include "sim/traffic/traffic_source.hpp"
#include "sim/traffic/vehicles/lane_queues.hpp"

namespace roadsense::vehicles {

/// What the vehicles have driven: each passage of the present step, and the totals since the start.
class PassageLog {
 public:
  struct Passage {
    double entered_s = 0;
    double left_s = 0;
    /// As they count for its speed.
    double seconds = 0;
    SegmentIndex segment = 0;
    /// The one before it on that segment.
    std::uint32_t earlier = kNone;
    std::uint32_t lane = 0;
    double ready_s = 0;
  };

  /// Both must outlive it.
  PassageLog(const RoadLayout& layout, const LaneQueues& queues);

  /// As it counts for the speed of its present segment.
  double time_on_s(const Vehicle& vehicle, double until_s) const;
  void add(const Vehicle& vehicle, double left_s);
  /// Forgets the single passages.
  void begin_step();

  /// Those that ended in this step, in that order.
  std::span<const Passage> passages() const { return passages_; }
  TrafficTotals totals() const;
  /// Of those that left the segment in this step; NaN if none did.
  double mean_kmh(SegmentIndex s) const;
  /// When the last vehicle before `time_s`, which lies in this step, entered the segment.
  double last_entry_s(SegmentIndex s, double time_s) const;
  /// When the vehicle that entered then left: infinity if it has not, and minus infinity if it did
  /// before this step.
  double exit_s(SegmentIndex s, double entered_s) const;

 private:
  struct Sums {
    double passages = 0;
    double seconds = 0;
    /// Of the vehicles that left before this step.
    double last_entry_s = -HUGE_VAL;
    std::uint32_t latest = kNone;
  };

  const RoadLayout& layout_;
  const LaneQueues& queues_;
  std::vector<Passage> passages_;
  std::vector<Sums> sums_;
};

}  // namespace roadsense::vehicles
