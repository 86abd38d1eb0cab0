#include "sim/predict/holdout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <roadsense/random.hpp>

#include "core/fusion/offline.hpp"
#include "core/model/residual.hpp"
#include "sim/metrics/metric.hpp"
#include "sim/metrics/sums.hpp"
#include "sim/predict/field_times.hpp"
#include "sim/predict/typical.hpp"

namespace roadsense {
namespace {

/// Each scored time costs a round of fusion, so long recordings are scored on an even sample.
constexpr std::size_t kMostScoredTimes = 1000;
/// A score is none the better for records that weigh under a ten-thousandth.
constexpr double kScoredMemories = 10;

std::vector<FieldTime> scored_moments(std::span<const Observation> held, double ahead_s) {
  std::vector<FieldTime> all;
  for (const Observation& record : held) {
    if (all.empty() || all.back().time_s != record.time_s) {
      all.push_back({record.time_s - ahead_s, record.time_s});
    }
    all.back().only.push_back(record.segment);
  }
  std::vector<FieldTime> moments(std::min(all.size(), kMostScoredTimes));
  for (std::size_t i = 0; i < moments.size(); ++i)
    moments[i] = all[i * all.size() / moments.size()];
  return moments;
}

class Holdout {
 public:
  Holdout(std::span<const Observation> records, const std::vector<bool>& left_out)
      : vehicles_(std::accumulate(left_out.begin(), left_out.end(), 0.0)) {
    for (const Observation& record : records)
      (left_out[record.agent] ? held : kept).push_back(record);
  }

  /// A record is a noisy reading, so the band around it takes in its noise.
  void score(const Observation& record, const Field& field, double noise_kmh, const Prior& prior) {
    const SegmentIndex s = record.segment;
    const SpeedDistribution predicted =
        prior.distribution(s, field.mean[s], std::hypot(field.sd[s], noise_kmh));
    sums_.best.add(field.mean[s], predicted, record.speed_kmh);
    sums_.log_loss -= predicted.log_density(record.speed_kmh);
    sums_.prior_squared +=
        std::pow(record.speed_kmh - prior.profile->at(s, record.time_s).mean_kmh, 2);
  }

  std::vector<Figure> figures() const {
    std::vector<Figure> all{{"holdout_agents", vehicles_},
                            {"holdout_observations", sums_.best.count}};
    for (const char* name : {"rmse", "prior_rmse", "mae", "nlpd", "coverage95"}) {
      all.push_back({name, find_metric(name).from_sums(sums_)});
    }
    return all;
  }

  std::vector<Observation> kept;
  std::vector<Observation> held;

 private:
  double vehicles_;
  ScoreSums sums_;
};

}  // namespace

std::vector<bool> draw_holdout(std::size_t vehicles, double share, const Scenario& scenario) {
  if (vehicles < 2) throw InputError("--holdout needs the records of at least two vehicles");
  const auto wanted = static_cast<std::size_t>(std::lround(share * static_cast<double>(vehicles)));
  std::vector<bool> drawn(vehicles);
  Random random(scenario.seed, "holdout");
  for (std::size_t left = std::clamp<std::size_t>(wanted, 1, vehicles - 1), v = 0; left > 0; ++v) {
    drawn[v] = random.below(vehicles - v) < left;
    if (drawn[v]) --left;
  }
  return drawn;
}

std::vector<Figure> score_holdout(const Setup& setup, std::span<const Observation> records,
                                  const std::vector<bool>& left_out, double ahead_s,
                                  const Ranks& ranks) {
  Holdout holdout(records, left_out);
  const Prior& prior = *setup.prior;
  auto next = holdout.held.begin();
  const auto score = [&](const FieldTime& moment, const OfflineField& found) {
    for (; next != holdout.held.end() && next->time_s <= moment.time_s; ++next) {
      if (next->time_s != moment.time_s) continue;
      holdout.score(*next, found.field, std::sqrt(to_reading(prior, *next).noise_variance), prior);
    }
  };
  predict_in_spells(setup, holdout.kept, scored_moments(holdout.held, ahead_s), kScoredMemories,
                    score, ranks);
  return holdout.figures();
}

std::vector<Figure> score_typical_holdout(const Setup& setup, const WeeklyHours& hours,
                                          std::span<const Observation> records,
                                          const std::vector<bool>& left_out, const Ranks& ranks) {
  Holdout holdout(records, left_out);
  const TypicalSpeeds typical = typical_speeds(setup, hours, holdout.kept, ranks);
  for (const Observation& record : holdout.held) {
    holdout.score(record, typical.usual.field, typical.scatter_kmh, typical.prior);
  }
  return holdout.figures();
}

}  // namespace roadsense
