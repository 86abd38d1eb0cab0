#include "sim/metrics/segment_log.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/parallel.hpp"
#include "sim/metrics/sums.hpp"

namespace roadsense {

void SegmentLog::Errors::add(double error_kmh, double weight) {
  if (std::isnan(error_kmh)) return;
  count += weight;
  sum += weight * error_kmh;
  squared += weight * error_kmh * error_kmh;
}

SegmentLog::SegmentLog(std::vector<double> congested_below_kmh, double step_s)
    : congested_below_kmh_(std::move(congested_below_kmh)),
      step_s_(step_s),
      roads_(congested_below_kmh_.size()) {}

void SegmentLog::add(const Snapshot& step, std::span<const HeldMap> own_maps, bool counts) {
  steps_ += 1;
  for (const Observation& reading : step.observations) {
    roads_[reading.segment].readings += 1;
    roads_[reading.segment].last_reading_s = step.time_s;
  }
  double agents = 0;
  for (const HeldMap& map : own_maps) agents += static_cast<double>(map.holders);
  parallel_each(roads_.size(), [&](std::size_t s) {
    Road& road = roads_[s];
    road.summed_age_s += step.time_s - road.last_reading_s;
    const double truth = step.truth[s];
    if (std::isnan(truth)) return;
    road.known_steps += 1;
    road.congested_steps += truth < congested_below_kmh_[s] ? 1 : 0;
    if (!counts) return;
    road.truth.add(truth, 1);
    road.best.add(step.field.mean[s] - truth, 1);
    for (const HeldMap& map : own_maps) {
      road.own.add(map.field.mean[s] - truth, static_cast<double>(map.holders) / agents);
    }
  });
}

std::vector<double> SegmentLog::mean_age_s() const {
  std::vector<double> ages(roads_.size(), NAN);
  for (std::size_t s = 0; s < ages.size(); ++s) {
    if (roads_[s].readings > 0) ages[s] = roads_[s].summed_age_s / steps_;
  }
  return ages;
}

std::size_t SegmentLog::scored_segments() const {
  return std::count_if(roads_.begin(), roads_.end(),
                       [](const Road& road) { return road.best.count > 0; });
}

double SegmentLog::road_mean_rmse() const {
  double squared = 0;
  double count = 0;
  for (const Road& road : roads_) {
    if (road.truth.count == 0) continue;
    squared +=
        std::max(0.0, road.truth.squared - road.truth.sum * road.truth.sum / road.truth.count);
    count += road.truth.count;
  }
  return std::sqrt(ratio(squared, count));
}

SegmentOutcomes SegmentLog::outcomes() const {
  SegmentOutcomes all{.mean_age_s = mean_age_s()};
  for (const Road& road : roads_) {
    all.readings.push_back(road.readings);
    all.vehicles.push_back(NAN);
    all.true_speed_kmh.push_back(ratio(road.truth.sum, road.truth.count));
    all.agent_rmse_kmh.push_back(std::sqrt(ratio(road.own.squared, road.own.count)));
    all.agent_bias_kmh.push_back(ratio(road.own.sum, road.own.count));
    all.rmse_kmh.push_back(std::sqrt(ratio(road.best.squared, road.best.count)));
    all.bias_kmh.push_back(ratio(road.best.sum, road.best.count));
    all.congested_s.push_back(road.known_steps > 0 ? road.congested_steps * step_s_ : NAN);
  }
  return all;
}

}  // namespace roadsense
