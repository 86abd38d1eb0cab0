#include "core/model/learning/likelihood.hpp"

#include <Eigen/Core>
#include <cmath>

#include "core/base/parallel.hpp"
#include "core/model/learning/batch_covariance.hpp"
#include "core/model/learning/marginal.hpp"

namespace roadsense {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Samples = std::span<const Sample>;

/// In (km/h)^2. It lets support points coincide.
constexpr double kJitter = 1e-6;

/// The covariance of a batch's samples, and the gradient that weights on its entries add up to.
class Covariance {
 public:
  Covariance(const Batch& batch, const Correlation& correlation, const Parameters& parameters)
      : signal_(std::pow(parameters.signal_sd_kmh, 2)),
        local_(std::pow(parameters.local_sd_kmh, 2)),
        nugget_(std::pow(parameters.nugget_sd_kmh, 2)),
        noise_(std::pow(parameters.noise_sd_kmh, 2)),
        fading_(1 / parameters.time_scale_s),
        space_(batch.segments.size(), batch.segments.size()),
        slope_(space_.rows(), space_.cols()),
        local_space_(MatrixXd::Zero(space_.rows(), space_.cols())) {
    const std::size_t entries = space_.size();
    correlation.fill_with_slope(batch.segments, {space_.data(), entries}, {slope_.data(), entries});
    correlation.add_local(batch.segments, batch.segments, local_, {local_space_.data(), entries});
  }

  MatrixXd between(Samples rows, Samples columns) const {
    MatrixXd k = fadings(lags(rows, columns));
    for (Index j = 0; j < k.cols(); ++j) {
      for (Index i = 0; i < k.rows(); ++i) {
        const std::size_t a = rows[i].place;
        const std::size_t b = columns[j].place;
        k(i, j) *= signal_ * space_(a, b) + local_space_(a, b);
      }
    }
    return k;
  }

  double noise(const Sample& sample) const {
    return ((noise_ + sample.extra_noise_variance) / sample.scale + nugget_) / sample.scale;
  }

  /// Adds half the sum of `weights` times the derivatives of `between(rows, columns)`.
  void weigh(Samples rows, Samples columns, const MatrixXd& weights, Parameters& gradient) const {
    const Eigen::ArrayXXd lag = lags(rows, columns);
    const Eigen::ArrayXXd faded = weights.array() * fadings(lag);
    Parameters sum;
    for (Index j = 0; j < faded.cols(); ++j) {
      for (Index i = 0; i < faded.rows(); ++i) {
        const std::size_t a = rows[i].place;
        const std::size_t b = columns[j].place;
        const double shared = faded(i, j) * signal_ * space_(a, b);
        const double own = faded(i, j) * local_space_(a, b);
        sum.signal_sd_kmh += shared;
        sum.local_sd_kmh += own;
        sum.length_scale_m += faded(i, j) * slope_(a, b);
        sum.time_scale_s += (shared + own) * lag(i, j);
      }
    }
    gradient.signal_sd_kmh += sum.signal_sd_kmh;
    gradient.local_sd_kmh += sum.local_sd_kmh;
    gradient.length_scale_m += sum.length_scale_m * signal_ / 2;
    gradient.time_scale_s += sum.time_scale_s / 2;
  }

  void weigh_noise(const Sample& sample, double weight, Parameters& gradient) const {
    gradient.noise_sd_kmh += weight * noise_ / (sample.scale * sample.scale);
    gradient.nugget_sd_kmh += weight * nugget_ / sample.scale;
  }

 private:
  static Eigen::ArrayXXd fadings(Eigen::ArrayXXd lags) {
    decay({lags.data(), static_cast<std::size_t>(lags.size())}, 40);
    return lags;
  }

