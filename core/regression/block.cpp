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
      rows_(0, 1 + features_ + tracked_),
      gram_(low_rank_ ? Matrix() : Matrix::Zero(features_, features_)),
      cross_(Matrix::Zero(features_, tracked_)),
      mean_(Vector::Zero(tracked_)),
      explained_(Vector::Zero(tracked_)) {}

void Block::advance_to(double time_s) {
  const double rho = persistence(*prior_, time_s - time_s_);
  time_s_ = time_s;
  if (rho == 1) return;
  rows_.block(0, 1, size_, features_ + tracked_) *= rho;
  gram_ *= rho * rho;
  cross_ *= rho * rho;
  mean_ *= rho;
  explained_ *= rho * rho;
  inverse_.resize(0, 0);
}

void Block::add(const Residual& reading) {
  window_.add(reading, [this](std::size_t place) { remove(static_cast<Index>(place)); });
  append(readings().back());
}

void Block::reserve(Index rows) {
  if (rows <= lower_.rows()) return;
  if (rows > kMostReadings) {
    throw InputError("one agent holds over " + std::to_string(kMostReadings) +
                     " readings; give the records more agents or thin them out");
  }
  const Index capacity = rows + std::max<Index>(7, rows / 4);
  lower_.conservativeResize(capacity, capacity);
  rows_.conservativeResize(capacity, Eigen::NoChange);
}

void Block::append(const Residual& reading) {
  reserve(size_ + 1);
  const Segments segment(&reading.segment, 1);
  Vector shared = kernel_block(*prior_, segments_of(readings().first(size_)), segment);
  for (Index i = 0; i < size_; ++i) {
    shared[i] *= persistence(*prior_, reading.time_s - readings()[i].time_s);
  }
  solve_lower(lower(), shared);
  const double unexplained = prior_->kernel->variance(reading.segment) - shared.squaredNorm();
  const double pivot = std::sqrt(std::max(unexplained, 0.0) + reading.noise_variance);

  Vector row(rows_.cols());
  row[0] = reading.value;
  if (features_ > 0) row.segment(1, features_) = features_of(*prior_, segment);
  row.tail(tracked_) = kernel_block(*prior_, all_segments(tracked_), segment);
  row.tail(features_ + tracked_) *= persistence(*prior_, time_s_ - reading.time_s);
  row.noalias() -= rows_.topRows(size_).transpose() * shared;
  row /= pivot;

  lower_.row(size_).head(size_) = shared;
  lower_(size_, size_) = pivot;
  rows_.row(size_++) = row;
  account_for(row, 1);
}

void Block::remove(Index place) {
  Vector column = lower_.col(place).head(size_);
  Vector leaving = rows_.row(place);
  for (Index j = 0; j < place; ++j) {
    double* entries = lower_.col(j).data();
    std::copy(entries + place + 1, entries + size_, entries + place);
  }
  // Each rotation folds the removed column into the next one, and moves that one up and left.
  for (Index k = place + 1; k < size_; ++k) {
    const Index rest = size_ - k;
    const double radius = std::sqrt(lower_(k, k) * lower_(k, k) + column[k] * column[k]);
    const double cosine = lower_(k, k) / radius;
    const double sine = column[k] / radius;
    const auto next = lower_.col(k).segment(k, rest);
    lower_.col(k - 1).segment(k - 1, rest) = cosine * next + sine * column.tail(rest);
    column.tail(rest) = cosine * column.tail(rest) - sine * next;
    rows_.row(k - 1) = cosine * rows_.row(k) + sine * leaving.transpose();
    leaving = cosine * leaving - sine * rows_.row(k).transpose();
  }
  --size_;
  account_for(leaving, -1);
}

void Block::account_for(const Vector& row, double sign) {
  const Vector features = row.segment(1, features_);
  const Vector signed_features = sign * features;
  const auto projected = row.tail(tracked_);
  cross_.noalias() += signed_features * projected.transpose();
  mean_ += sign * row[0] * projected;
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
    Matrix factor = whitened_features();
    solve_lower(cholesky(Matrix::Identity(size_, size_) - gram(factor.transpose())), factor);
    precision = gram(factor);
  } else {
    if (updates_since_refresh_ >= kRefreshEvery) {
      gram_ = gram(whitened_features());
      inverse_.resize(0, 0);
      updates_since_refresh_ = 0;
    }
    const auto identity = Matrix::Identity(features_, features_);
    if (inverse_.size() == 0) inverse_ = gram(invert_lower(cholesky(identity - gram_)));
    precision = inverse_ - identity;
  }
  const Vector mean = support_mean();
  return {time_s_, pack(precision), to_list(precision * mean + mean)};
}

Vector Block::support_mean() const {
  const Vector values = rows_.col(0).head(size_);
  return whitened_features().transpose() * values;
}

Vector Block::persistences() const {
  Vector factors(size_);
  for (Index i = 0; i < size_; ++i) {
    factors[i] = persistence(*prior_, time_s_ - readings()[i].time_s);
  }
  return factors;
}

Matrix Block::whiten(Segments segments) const {
  if (tracked_ > 0) return rows_.topRightCorner(size_, tracked_)(Eigen::indexing::all, segments);
  Matrix whitened = kernel_block(*prior_, segments_of(readings()), segments);
  whitened.array().colwise() *= persistences().array();
  solve_lower(lower(), whitened);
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
  const Vector values = rows_.col(0).head(size_);
  remainder.noalias() -= whitened_features().transpose() * whitened;
  return {whitened.transpose() * values, whitened.colwise().squaredNorm(), std::move(remainder)};
}

Vector Block::mean_weights(const Vector& pull) const {
  Vector weights = rows_.col(0).head(size_) - whitened_features() * pull;
  solve_lower_transposed(lower(), weights);
  return weights.cwiseProduct(persistences());
}

}  // namespace roadsense::fusion
