#include "core/model/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/quantile.hpp"
#include "core/model/learning/sensor_faults.hpp"
#include "core/model/tuning.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kClasses = 3;
constexpr std::size_t kSpot = 1;
constexpr std::size_t kStated = 2;

/// Enough for the few groups of a fleet to settle.
constexpr int kSweeps = 40;

}  // namespace

Calibration::Calibration(const Prior& prior, std::vector<Kind> groups, bool own_speeds)
    : prior_(prior),
      kinds_(std::move(groups)),
      own_speeds_(own_speeds),
      latest_(prior.free_flow_kmh.size()),
      records_(kinds_.size()),
      usual_variance_(std::pow(kModel.groups.usual_scatter * median(prior.free_flow_kmh), 2)),
      bias_kmh_(kinds_.size()),
      variance_(kClasses * kinds_.size()) {
  update();
}

void Calibration::add(const Observation& record, Source source) {
  const PriorMoments usual = prior_.profile->at(record.segment, record.time_s);
  const bool is_stated = !std::isnan(record.noise_kmh);
  const Seen now{record.time_s, record.speed_kmh - usual.mean_kmh,
                 std::pow(usual.nugget_sd_kmh, 2) + (is_stated ? std::pow(record.noise_kmh, 2) : 0),
                 record.agent,
                 kClasses * source.group + (is_stated        ? kStated
                                            : source.at_spot ? kSpot
                                                             : 0)};
  records_[source.group] += 1;
  const Seen before = std::exchange(latest_[record.segment], now);
  if (std::isinf(before.time_s) || before.agent == now.agent) return;

  const double lag = (now.time_s - before.time_s) / prior_.time_scale_s;
  const double lasting = usual.scale * usual.scale * prior_.kernel->variance(record.segment);
  const double expected = now.variance + before.variance - 2 * lasting * std::expm1(-lag);
  const double difference = now.residual_kmh - before.residual_kmh;
  Differences& pair = pairs_[{now.of, before.of}];
  pair.weight += 1 / (expected + 2 * usual_variance_);
  pair.weighted_sum += difference / (expected + 2 * usual_variance_);
  if (lag > kModel.groups.close_in_time) return;
  pair.count += 1;
  pair.sum += difference;
  pair.excess += difference * difference - expected;
}

void Calibration::update() {
  update_biases();
  update_noises();
}

/// Least squares, by Jacobi's method with half steps.
void Calibration::update_biases() {
  std::fill(bias_kmh_.begin(), bias_kmh_.end(), 0);
  const bool has_sensors = std::ranges::count(kinds_, Kind::sensor) > 0;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    std::vector<BiasEvidence> evidence(kinds_.size());
    for (const auto& [classes, pair] : pairs_) {
      const std::size_t a = classes.first / kClasses;
      const std::size_t b = classes.second / kClasses;
      if (a == b) continue;
      evidence[a].precision += pair.weight;
      evidence[b].precision += pair.weight;
      evidence[a].pull += pair.weight * bias_kmh_[b] + pair.weighted_sum;
      evidence[b].pull += pair.weight * bias_kmh_[a] - pair.weighted_sum;
    }
    double traffic = 0;
    double traffic_kmh = 0;
    for (std::size_t g = 0; g < kinds_.size(); ++g) {
      if (kinds_[g] != Kind::sensor)
        bias_kmh_[g] = (bias_kmh_[g] + estimate_bias(evidence[g], kModel.groups.bias_sd_kmh)) / 2;
      if (kinds_[g] != Kind::traffic) continue;
      traffic += records_[g];
      traffic_kmh += records_[g] * bias_kmh_[g];
    }
    if (has_sensors || traffic == 0) continue;
    for (std::size_t g = 0; g < kinds_.size(); ++g) {
      if (records_[g] > 0) bias_kmh_[g] -= traffic_kmh / traffic;
    }
  }
}

void Calibration::update_noises() {
  const double least = prior_.noise_sd_kmh * prior_.noise_sd_kmh;
  const auto factor = [](Class c) {
    return c % kClasses == kStated ? 0 : c % kClasses == kSpot ? kModel.groups.spot_over_mean : 1;
  };
  const auto excess_of = [&](const auto& entry) {
    const Differences& pair = entry.second;
    const double apart =
        bias_kmh_[entry.first.first / kClasses] - bias_kmh_[entry.first.second / kClasses];
    return pair.excess - 2 * apart * pair.sum + pair.count * apart * apart;
  };
  // First one level for all, which each class then leaves as far as its own records warrant.
  double count = kModel.groups.guess_weight;
  double excess = kModel.groups.guess_weight * (own_speeds_ ? usual_variance_ : least);
  for (const auto& entry : pairs_) {
    const double factors = factor(entry.first.first) + factor(entry.first.second);
    if (factors == 0) continue;
    count += entry.second.count * factors;
    excess += excess_of(entry);
  }
  const double level = std::max(excess / count, least);
  const double uncertainty = 3 * (least + usual_variance_) * std::sqrt(8 / count);
  if (!own_speeds_ && level < least + uncertainty) {
    std::fill(variance_.begin(), variance_.end(), NAN);
    return;
  }
  for (Class c = 0; c < variance_.size(); ++c) variance_[c] = factor(c) * level;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    std::vector<double> counts(variance_.size(), 2 * kModel.groups.guess_weight);
    std::vector<double> sums(variance_.size());
    for (const auto& entry : pairs_) {
      const auto [a, b] = entry.first;
      counts[a] += entry.second.count;
      counts[b] += entry.second.count;
      sums[a] += excess_of(entry) - entry.second.count * variance_[b];
      sums[b] += excess_of(entry) - entry.second.count * variance_[a];
    }
    for (Class c = 0; c < variance_.size(); ++c) {
      if (c % kClasses == kStated) continue;
      const double fitted =
          (sums[c] + 2 * kModel.groups.guess_weight * factor(c) * level) / counts[c];
      variance_[c] = (variance_[c] + std::max(fitted, least)) / 2;
    }
  }
}

double Calibration::noise_kmh(Source source) const {
  return std::sqrt(variance_[kClasses * source.group + (source.at_spot ? kSpot : 0)]);
}

Observation Calibration::corrected(Observation record, Source source) const {
  record.speed_kmh -= bias_kmh_[source.group];
  if (std::isnan(record.noise_kmh)) record.noise_kmh = noise_kmh(source);
  return record;
}

}  // namespace roadsense
