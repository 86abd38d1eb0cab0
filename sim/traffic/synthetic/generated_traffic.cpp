#include "sim/traffic/synthetic/generated_traffic.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <roadsense/random.hpp>

#include "core/base/parallel.hpp"
#include "core/base/step_time.hpp"
#include "core/model/profiles.hpp"
#include "sim/traffic/random_incidents.hpp"

namespace roadsense {
namespace {

constexpr double kSurgePeriodS = 2400;
constexpr double kIncidentPeriodS = 600;
constexpr double kCrawlShare = 0.14;

/// How much of the city's through traffic a road draws.
double importance(const Segment& segment) {
  constexpr std::array kByClass{1.0, 1.0, 1.05, 0.95, 0.74, 0.62, 0.5, 0.88};
  return kByClass[static_cast<std::size_t>(segment.road_class)];
}

/// 1 at `peak_hour`, and falling away on both sides of it.
double bump(double clock_s, double peak_hour, double width_hours) {
  const double hours = std::remainder(clock_s / kHourS - peak_hour, 24);
  return std::exp(-hours * hours / (2 * width_hours * width_hours));
}

/// The share of its free speed that a road keeps under a load, where 1 is its capacity.
double share_under(double load) {
  const double cube = load * load * load;
  return kCrawlShare + (1 - kCrawlShare) / (1 + cube * cube);
}

std::int64_t period_of(double clock_s, double period_s) {
  return static_cast<std::int64_t>(std::floor(clock_s / period_s));
}

Point centre_of(const Network& network) {
  Point centre;
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    centre.x += network.midpoint(s).x / network.size();
    centre.y += network.midpoint(s).y / network.size();
  }
  return centre;
}

}  // namespace

GeneratedTraffic::GeneratedTraffic(const Network& network, std::uint64_t seed, double incident_rate)
    : network_(network), seed_(seed), incident_rate_(incident_rate) {
  for (const Link& link : network.links()) {
    ties_.push_back(0.12 + straightness(network, link.from, link.to));
  }
  const Point centre = centre_of(network);
  double mean_radius_m = 1;
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    mean_radius_m += distance(network.midpoint(s), centre) / network.size();
  }

  const std::vector<double> bottlenecks = noise_along_roads("bottlenecks", 0);
  const double unstated_limit_kmh = guess_free_flow_kmh(network);
  Random habits(seed, "free speeds");
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    const Segment& segment = network.segment(s);
    const Point here = network.midpoint(s);
    const double central = std::exp(-std::pow(distance(here, centre) / mean_radius_m, 2));
    const double bearing = std::atan2(centre.x - here.x, centre.y - here.y);
    free_kmh_.push_back(segment.speed_limit_kmh.value_or(unstated_limit_kmh) *
                        (0.9 + 0.08 * habits.uniform()));
    exposure_.push_back(importance(segment) * (0.88 + 0.3 * central) *
                        std::exp(0.2 * bottlenecks[s]));
    inbound_.push_back(std::cos(bearing - network.heading(s) * std::numbers::pi / 180));
    risk_.push_back((s == 0 ? 0 : risk_.back()) + std::pow(importance(segment), 4));
  }
}

std::vector<double> GeneratedTraffic::noise_along_roads(std::string_view concern,
                                                        std::int64_t index) const {
  Random random(seed_, concern, static_cast<std::uint64_t>(index));
  std::vector<double> noise(network_.size());
  for (double& value : noise) value = random.normal();

  constexpr int kSpreadingRounds = 10;
  for (int round = 0; round < kSpreadingRounds; ++round) {
    std::vector<double> sums = noise;
    std::vector<double> weights(noise.size(), 1);
    for (std::size_t i = 0; i < ties_.size(); ++i) {
      const Link& link = network_.links()[i];
      sums[link.from] += ties_[i] * noise[link.to];
      sums[link.to] += ties_[i] * noise[link.from];
      weights[link.from] += ties_[i];
      weights[link.to] += ties_[i];
    }
    for (std::size_t s = 0; s < noise.size(); ++s) noise[s] = sums[s] / weights[s];
  }
  double squares = 0;
  for (const double value : noise) squares += value * value;
  for (double& value : noise) value /= std::sqrt(squares / noise.size());
  return noise;
}

const std::vector<double>& GeneratedTraffic::surge(std::int64_t period) {
  std::vector<double>& noise = surges_[period];
  if (noise.empty()) noise = noise_along_roads("surges", period);
  return noise;
}

std::vector<Queue> GeneratedTraffic::incidents_in(std::int64_t period) const {
  std::vector<Queue> queues;
  Random random(seed_, "incidents", static_cast<std::uint64_t>(period));
  for (const RandomIncident& drawn :
       random_incidents(incident_rate_, risk_, kIncidentPeriodS, random)) {
    queues.emplace_back(network_, drawn.segment, period * kIncidentPeriodS + drawn.after_s,
                        drawn.duration_s, drawn.severity);
  }
  return queues;
}

std::vector<double> GeneratedTraffic::incident_shares(double clock_s) {
  const std::int64_t first =
      period_of(clock_s - RandomIncident::kLongestS - Queue::kAftermathS, kIncidentPeriodS);
  incidents_.erase(incidents_.begin(), incidents_.lower_bound(first));
  std::vector<double> shares(network_.size(), 1);
  for (std::int64_t period = first; period <= period_of(clock_s, kIncidentPeriodS); ++period) {
    if (!incidents_.contains(period)) incidents_[period] = incidents_in(period);
    for (const Queue& queue : incidents_[period]) queue.slow(clock_s, shares);
  }
  return shares;
}

std::vector<Queue> GeneratedTraffic::incidents_between(double after_s, double until_s) const {
  std::vector<Queue> begun;
  const auto take = [&](const std::vector<Queue>& queues) {
    for (const Queue& queue : queues) {
      if (queue.start_s() > after_s && queue.start_s() <= until_s) begun.push_back(queue);
    }
  };
  for (std::int64_t period = period_of(after_s, kIncidentPeriodS);
       period <= period_of(until_s, kIncidentPeriodS); ++period) {
    const auto kept = incidents_.find(period);
    kept != incidents_.end() ? take(kept->second) : take(incidents_in(period));
  }
  return begun;
}

void GeneratedTraffic::speeds_at(double clock_s, std::span<double> speeds_kmh) {
  const double morning = 0.42 * bump(clock_s, 8.1, 1.0);
  const double evening = 0.38 * bump(clock_s, 17.4, 1.3);
  const double demand = 0.22 + 0.42 * bump(clock_s, 13, 5.5) + morning + evening;

  const std::int64_t period = period_of(clock_s, kSurgePeriodS);
  surges_.erase(surges_.begin(), surges_.lower_bound(period));
  const std::vector<double>& passing = surge(period);
  const std::vector<double>& coming = surge(period + 1);
  // Squares that sum to 1 keep the surges as strong between two periods as at either.
  const double turn = (clock_s / kSurgePeriodS - period) * std::numbers::pi / 2;
  const double passing_weight = 0.13 * std::cos(turn);
  const double coming_weight = 0.13 * std::sin(turn);

  const std::vector<double> queued = incident_shares(clock_s);
  parallel_each(speeds_kmh.size(), [&](std::size_t s) {
    const double load = (demand + 0.3 * (morning - evening) * inbound_[s]) * exposure_[s] *
                        std::exp(passing_weight * passing[s] + coming_weight * coming[s]);
    const double share = share_under(load);
    speeds_kmh[s] = free_kmh_[s] * std::max(share * queued[s], std::min(share, 0.5 * kCrawlShare));
  });
}

}  // namespace roadsense
