#include "core/model/learning/sensor_faults.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/algebra/dense.hpp"
#include "core/base/quantile.hpp"
#include "core/model/learning/batch_covariance.hpp"
#include "core/model/tuning.hpp"

// With W a batch's inverse covariance and a = W r, leaving sample i out gives the error a_i / W_ii
// with the variance 1 / W_ii. If x marks one sensor's samples, generalised least squares puts its
// bias at x^T a / x^T W x.
namespace roadsense {
namespace {

constexpr std::size_t kFewestSensors = 3;
constexpr int kFaultSweeps = 3;

/// Its pull is x^T a, and its precision x^T W x.
struct SensorSums : BiasEvidence {
  double count = 0;
  /// Of the squared standard errors, and of their squares.
  double squares = 0;
  double fourths = 0;
  /// Of the squared errors in (km/h)^2.
  double squares_kmh = 0;

  double mean_square() const { return squares / count; }
};

using FleetSums = std::map<AgentId, SensorSums>;

FleetSums sums_of(std::span<const Batch> batches, std::span<const Eigen::MatrixXd> inverses,
                  const std::map<AgentId, double>& biases_kmh) {
  FleetSums sums;
  for (std::size_t b = 0; b < batches.size(); ++b) {
    const std::vector<Sample>& samples = batches[b].samples;
    const Eigen::MatrixXd& w = inverses[b];
    Eigen::VectorXd residuals(w.rows());
    for (Index i = 0; i < w.rows(); ++i) {
      const auto bias = biases_kmh.find(samples[i].origin);
      residuals[i] =
          samples[i].residual - (bias == biases_kmh.end() ? 0 : bias->second / samples[i].scale);
    }
    for (Index i = 0; i < w.rows(); ++i) {
      const double a = w.col(i).dot(residuals);
      const double square = std::min(a * a / w(i, i), kModel.faults.largest_square);
      SensorSums& of = sums[samples[i].origin];
      of.count += 1;
      of.pull += a / samples[i].scale;
      of.squares += square;
      of.fourths += square * square;
      of.squares_kmh += std::pow(samples[i].scale * a / w(i, i), 2);
      for (Index j = 0; j < w.rows(); ++j) {
        if (samples[j].origin != samples[i].origin) continue;
        of.precision += w(j, i) / (samples[i].scale * samples[j].scale);
      }
    }
  }
  sums.erase(kNoSensor);
  std::erase_if(sums,
                [](const auto& of) { return of.second.count < kModel.faults.fewest_readings; });
  return sums;
}

template <typename Of>
double median_of(const FleetSums& sums, Of of) {
  std::vector<double> values;
  values.reserve(sums.size());
  for (const auto& sensor : sums) values.push_back(of(sensor.first, sensor.second));
  return median(std::move(values));
}

double median_square(const FleetSums& sums) {
  return median_of(sums, [](AgentId, const SensorSums& of) { return of.mean_square(); });
}

/// Biases count from the median sensor, since one that all share looks just like traffic.
void improve_biases(std::map<AgentId, double>& biases_kmh, const FleetSums& sums) {
  const auto estimate = [&](AgentId id, const SensorSums& of) {
    return biases_kmh[id] + of.pull / of.precision;
  };
  const double centre = median_of(sums, estimate);
  const double misfit = kModel.faults.misfit_factor * median_square(sums);
  for (const auto& [id, of] : sums) {
    const double precision =
        1 / (misfit / of.precision + kModel.faults.misfit_kmh * kModel.faults.misfit_kmh);
    biases_kmh[id] = estimate_bias({precision, precision * (estimate(id, of) - centre)},
                                   kModel.faults.bias_sd_kmh, kModel.faults.chance);
  }
}

void find_noise(SensorFaults& faults, const FleetSums& sums) {
  const double usual = median_square(sums);
  const double spread = median_of(sums, [](AgentId, const SensorSums& of) {
    return std::sqrt(std::max(of.fourths / of.count - std::pow(of.mean_square(), 2), 0.0));
  });
  const double usual_kmh =
      median_of(sums, [](AgentId, const SensorSums& of) { return of.squares_kmh / of.count; });
  for (const auto& [id, of] : sums) {
    if (of.mean_square() > kModel.faults.noisy_factor * usual &&
        of.mean_square() > usual + kModel.faults.noisy_errors * spread / std::sqrt(of.count)) {
      faults[id].extra_variance = std::max(of.squares_kmh / of.count - usual_kmh, 0.0);
    }
  }
}

}  // namespace

double estimate_bias(const BiasEvidence& evidence, double sd_kmh, double chance) {
  const double precision = evidence.precision + 1 / (sd_kmh * sd_kmh);
  const double bias_kmh = evidence.pull / precision;
  const double odds_against = (1 - chance) / chance * sd_kmh * std::sqrt(precision) *
                              std::exp(-evidence.pull * bias_kmh / 2);
  return odds_against < 1 ? bias_kmh : 0;
}

SensorFaults cross_check(std::span<const Batch> batches, const Correlation& correlation,
                         const Parameters& parameters) {
  std::map<AgentId, double> counts;
  for (const Batch& batch : batches) {
    for (const Sample& sample : batch.samples) counts[sample.origin] += 1;
  }
  std::erase_if(counts, [](const auto& of) {
    return of.first == kNoSensor || of.second < kModel.faults.fewest_readings;
  });
  if (counts.size() < kFewestSensors) return {};

  std::vector<Eigen::MatrixXd> inverses;
  inverses.reserve(batches.size());
  for (const Batch& batch : batches) {
    inverses.push_back(
        inverse_from_factor(cholesky(covariance_of(batch, correlation, parameters))));
  }
  std::map<AgentId, double> biases_kmh;
  FleetSums sums = sums_of(batches, inverses, biases_kmh);
  for (int sweep = 0; sweep < kFaultSweeps; ++sweep) {
    improve_biases(biases_kmh, sums);
    std::erase_if(biases_kmh, [](const auto& bias) { return bias.second == 0; });
    if (sweep == 0 && biases_kmh.empty()) break;
    sums = sums_of(batches, inverses, biases_kmh);
  }
  SensorFaults faults;
  for (const auto& [id, bias_kmh] : biases_kmh) faults[id].bias_kmh = bias_kmh;
  find_noise(faults, sums);
  return faults;
}

}  // namespace roadsense
