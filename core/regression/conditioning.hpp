#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/regression/linear.hpp"

namespace roadsense::fusion {

/// Conditions some targets of a Gaussian process on observations y, all at once or one by one.
///
/// With L L^T the observations' covariance and X their covariance with the targets, it keeps L,
/// V = X L^-T and the innovations e = L^-1 y. The targets' mean is then V e, and their covariance
/// has fallen by V V^T. `Storage` is that of V, with e^T as a last row.
template <typename Storage = Matrix>
class Conditioning {
 public:
  explicit Conditioning(Index targets = 0) : whitened_(targets + 1, 0) {}

  /// Starts afresh. `covariance` is a lower triangle, with the noise. It is swapped for the last
  /// fit's memory, since page faults would otherwise take a third of the time of many fits.
  template <typename Cross>
  void fit(Matrix& covariance, const Cross& cross, const Vector& values) {
    size_ = values.size();
    lower_.swap(covariance);
    whitened_.resize(cross.rows() + 1, size_);
    whitened_.topRows(cross.rows()) = cross;
    whitened_.row(cross.rows()) = values.transpose();
    factorise(lower_, &whitened_);
  }

  void reserve(Index observations) {
    lower_.conservativeResize(observations, observations);
    whitened_.conservativeResize(Eigen::NoChange, observations);
  }

  /// Adds an observation that has the covariances `shared` with the others. `column` holds those
  /// with the targets and then its value, and becomes its column of `whitened`.
  void append(Vector shared, double variance, double noise_variance, Vector& column) {
    using Scalar = typename Storage::Scalar;
    if (size_ == lower_.rows()) reserve(size_ + std::max<Index>(8, size_ / 4));
    solve_lower(lower(), shared);
    const double pivot = std::sqrt(std::max(variance - shared.squaredNorm(), 0.0) + noise_variance);
    column.noalias() -= (whitened() * shared.cast<Scalar>()).template cast<double>();
    column /= pivot;
    lower_.row(size_).head(size_) = shared;
    lower_(size_, size_) = pivot;
    whitened_.col(size_++) = column.cast<Scalar>();
  }

  /// Returns the column that it would have had as the last observation.
  Vector remove(Index place) {
    Vector column = lower_.col(place).head(size_);
    Vector leaving = whitened_.col(place);
    for (Index j = 0; j < place; ++j) {
      double* entries = lower_.col(j).data();
      std::copy(entries + place + 1, entries + size_, entries + place);
    }
    // Each Givens rotation folds the removed column into the next, and moves that up and left.
    for (Index k = place + 1; k < size_; ++k) {
      const Index rest = size_ - k;
      const double radius = std::sqrt(lower_(k, k) * lower_(k, k) + column[k] * column[k]);
      const double cosine = lower_(k, k) / radius;
      const double sine = column[k] / radius;
      const auto next = lower_.col(k).segment(k, rest);
      lower_.col(k - 1).segment(k - 1, rest) = cosine * next + sine * column.tail(rest);
      column.tail(rest) = cosine * column.tail(rest) - sine * next;
      whitened_.col(k - 1) = cosine * whitened_.col(k) + sine * leaving;
      leaving = cosine * leaving - sine * whitened_.col(k);
    }
    --size_;
    return leaving;
  }

  /// Multiplies X, as when the targets move on in time.
  void scale(double factor) { whitened_.topLeftCorner(targets(), size_) *= factor; }

  Index size() const { return size_; }
  Index targets() const { return whitened_.rows() - 1; }
  auto lower() const { return lower_.topLeftCorner(size_, size_); }
  auto whitened() const { return whitened_.leftCols(size_); }
  auto cross() const { return whitened_.topLeftCorner(targets(), size_); }
  Vector innovations() const { return whitened().row(targets()); }
  Vector means() const { return cross() * innovations(); }

 private:
  Index size_ = 0;
  Matrix lower_;
  Storage whitened_;
};

}  // namespace roadsense::fusion