  /// In temporal length scales.
  Eigen::ArrayXXd lags(Samples rows, Samples columns) const {
    Eigen::ArrayXd times(rows.size());
    for (Index i = 0; i < times.size(); ++i) times[i] = rows[i].time_s;
    Eigen::ArrayXXd lag(rows.size(), columns.size());
    for (Index j = 0; j < lag.cols(); ++j) {
      lag.col(j) = (times - columns[j].time_s).abs() * fading_;
    }
    return lag;
  }

  double signal_;
  double local_;
  double nugget_;
  double noise_;
  double fading_;
  MatrixXd space_;
  MatrixXd slope_;
  MatrixXd local_space_;
};

/// A batch's samples and support points in one numbering, for pitc_neg_log_likelihood.
class BatchCovariance final : public LearnedCovariance {
 public:
  BatchCovariance(const Batch& batch, const Covariance& covariance, Parameters& gradient)
      : batch_(batch), covariance_(covariance), gradient_(gradient) {}

  MatrixXd between(RowRun rows, RowRun columns) const override {
    MatrixXd k = covariance_.between(samples(rows), samples(columns));
    for (Index i = 0; rows == columns && i < rows.count; ++i) {
      k(i, i) += is_support(rows) ? kJitter : covariance_.noise(samples(rows)[i]);
    }
    return k;
  }

  void weigh(RowRun rows, RowRun columns, const MatrixXd& weights) override {
    covariance_.weigh(samples(rows), samples(columns), weights, gradient_);
    for (Index i = 0; rows == columns && !is_support(rows) && i < rows.count; ++i) {
      covariance_.weigh_noise(samples(rows)[i], weights(i, i), gradient_);
    }
  }

 private:
  bool is_support(RowRun run) const { return run.first == std::ssize(batch_.samples); }
  Samples samples(RowRun run) const {
    return Samples(is_support(run) ? batch_.support : batch_.samples)
        .subspan(is_support(run) ? 0 : run.first, run.count);
  }

  const Batch& batch_;
  const Covariance& covariance_;
  Parameters& gradient_;
};

NegLogLikelihood batch_neg_log_likelihood(const Batch& batch, const Covariance& covariance) {
  const Index count = batch.samples.size();
  const VectorXd residuals =
      VectorXd::NullaryExpr(count, [&](Index i) { return batch.samples[i].residual; });
  const Index block_size = batch.block_size > 0 ? batch.block_size : count;
  std::vector<RowRun> blocks;
  for (Index first = 0; first < count; first += block_size) {
    blocks.push_back({first, std::min(block_size, count - first)});
  }
  NegLogLikelihood result;
  BatchCovariance numbered(batch, covariance, result.gradient);
  result.value = pitc_neg_log_likelihood(numbered, residuals, blocks, batch.support.size());
  return result;
}

}  // namespace

MatrixXd covariance_of(const Batch& batch, const Correlation& correlation,
                       const Parameters& parameters) {
  const Covariance covariance(batch, correlation, parameters);
  MatrixXd k = covariance.between(batch.samples, batch.samples);
  for (Index i = 0; i < k.rows(); ++i) k(i, i) += covariance.noise(batch.samples[i]);
  return k;
}

NegLogLikelihood neg_log_marginal_likelihood(std::span<const Batch> batches,
                                             const CorrelationFamily& correlation,
                                             const Parameters& parameters) {
  const auto common = correlation(parameters.length_scale_m);
  std::vector<NegLogLikelihood> parts(batches.size());
  parallel_for(batches.size(), [&](std::size_t b) {
    const Batch& batch = batches[b];
    const auto own =
        batch.own_correlation ? batch.own_correlation(parameters.length_scale_m) : common;
    parts[b] = batch_neg_log_likelihood(batch, Covariance(batch, *own, parameters));
  });
  NegLogLikelihood total;
  for (const NegLogLikelihood& part : parts) {
    total.value += part.value;
    for (std::size_t i = 0; i < Parameters::kCount; ++i) total.gradient[i] += part.gradient[i];
  }
  return total;
}

}  // namespace roadsense
