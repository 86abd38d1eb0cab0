#include "core/gp/likelihood.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cmath>
#include <numbers>

#include "core/base/parallel.hpp"

// Under PITC the residuals r have covariance Sigma = V^T V + Lambda, with V = chol(K_UU)^-1 K_UD
// and Lambda the diagonal blocks of K_DD + noise - V^T V. With W = Sigma^-1 - a a^T, a = Sigma^-1
// r, the negative log likelihood changes by tr(W dSigma) / 2. With M = K_UU^-1 K_UD (W less its
// diagonal blocks), that is half of
//
//     sum of tr(W_bb (dK_bb + dnoise)) + 2 tr(M dK_DU) - tr(M K_DU K_UU^-1 dK_UU).
//
// With one block and no support points, this is the exact likelihood.
namespace roadsense {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Cholesky = Eigen::LLT<MatrixXd>;
using Samples = std::span<const Sample>;

/// In (km/h)^2. It lets support points coincide.
constexpr double kJitter = 1e-6;

/// The covariance of a batch's samples, and the gradient that weights on its entries add up to.
class Covariance {
 public:
  Covariance(const Batch& batch, const Correlation& correlation, const Parameters& parameters)
      : signal_(std::pow(parameters.signal_sd_kmh, 2)),
        local_(std::pow(parameters.local_sd_kmh, 2)),
        flicker_(std::pow(parameters.flicker_sd_kmh, 2)),
        noise_(std::pow(parameters.noise_sd_kmh, 2)),
        fading_(1 / parameters.memory_s),
        space_(batch.segments.size(), batch.segments.size()),
        slope_(space_.rows(), space_.cols()) {
    const std::size_t entries = space_.size();
    correlation.fill_with_slope(batch.segments, {space_.data(), entries}, {slope_.data(), entries});
  }

  MatrixXd between(Samples rows, Samples columns) const {
    MatrixXd k = (-lags(rows, columns)).exp();
    for (Index j = 0; j < k.cols(); ++j) {
      for (Index i = 0; i < k.rows(); ++i) {
        const std::size_t a = rows[i].place;
        const std::size_t b = columns[j].place;
        k(i, j) *= signal_ * space_(a, b) + (a == b ? local_ : 0);
      }
    }
    return k;
  }

  double noise(const Sample& sample) const {
    return (noise_ / sample.scale + flicker_) / sample.scale;
  }

  /// Adds half the sum of `weights` times the derivatives of `between(rows, columns)`.
  void weigh(Samples rows, Samples columns, const MatrixXd& weights, Parameters& gradient) const {
    const Eigen::ArrayXXd lag = lags(rows, columns);
    const Eigen::ArrayXXd faded = weights.array() * (-lag).exp();
    Parameters sum;
    for (Index j = 0; j < faded.cols(); ++j) {
      for (Index i = 0; i < faded.rows(); ++i) {
        const std::size_t a = rows[i].place;
        const std::size_t b = columns[j].place;
        const double shared = faded(i, j) * signal_ * space_(a, b);
        const double own = a == b ? faded(i, j) * local_ : 0;
        sum.signal_sd_kmh += shared;
        sum.local_sd_kmh += own;
        sum.length_scale_m += faded(i, j) * slope_(a, b);
        sum.memory_s += (shared + own) * lag(i, j);
      }
    }
    gradient.signal_sd_kmh += sum.signal_sd_kmh;
    gradient.local_sd_kmh += sum.local_sd_kmh;
    gradient.length_scale_m += sum.length_scale_m * signal_ / 2;
    gradient.memory_s += sum.memory_s / 2;
  }

  void weigh_noise(const Sample& sample, double weight, Parameters& gradient) const {
    gradient.noise_sd_kmh += weight * noise_ / (sample.scale * sample.scale);
    gradient.flicker_sd_kmh += weight * flicker_ / sample.scale;
  }

 private:
  /// In memories, and capped to keep denormal numbers out.
  Eigen::ArrayXXd lags(Samples rows, Samples columns) const {
    Eigen::ArrayXd times(rows.size());
    for (Index i = 0; i < times.size(); ++i) times[i] = rows[i].time_s;
    Eigen::ArrayXXd lag(rows.size(), columns.size());
    for (Index j = 0; j < lag.cols(); ++j) {
      lag.col(j) = ((times - columns[j].time_s).abs() * fading_).min(40.0);
    }
    return lag;
  }

