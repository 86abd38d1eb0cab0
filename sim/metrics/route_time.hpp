#pragma once

#include <functional>
#include <roadsense/field.hpp>
#include <roadsense/network.hpp>
#include <span>
#include <vector>

#include "core/model/prior.hpp"

// How long roads and routes take.
namespace roadsense {

/// Even standing traffic creeps.
double time_at_speed_s(double length_m, double speed_kmh);

/// The time that one road takes, by a map's mean and standard deviation of its speed.
class RoadTime {
 public:
  RoadTime(const Network& network, const Prior& prior, SegmentIndex s, double mean_kmh,
           double sd_kmh);

  /// The mean over all the speeds that the map allows. It exceeds the time at the mean speed, since
  /// a slow spell costs more than a fast one saves.
  double expected_s() const;
  double quantile_s(double probability) const;

 private:
  double length_m_;
  SpeedDistribution speed_;
  double slowest_kmh_;
};

/// The time inside the route's junctions, where a network's lengths leave them out, as SUMO's do.
double time_in_junctions_s(const Network& network, const Prior& prior,
                           std::span<const SegmentIndex> route);

/// Through `stops` in their order. Throws an InputError that gives the cause alone if none leads
/// there.
std::vector<SegmentIndex> quickest_route(const Network& network,
                                         std::span<const SegmentIndex> stops,
                                         const std::function<double(SegmentIndex)>& time_on);

struct RouteTime {
  std::vector<SegmentIndex> segments;
  double length_m = 0;
  double free_flow_s = 0;
  double expected_s = 0;
  /// The 95% interval of a single vehicle's time.
  double low_s = 0;
  double high_s = 0;
};

/// The route through `stops` that `field` expects to be quickest, with the speeds held as they are.
RouteTime time_route(const Network& network, const Prior& prior, const Field& field,
                     std::span<const SegmentIndex> stops);

}  // namespace roadsense
