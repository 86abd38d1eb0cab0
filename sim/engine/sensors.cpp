#include "sim/engine/sensors.hpp"

#include <algorithm>
#include <cmath>

namespace roadsense {
namespace {

/// Those that it drove on, and once each, the others in their footprints.
std::vector<ToRead> segments_in_sight(const Car& car) {
  std::vector<ToRead> all = car.to_read;
  const Footprints* footprints = car.agent.vehicle.footprints;
  if (footprints == nullptr) return all;
  for (const ToRead& driven : car.to_read) {
    for (const SegmentIndex s : (*footprints)[driven.segment]) {
      if (std::ranges::count(all, s, &ToRead::segment) == 0) all.push_back({s, ToRead::kDetector});
    }
  }
  return all;
}

double speed_in_sight(const ToRead& wanted, const TrafficSource& traffic, const Snapshot& step) {
  if (const double* own_kmh = std::get_if<double>(&wanted.source)) return *own_kmh;
  const bool reads_truth = std::get<ToRead::Source>(wanted.source) == ToRead::kTruth;
  return reads_truth ? step.truth[wanted.segment] : traffic.detector_kmh(wanted.segment);
}

/// An outlier has nothing to do with the traffic, yet is not so fast that it would be plain to see.
double with_faults(double speed_kmh, const FleetGroup& group, double free_flow_kmh,
                   Random& random) {
  constexpr double kTopShare = 1.5;
  const bool is_outlier = group.outlier_share > 0 && random.uniform() < group.outlier_share;
  if (is_outlier && !std::isnan(speed_kmh)) return kTopShare * free_flow_kmh * random.uniform();
  return speed_kmh + group.bias_kmh;
}

}  // namespace

Sensors::Sensors(const Setup& setup) : setup_(setup), visits_(setup.map->network.size()) {}

bool Sensors::budget_spent() const {
  const auto budget = setup_.scenario.time.observations;
  return budget && observations_ >= *budget;
}

std::vector<Reading> Sensors::report_recorded(Fleet& fleet, AgentId id, Snapshot& step) {
  const Car& car = fleet[id];
  std::vector<Reading> readings;
  for (TraceRecord record : car.driven) {
    if (budget_spent()) break;
    record.seen.time_s = step.time_s;
    record.seen.agent = id;
    const Observation& seen = step.observations.emplace_back(
        fleet.replay().corrected(record, car.state.fleet_group, car.noise_kmh));
    visits_[seen.segment] += 1;
    step.last_visit_s[seen.segment] = step.time_s;
    ++observations_;
    readings.push_back(to_reading(*setup_.prior, seen));
  }
  return readings;
}

std::vector<std::vector<Reading>> Sensors::read(Fleet& fleet, const TrafficSource& traffic,
                                                Snapshot& step) {
  const Prior& prior = *setup_.prior;
  std::vector<std::vector<Reading>> readings(fleet.size());
  step.observations.clear();
  fleet.replay().update();
  for (const AgentId id : fleet.live()) {
    Car& car = fleet[id];
    if (!setup_.scenario.fleet[car.state.fleet_group].reads_truth()) {
      readings[id] = report_recorded(fleet, id, step);
      continue;
    }
    const double sensor_variance =
        prior.noise_sd_kmh * prior.noise_sd_kmh + car.agent.vehicle.extra_noise_variance;
    for (const ToRead& wanted : segments_in_sight(car)) {
      const SegmentIndex s = wanted.segment;
      if (budget_spent()) break;
      double speed = speed_in_sight(wanted, traffic, step);
      // Drawn even where there is nothing to read, so that runs on one seed stay paired.
      speed += car.noise_kmh * car.noise.normal();
      speed = with_faults(speed, setup_.scenario.fleet[car.state.fleet_group],
                          setup_.free_flow_kmh[s], car.outliers);

      visits_[s] += 1;
      step.last_visit_s[s] = step.time_s;
      if (speed < 0) speed = 0;
      const bool is_own_speed = std::holds_alternative<double>(wanted.source);
      const double noise_variance =
          sensor_variance + (is_own_speed ? crossing_variance(prior, s, step.time_s, speed) : 0);
      readings[id].push_back({step.time_s, s, speed, noise_variance});
      if (std::isnan(speed)) {
        ++empty_readings_;
        continue;
      }
      ++observations_;
      step.observations.push_back({step.time_s, id, s, speed, std::sqrt(noise_variance)});
      fleet.replay().note_sensed(step.observations.back());
    }
  }
  return readings;
}

}  // namespace roadsense
