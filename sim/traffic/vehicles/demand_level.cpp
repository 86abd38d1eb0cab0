#include "sim/traffic/vehicles/demand_level.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/step_time.hpp"
#include "sim/traffic/vehicles/driving.hpp"
#include "sim/traffic/vehicles/vehicle_traffic.hpp"

namespace roadsense::vehicles {
namespace {

// A rush hour is heavy enough when it comes to either of these.
/// Of the road length, what queues slow to under half its speed when empty, in the last half hour.
constexpr double kQueuedShare = 0.05;
/// Of the time that the trips would take on empty roads, in the worst quarter of an hour.
constexpr double kDelayShare = 0.33;

/// Of vehicles over segments at the peak's rate, for an hour of each trial. A large town needs few
/// trials, since no one junction decides it, and in a vast one the assignment's level has to do.
constexpr double kPassagesOfTrials = 6e6;
constexpr double kMostPassagesOfOne = 8e6;

/// The time that was spent on the roads between two moments, over what empty roads would have
/// needed.
double time_ratio(const TrafficPlan& plan, const TrafficTotals& before,
                  const TrafficTotals& after) {
  double spent_s = 0;
  double needed_s = 1;
  for (SegmentIndex s = 0; s < plan.empty_kmh.size(); ++s) {
    spent_s += after.seconds[s] - before.seconds[s];
    needed_s += kKmh * (after.metres[s] - before.metres[s]) / plan.empty_kmh[s];
  }
  return spent_s / needed_s;
}

/// How heavy the hour around the peak is, where 1 is as wanted.
double strain_at(const TrafficPlan& plan, double scale) {
  constexpr double kPlainlyTooHeavy = 2;
  const TrafficDay day{.scale = scale,
                       .profile = {.daily = true, .clock_s = 7.5 * kHourS},
                       .duration_s = kHourS,
                       .step_s = kHourS / 4,
                       .averaging_s = kHourS / 2,
                       .is_average = true};
  const auto traffic = make_vehicle_traffic(plan, day);
  double strain = 0.01;
  std::span<const double> speeds_kmh;
  for (int quarter = 1; quarter <= 4 && strain < kPlainlyTooHeavy; ++quarter) {
    const TrafficTotals before = traffic->totals().value_or(TrafficTotals());
    speeds_kmh = traffic->advance_to(quarter * day.step_s);
    strain = std::max(
        strain,
        (time_ratio(plan, before, traffic->totals().value_or(TrafficTotals())) - 1) / kDelayShare);
  }
  double length_m = 0;
  double queued_m = 0;
  for (SegmentIndex s = 0; s < speeds_kmh.size(); ++s) {
    length_m += plan.layout.roads[s].length_m;
    if (speeds_kmh[s] < plan.empty_kmh[s] / 2) queued_m += plan.layout.roads[s].length_m;
  }
  return std::max(strain, queued_m / length_m / kQueuedShare);
}

}  // namespace

double rush_hour_vph(const TrafficPlan& plan) {
  const double passages = std::reduce(plan.peak_flows_vph.begin(), plan.peak_flows_vph.end());
  const double trials = passages > kMostPassagesOfOne
                            ? 0
                            : std::clamp(std::floor(kPassagesOfTrials / passages), 1.0, 5.0);
  // The strain grows about as this power of the level.
  constexpr double kSteepness = 5;
  double light = 0;
  double heavy = HUGE_VAL;
  double scale = 1;
  for (int trial = 0; trial < trials; ++trial) {
    const double strain = strain_at(plan, scale);
    if (strain > 0.8 && strain < 1.1) break;
    (strain < 1 ? light : heavy) = scale;
    scale *= std::clamp(std::pow(strain, -1 / kSteepness), 0.7, 1.3);
    if (scale <= light || scale >= heavy) scale = std::sqrt(light * heavy);
  }
  return scale * plan.vph;
}

}  // namespace roadsense::vehicles
