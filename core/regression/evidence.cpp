#include "core/regression/evidence.hpp"

#include <roadsense/random.hpp>

#include "core/regression/problem.hpp"

namespace roadsense {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

constexpr Index kMostEvidenceRows = 1000;
/// As shares of the signal's variance.
constexpr double kJitter = 1e-8;
constexpr double kLeastNoise =
    Hyperparameters::kLeastNoiseShare * Hyperparameters::kLeastNoiseShare;

class PointCovariance final : public LearnedCovariance {
 public:
  PointCovariance(MatrixXd points, Index samples, std::span<const double> logs)
      : points_(std::move(points)),
        samples_(samples),
        signal_(std::exp(2 * logs[0])),
        noise_(std::exp(2 * logs[1])),
        gradient_(Eigen::VectorXd::Zero(logs.size())) {}

  MatrixXd between(RowRun rows, RowRun columns) const override {
    MatrixXd k = signal_part(rows, columns);
    if (is_noisy(rows, columns)) k.diagonal().array() += noise_;
    return k;
  }

  void weigh(RowRun rows, RowRun columns, const MatrixXd& weights) override {
    const Eigen::ArrayXXd weighed = weights.cwiseProduct(signal_part(rows, columns));
    gradient_[0] += weighed.sum();
    if (is_noisy(rows, columns)) gradient_[1] += noise_ * weights.trace();
    for (Index d = 0; d < points_.cols(); ++d) {
      const auto along = points_.col(d).array();
      for (Index j = 0; j < columns.count; ++j) {
        const auto apart = along.segment(rows.first, rows.count) - along[columns.first + j];
        gradient_[2 + d] += (weighed.col(j) * apart.square()).sum() / 2;
      }
    }
  }

  const Eigen::VectorXd& gradient() const { return gradient_; }

 private:
  bool is_noisy(RowRun rows, RowRun columns) const {
    return rows == columns && rows.first < samples_;
  }

  /// All that grows with the signal's variance.
  MatrixXd signal_part(RowRun rows, RowRun columns) const {
    MatrixXd k = correlation(points_.middleRows(rows.first, rows.count),
                             points_.middleRows(columns.first, columns.count));
    if (rows == columns) k.diagonal().array() += is_noisy(rows, columns) ? kLeastNoise : kJitter;
    k *= signal_;
    return k;
  }

  MatrixXd points_;
  Index samples_;
  double signal_;
  double noise_;
  Eigen::VectorXd gradient_;
};

}  // namespace

Evidence::Evidence(const TrainingData& data, const Points& support,
                   std::span<const RowRun> blocks) {
  Random random(0, "learning");
  std::vector<Index> rows;
  for (const RowRun block : blocks) {
    blocks_.push_back({std::ssize(rows), std::min(block.count, kMostEvidenceRows)});
    // At random and not every so many, which on a grid could miss a whole dimension.
    std::size_t wanted = blocks_.back().count;
    for (Index i = 0; i < block.count; ++i) {
      if (random.below(block.count - i) >= wanted) continue;
      rows.push_back(block.first + i);
      --wanted;
    }
  }
  residuals_ = residuals(data)(rows);
  points_ = subset(data.inputs, rows);
  points_.values.insert(points_.values.end(), support.values.begin(), support.values.end());
}

double Evidence::neg_log_marginal_likelihood(std::span<const double> logs,
                                             std::span<double> gradient) const {
  std::vector<double> length_scales;
  for (const double log : logs.subspan(2)) length_scales.push_back(std::exp(log));
  const Index rows = residuals_.size();
  PointCovariance covariance(scaled(points_, length_scales), rows, logs);
  const double value =
      pitc_neg_log_likelihood(covariance, residuals_, blocks_, points_.size() - rows);
  Eigen::Map<Eigen::VectorXd>(gradient.data(), gradient.size()) = covariance.gradient() / rows;
  return value / rows;
}

}  // namespace roadsense
