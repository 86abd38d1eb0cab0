#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "sim/traffic/traffic_source.hpp"
#include "sim/traffic/vehicles/lane_queues.hpp"

namespace roadsense {
namespace vehicles {

/// Times a sample of the traffic's trips, against which travel times are scored.
class TripTimer {
 public:
  explicit TripTimer(const RoadLayout& layout) : layout_(layout) {}

  /// Picks up to `count` of vehicles that have yet to set out.
  std::vector<TimedTrip> begin(std::span<const Vehicle> departing, std::size_t count);
  void note_passage(const Vehicle& vehicle);
  void note_end(const Vehicle& vehicle, double time_s, bool arrived);
  std::vector<TimedTrip> take_arrivals() { return std::exchange(arrivals_, {}); }

 private:
  struct UnderWay {
    std::vector<SegmentIndex> route;
    std::size_t passed = 0;
  };

  const RoadLayout& layout_;
  std::map<std::uint64_t, UnderWay> under_way_;
  std::vector<TimedTrip> arrivals_;
};

}  // namespace vehicles

}  // namespace roadsense
