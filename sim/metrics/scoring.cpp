#include "sim/metrics/scoring.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/parallel.hpp"
#include "core/fusion/fleet_map.hpp"
#include "sim/metrics/metric.hpp"
#include "sim/metrics/sums.hpp"

namespace roadsense {
namespace {

enum class Traffic : std::uint8_t { unknown, flowing, jam_unnoticed, jam_noticed };

double square(double value) { return value * value; }

SpeedDistribution predicted(const Prior* prior, const Field& field, SegmentIndex s) {
  if (prior == nullptr) return {field.mean[s], field.sd[s], 0, Tails::normal};
  return prior->distribution(s, field.mean[s], field.sd[s]);
}

/// What one run of segments adds to a step's scores.
struct Part {
  std::size_t first = 0;
  std::size_t end = 0;
  ScoreSums sums;
  /// For each own map.
  std::vector<double> squared;
  std::size_t sampled = 0;
};

void add_agents(Part& part, std::span<const double> truth, std::span<const double> weights,
                std::span<const HeldMap> maps, const Prior* prior) {
  ScoreSums& sums = part.sums;
  double agents = 0;
  for (const HeldMap& map : maps) agents += static_cast<double>(map.holders);
  part.squared.resize(maps.size());
  for (std::size_t s = part.first; s < part.end && !maps.empty(); ++s) {
    // Measured from the first agent, so that agents who agree have a spread of exactly 0.
    const double first = maps[0].field.mean[s];
    if (std::isnan(truth[s]) || std::isnan(first)) continue;
    double offset = 0;
    double squared_offset = 0;
    for (std::size_t i = 0; i < maps.size(); ++i) {
      const double share = static_cast<double>(maps[i].holders) / agents;
      const double speed = maps[i].field.mean[s];
      sums.own.add(speed, predicted(prior, maps[i].field, s), truth[s], share);
      part.squared[i] += square(speed - truth[s]);
      sums.weighted_squared += weights[s] * share * square(speed - truth[s]);
      offset += share * (speed - first);
      squared_offset += share * square(speed - first);
    }
    sums.agent_count += 1;
    sums.weights += weights[s];
    sums.spread_squared += std::max(0.0, squared_offset - square(offset));
  }
}

/// On every segment of the sample, whether or not its truth is known.
void add_uncertainty(Part& part, std::span<const HeldMap> maps) {
  // A map that is quite sure would have an entropy of minus infinity.
  constexpr double kLeastVariance = 1e-6;
  double agents = 0;
  for (const HeldMap& map : maps) agents += static_cast<double>(map.holders);
  for (const HeldMap& map : maps) {
    const double share = static_cast<double>(map.holders) / agents;
    for (std::size_t s = part.first; s < part.end; ++s) {
      if (std::isnan(map.field.mean[s])) continue;
      const double variance = std::max(square(map.field.sd[s]), kLeastVariance);
      part.sums.trace += share * variance;
      part.sums.entropy += share * std::log(2 * std::numbers::pi * std::numbers::e * variance) / 2;
    }
  }
}

}  // namespace

/// Whether one map has shown the jam on one segment yet.
struct Scorer::JamWatch {
  Traffic traffic = Traffic::unknown;
  double since_s = 0;