  double signal_;
  double local_;
  double flicker_;
  double noise_;
  double fading_;
  MatrixXd space_;
  MatrixXd slope_;
};

double half_log_determinant(const Cholesky& factor) {
  if (factor.info() != Eigen::Success) return HUGE_VAL;
  return factor.matrixLLT().diagonal().array().log().sum();
}

MatrixXd identity(Index size) { return MatrixXd::Identity(size, size); }

/// One diagonal block of Lambda.
struct Block {
  Index first = 0;
  Index size = 0;
  MatrixXd inverse;
};

Surprise batch_surprise(const Batch& batch, const Covariance& covariance) {
  const Samples samples = batch.samples;
  const Index count = samples.size();
  const Index rank = batch.support.size();
  const Cholesky support(covariance.between(batch.support, batch.support) +
                         kJitter * identity(rank));
  if (support.info() != Eigen::Success) return {HUGE_VAL};
  const MatrixXd v = support.matrixL().solve(covariance.between(batch.support, samples));
  const VectorXd r = VectorXd::NullaryExpr(count, [&](Index i) { return samples[i].residual; });

  Surprise result{count * std::log(2 * std::numbers::pi) / 2};
  std::vector<Block> blocks;
  MatrixXd e(rank, count);
  VectorXd a(count);
  const Index block_size = batch.block_size > 0 ? batch.block_size : count;
  for (Index first = 0; first < count; first += block_size) {
    const Index size = std::min(block_size, count - first);
    const Samples own = samples.subspan(first, size);
    MatrixXd lambda = covariance.between(own, own);
    lambda.noalias() -= v.middleCols(first, size).transpose() * v.middleCols(first, size);
    for (Index i = 0; i < size; ++i) lambda(i, i) += covariance.noise(own[i]);
    const Cholesky factor(lambda);
    result.value += half_log_determinant(factor);
    blocks.push_back({first, size, factor.solve(identity(size))});
    e.middleCols(first, size).noalias() = v.middleCols(first, size) * blocks.back().inverse;
    a.segment(first, size).noalias() = blocks.back().inverse * r.segment(first, size);
  }
  // By Woodbury's identity, Sigma^-1 = Lambda^-1 - E^T E.
  const Cholesky inner(identity(rank) + e * v.transpose());
  inner.matrixL().solveInPlace(e);
  a -= e.transpose() * (e * r);
  result.value += half_log_determinant(inner) + r.dot(a) / 2;

  MatrixXd m = inner.matrixU().solve(e) - (v * a) * a.transpose();
  for (Block& block : blocks) {
    const Samples own = samples.subspan(block.first, block.size);
    const auto range = Eigen::seqN(block.first, block.size);
    MatrixXd& w = block.inverse;
    w.noalias() -= e(Eigen::all, range).transpose() * e(Eigen::all, range);
    w.noalias() -= a(range) * a(range).transpose();
    m(Eigen::all, range).noalias() -= v(Eigen::all, range) * w;
    covariance.weigh(own, own, w, result.gradient);
    for (Index i = 0; i < block.size; ++i) covariance.weigh_noise(own[i], w(i, i), result.gradient);
  }
  support.matrixU().solveInPlace(m);
  covariance.weigh(batch.support, samples, 2 * m, result.gradient);
  covariance.weigh(batch.support, batch.support, -support.matrixU().solve(v * m.transpose()),
                   result.gradient);
  return result;
}

}  // namespace

Surprise surprise(std::span<const Batch> batches, const CorrelationFamily& correlation,
                  const Parameters& parameters) {
  const auto common = correlation(parameters.length_scale_m);
  std::vector<Surprise> parts(batches.size());
  parallel_for(batches.size(), [&](std::size_t b) {
    const Batch& batch = batches[b];
    const auto own =
        batch.own_correlation ? batch.own_correlation(parameters.length_scale_m) : common;
    parts[b] = batch_surprise(batch, Covariance(batch, *own, parameters));
  });
  Surprise total;
  for (const Surprise& part : parts) {
    total.value += part.value;
    for (std::size_t i = 0; i < Parameters::kCount; ++i) total.gradient[i] += part.gradient[i];
  }
  return total;
}

}  // namespace roadsense
