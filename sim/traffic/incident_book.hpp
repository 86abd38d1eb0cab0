#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

/// The incidents of traffic that has vehicles: which block a road now, and what they did to it.
class IncidentBook {
 public:
  /// The network must outlive it.
  explicit IncidentBook(const Network& network) : network_(network) {}

  void add(SegmentIndex segment, double start_s, double duration_s, double severity,
           bool generated);
  /// When one next begins or ends.
  double next_change_s() const { return changes_s_.empty() ? HUGE_VAL : *changes_s_.begin(); }
  /// The worst severity on each segment that has an incident, or had one at the last call.
  std::map<SegmentIndex, double> settle(double now_s);

  /// These two serve TrafficSource, and take the true speeds of the present.
  std::vector<TrafficIncident> take_new(double now_s, std::span<const double> speeds_kmh);
  /// `lost_s` is what the incident itself adds to the time of crossing the member.
  std::optional<Slowdown> slowdown(const Queue& incident, const Queue::Member& member, double now_s,
                                   double speed_kmh, double lost_s) const;

 private:
  struct Obstacle {
    SegmentIndex segment = 0;
    double start_s = 0;
    double end_s = 0;
    double severity = 0;
  };

  const Network& network_;
  std::vector<Obstacle> obstacles_;
  std::set<double> changes_s_;
  std::vector<TrafficIncident> untold_;
  /// By an incident's start, and a segment that its queue may reach.
  std::map<std::pair<double, SegmentIndex>, double> before_kmh_;
};

}  // namespace roadsense