  void step(JamSums& sums, double time_s, bool jammed, bool claimed, bool counts) {
    if (jammed && traffic == Traffic::flowing && counts) {
      *this = {Traffic::jam_unnoticed, time_s};
      sums.jams += 1;
    }
    if (traffic == Traffic::jam_unnoticed) {
      if (jammed && !claimed) return;
      (jammed ? sums.found_after_s : sums.missed_s) += time_s - since_s;
      sums.found += jammed ? 1 : 0;
    }
    traffic = jammed ? Traffic::jam_noticed : Traffic::flowing;
  }
};

Scorer::Scorer(std::vector<double> congested_below_kmh, std::vector<double> weights,
               const Prior* prior)
    : congested_below_kmh_(std::move(congested_below_kmh)),
      weights_(std::move(weights)),
      prior_(prior),
      best_watches_(congested_below_kmh_.size()),
      own_watches_(congested_below_kmh_.size()),
      pooled_(std::make_unique<ScoreSums>()) {
  weights_.resize(congested_below_kmh_.size(), 1);
}

Scorer::~Scorer() = default;

std::vector<Figure> Scorer::score(const Snapshot& step, std::span<const PriorMoments> moments,
                                  std::span<const HeldMap> own_maps, bool counts,
                                  const Field& of_stations) {
  time_s_ = step.time_s;
  const auto add_best = [&](Part& part, std::size_t s) {
    ScoreSums& sums = part.sums;
    const double own = own_maps.empty() ? NAN : own_maps[0].field.mean[s];
    part.sampled += std::isnan(own) ? 0 : 1;
    const double truth = step.truth[s];
    if (std::isnan(truth) || std::isnan(step.field.mean[s])) return;
    const bool jammed = truth < congested_below_kmh_[s];
    const bool claimed = step.field.mean[s] < congested_below_kmh_[s];
    best_watches_[s].step(sums.best_jams, time_s_, jammed, claimed, counts);
    if (own_maps.empty() || !std::isnan(own)) {
      own_watches_[s].step(sums.own_jams, time_s_, jammed, own < congested_below_kmh_[s], counts);
    }
    const SpeedDistribution best = predicted(prior_, step.field, s);
    sums.best.add(step.field.mean[s], best, truth);
    sums.log_loss -= best.log_density(truth);
    sums.crps += best.crps(truth);
    if (!of_stations.mean.empty() && !std::isnan(of_stations.mean[s])) {
      sums.station_count += 1;
      sums.station_squared += square(of_stations.mean[s] - truth);
    }
    const double prior_error = speed_of(moments[s], 0) - truth;
    sums.prior_squared += square(prior_error);
    sums.prior_absolute += std::abs(prior_error);
    sums.prior_weighted_squared += weights_[s] * square(prior_error);
    sums.prior_weights += weights_[s];
    sums.true_jams += jammed ? 1 : 0;
    sums.claimed_jams += claimed ? 1 : 0;
    sums.found_jams += jammed && claimed ? 1 : 0;
  };
  std::vector<Part> parts((step.truth.size() + kLightRun - 1) / kLightRun);
  parallel_runs(step.truth.size(), kLightRun, [&](std::size_t first, std::size_t count) {
    Part part{first, first + count};
    for (std::size_t s = first; s < part.end; ++s) add_best(part, s);
    add_agents(part, step.truth, weights_, own_maps, prior_);
    add_uncertainty(part, own_maps);
    parts[first / kLightRun] = std::move(part);
  });

  ScoreSums sums;
  std::vector<double> squared(own_maps.size());
  std::size_t sampled = 0;
  for (const Part& part : parts) {
    sums += part.sums;
    pooled_->best_jams += part.sums.best_jams;
    pooled_->own_jams += part.sums.own_jams;
    for (std::size_t i = 0; i < squared.size(); ++i) squared[i] += part.squared[i];
    sampled += part.sampled;
  }
  for (const double of_map : squared) sums.worst_squared = std::max(sums.worst_squared, of_map);
  sampled_segments_ = std::max(sampled_segments_, sampled);
  if (sampled > 0) {
    const double to_whole = static_cast<double>(step.truth.size()) / static_cast<double>(sampled);
    sums.trace *= to_whole;
    sums.entropy *= to_whole;
    sums.map_steps = 1;
  }
  last_errors_ = {sums.best.rmse(), sums.own.rmse()};
  if (counts) *pooled_ += sums;
  return figures_from(sums, Metric::Scope::step);
}

std::vector<Figure> Scorer::figures() const {
  ScoreSums sums = *pooled_;
  for (const JamWatch& watch : best_watches_) {
    if (watch.traffic == Traffic::jam_unnoticed) sums.best_jams.missed_s += time_s_ - watch.since_s;
  }
  std::vector<Figure> figures = figures_from(sums, Metric::Scope::run);
  figures.push_back({"final_rmse", last_errors_.first});
  figures.push_back({"final_agent_rmse", last_errors_.second});
  return figures;
}

std::vector<std::pair<double, double>> Scorer::calibration() const {
  std::vector<std::pair<double, double>> pairs;
  pairs.reserve(ErrorSums::kLevels.size());
  for (const double level : ErrorSums::kLevels)
    pairs.emplace_back(level, pooled_->own.coverage(level));
  return pairs;
}

}  // namespace roadsense
