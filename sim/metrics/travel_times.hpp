#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/model/prior.hpp"
#include "core/road/road_area.hpp"
#include "sim/metrics/drive_through.hpp"
#include "sim/metrics/fleet_knowledge.hpp"
#include "sim/metrics/outcomes.hpp"
#include "sim/metrics/snapshot.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

/// Holds the travel times of a car's own map against the truth, with another car at each step.
/// Error and bias are those of the traffic's own trips, where it has vehicles and no route is
/// listed. Otherwise they are of a drive along the route that is quickest at free flow, which
/// favours no map.
class TravelScorer {
 public:
  /// Until a route is listed, routes are drawn anew at up to about 90 of the run's `steps`.
  TravelScorer(const Network& network, const Prior& prior, std::span<const double> free_flow_kmh,
               std::uint64_t seed, std::size_t steps = 1)
      : network_(network),
        prior_(prior),
        free_flow_kmh_(free_flow_kmh),
        seed_(seed),
        period_(1 + steps / 91) {}

  /// Its start, segments to pass, and its end. Throws as quickest_route does.
  void add_route(const std::vector<SegmentIndex>& stops);
  void score(const Snapshot& step, const FleetKnowledge& fleet);
  /// Comes after `score`.
  void score_real_trips(const Snapshot& step, const FleetKnowledge& fleet, TrafficSource& traffic);

  std::vector<Figure> figures() const;
  /// Of the listed routes.
  std::vector<RouteOutcome> outcomes() const;

 private:
  /// What one map makes of trips, in seconds. A road with no known truth takes its free-flow
  /// time on every map, and so counts for no error.
  struct Guidance {
    double predicted_s = 0;
    double absolute_error_s = 0;
    double lost_s = 0;
  };

  struct Trips {
    double count = 0;
    double true_s = 0;
    /// The part of `true_s` that lies on roads with a known truth.
    double known_s = 0;
    double quickest_s = 0;
    Guidance own;
    Guidance prior;

    void add(const Trips& other);
    /// Makes one trip of the legs that were added.
    Trips as_one() const;
  };

  /// What was foretold of a route, and the drive that will show its true time.
  struct Forecast {
    Trips trips;
    std::vector<DriveThrough::Road> route;
  };
  struct UnderWay {
    Trips trips;
    DriveThrough drive;
    /// Its place in `listed_`.
    std::optional<std::size_t> listed;
  };
  struct Totals {
    Trips pooled;
    std::vector<Trips> listed;

    void add(const UnderWay& arrived);
  };
  struct Leg {
    RoadArea area;
    RoadArea::Place end = 0;
  };

  struct Listed {
    RouteOutcome facts;
    std::vector<Leg> legs;
  };

  double free_flow_time_s(SegmentIndex s) const;
  void add_leg(Listed& route, SegmentIndex from, SegmentIndex to) const;
  std::vector<Forecast> forecast(const RoadArea& area, std::span<const RoadArea::Place> ends,
                                 bool times_origin, const Snapshot& step,
                                 const FleetKnowledge& fleet) const;
  void score_drawn(const Snapshot& step, const FleetKnowledge& fleet);

  AgentId turn_of(const Snapshot& step, const FleetKnowledge& fleet) const;
  /// Drives that are still under way end at the last speeds.
  Totals totals() const;

  const Network& network_;
  const Prior& prior_;
  std::span<const double> free_flow_kmh_;
  std::uint64_t seed_;
  std::vector<Listed> listed_;
  std::size_t listed_segments_ = 0;
  /// Each listed route is scored, or a sample drawn, once in this many steps.
  std::size_t period_;
  Totals arrived_;
  std::vector<UnderWay> under_way_;
  std::vector<double> last_truth_kmh_;
  double last_s_ = 0;
  /// The traffic's own trips: what was foretold of those under way, and the sum of the arrivals.
  std::map<std::uint64_t, Trips> foretold_;
  Trips real_;
};

}  // namespace roadsense
