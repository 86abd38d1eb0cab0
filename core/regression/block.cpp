#include "core/regression/block.hpp"

#include <roadsense/error.hpp>

#include "core/regression/belief.hpp"

namespace roadsense::fusion {
namespace {

// The factor of this many readings takes 2 GB.
constexpr Index kMostReadings = 16'000;
// Rank-one updates gather rounding errors, so A and its inverse are formed anew now and then.
constexpr int kRefreshEvery = 128;

}  // namespace

Block::Block(const Prior& prior, const BlockOptions& options, double time_s)
    : prior_(&prior),
      window_(prior, options.retention),
      time_s_(time_s),
      features_(options.summarised ? std::ssize(prior.support.segments) : 0),
      tracked_(options.tracked ? static_cast<Index>(prior.kernel->size()) : 0),
      low_rank_(options.retention.window < static_cast<std::size_t>(features_) &&
                prior.time_scale_s != kForever),
      fit_(features_ + tracked_),
      gram_(low_rank_ ? Matrix() : Matrix::Zero(features_, features_)),
      cross_(Matrix::Zero(features_, tracked_)),
      mean_(Vector::Zero(tracked_)),
      explained_(Vector::Zero(tracked_)) {}

void Block::advance_to(double time_s) {
  const double rho = persistence(*prior_, time_s - time_s_);
  time_s_ = time_s;
  if (rho == 1) return;
  fit_.scale(rho);
  gram_ *= rho * rho;
  cross_ *= rho * rho;
  mean_ *= rho;
  explained_ *= rho * rho;
  inverse_.resize(0, 0);
}

void Block::add(const Residual& reading) {
  window_.add(reading, [this](std::size_t place) {
    account_for(fit_.remove(static_cast<Index>(place)), -1);
  });
  append(readings().back());
}

void Block::append(const Residual& reading) {
  if (fit_.size() == kMostReadings) {
    throw InputError("one agent holds over " + std::to_string(kMostReadings) +
                     " readings; give the records more agents or thin them out");
  }
  const Segments segment(&reading.segment, 1);
  const auto earlier = readings().first(fit_.size());
  Vector shared = kernel_block(*prior_, segments_of(earlier), segment);
  shared.array() *= persistences(*prior_, earlier, reading.time_s).array();

  Vector column(fit_.targets() + 1);
  if (features_ > 0) column.head(features_) = features_of(*prior_, segment);
  column.segment(features_, tracked_) = kernel_block(*prior_, all_segments(tracked_), segment);
  column.head(fit_.targets()) *= persistence(*prior_, time_s_ - reading.time_s);
  column[fit_.targets()] = reading.value;
  fit_.append(std::move(shared), prior_->kernel->variance(reading.segment), reading.noise_variance,
              column);
  account_for(column, 1);
}

void Block::account_for(const Vector& column, double sign) {
  const Vector features = column.head(features_);
  const Vector signed_features = sign * features;
  const auto projected = column.segment(features_, tracked_);
  cross_.noalias() += signed_features * projected.transpose();
  mean_ += sign * column[fit_.targets()] * projected;
  explained_ += sign * projected.cwiseAbs2();
  if (low_rank_) return;

  gram_.noalias() += signed_features * features.transpose();
  ++updates_since_refresh_;
  if (inverse_.size() == 0) return;
  const Vector solved = inverse_ * features;
  const double denominator = 1 - signed_features.dot(solved);
  // Sherman and Morrison's update loses its digits on a nearly exact reading.
  if (denominator < 1e-3 || denominator > 1e3) return inverse_.resize(0, 0);
  const Vector scaled = sign / denominator * solved;
  inverse_.noalias() += scaled * solved.transpose();
}

Summary Block::summarise() {
  Matrix precision;
  if (low_rank_) {
    // (I - G^T G)^-1 - I = G^T (I - G G^T)^-1 G.
    Matrix factor = whitened_features().transpose();
    solve_lower(cholesky(Matrix::Identity(fit_.size(), fit_.size()) - gram(whitened_features())),
                factor);
    precision = gram(factor);
  } else {
    if (updates_since_refresh_ >= kRefreshEvery) {
      gram_ = gram(whitened_features().transpose());
      inverse_.resize(0, 0);
      updates_since_refresh_ = 0;
    }
    const auto identity = Matrix::Identity(features_, features_);
    if (inverse_.size() == 0) inverse_ = inverse_from_factor(cholesky(identity - gram_));
    precision = inverse_ - identity;
  }
  const Vector mean = support_mean();
  return {time_s_, pack(precision), to_list(precision * mean + mean)};
}

Vector Block::support_mean() const { return whitened_features() * fit_.innovations(); }

Matrix Block::whiten(Segments segments) const {
  if (tracked_ > 0)
    return fit_.cross().bottomRows(tracked_)(segments, Eigen::indexing::all).transpose();
  Matrix whitened = kernel_block(*prior_, segments_of(readings()), segments);
  whitened.array().colwise() *= persistences(*prior_, readings(), time_s_).array();
  solve_lower(fit_.lower(), whitened);
  return whitened;
}

Block::Projection Block::project(Segments segments) const {
  if (tracked_ > 0) {
    const auto features = Matrix::Map(prior_->support.features.data(), features_, tracked_);
    Matrix remainder(features_, segments.size());
    for (Index j = 0; j < remainder.cols(); ++j) {
      remainder.col(j) = features.col(segments[j]) - cross_.col(segments[j]);
    }
    return {mean_(segments), explained_(segments), std::move(remainder)};
  }
  Matrix remainder = features_ > 0 ? features_of(*prior_, segments) : Matrix(0, segments.size());
  const Matrix whitened = whiten(segments);
  remainder -= product(whitened_features(), whitened);
  return {whitened.transpose() * fit_.innovations(), whitened.colwise().squaredNorm(),
          std::move(remainder)};
}

}  // namespace roadsense::fusion
