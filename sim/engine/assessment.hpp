#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/fusion/fleet_beliefs.hpp"
#include "sim/engine/fleet.hpp"
#include "sim/engine/observer.hpp"
#include "sim/metrics/forecast_scorer.hpp"
#include "sim/metrics/incident_log.hpp"
#include "sim/metrics/registered_metrics.hpp"
#include "sim/metrics/scoring.hpp"
#include "sim/metrics/segment_log.hpp"
#include "sim/metrics/travel_times.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

/// All that holds what the fleet knows against the truth. It changes nothing in the run.
class Assessment {
 public:
  /// Both must outlive this object.
  Assessment(const Setup& setup, const Registry& registry);

  /// Gives `step`, which has its truth and its readings, its map and its scores.
  void assess(Snapshot& step, const Fleet& fleet, const FleetBeliefs& beliefs,
              std::span<const PriorMoments> moments, TrafficSource& truth);

  std::size_t scored_segments() const { return segments_.scored_segments(); }
  std::vector<IncidentOutcome> incidents() const { return incidents_.outcomes(); }
  /// Appends its figures, and fills in the calibration and the outcomes.
  void add_to(RunSummary& summary, const TrafficSource& traffic) const;

 private:
  const Setup& setup_;
  RegisteredMetrics registered_;
  Scorer scorer_;
  SegmentLog segments_;
  TravelScorer travel_;
  IncidentLog incidents_;
  std::optional<ForecastScorer> forecasts_;
  bool is_scoring_ = false;
  /// At the end of the warm-up.
  std::optional<TrafficTotals> before_scoring_;
  /// 0 while every agent on the road has been scored.
  std::size_t sampled_agents_ = 0;
};

}  // namespace roadsense
