#include "core/regression/linear.hpp"

#include <algorithm>

namespace roadsense::fusion {

Matrix kernel_block(const Prior& prior, Segments rows, Segments columns) {
  Matrix block(rows.size(), columns.size());
  if (block.size() > 0) prior.kernel->fill(rows, columns, std::span(block.data(), block.size()));
  return block;
}

Matrix features_of(const Prior& prior, Segments segments) {
  const std::size_t size = prior.support.segments.size();
  Matrix features(size, segments.size());
  for (Index j = 0; j < features.cols(); ++j) {
    features.col(j) =
        as_vector(std::span(prior.support.features).subspan(segments[j] * size, size));
  }
  return features;
}

Vector values_of(std::span<const Residual> readings) {
  return Vector::NullaryExpr(std::ssize(readings), [&](Index i) { return readings[i].value; });
}

Vector persistences(const Prior& prior, std::span<const Residual> readings, double time_s) {
  return Vector::NullaryExpr(std::ssize(readings), [&](Index i) {
    return persistence(prior, time_s - readings[i].time_s);
  });
}

Matrix readings_covariance(const Prior& prior, std::span<const Residual> readings) {
  const std::vector<SegmentIndex> segments = segments_of(readings);
  Matrix covariance = kernel_block(prior, segments, segments);
  for (Index j = 0; j < covariance.cols(); ++j) {
    covariance.col(j).tail(covariance.rows() - j).array() *=
        persistences(prior, readings.subspan(j), readings[j].time_s).array();
    covariance(j, j) += readings[j].noise_variance;
  }
  return covariance;
}

std::vector<Estimate> to_estimates(const Prior& prior, Segments segments, const Vector& mean,
                                   const Vector& explained) {
  std::vector<Estimate> estimates(segments.size());
  for (Index i = 0; i < mean.size(); ++i) {
    estimates[i] = {mean[i], std::max(0.0, prior.kernel->variance(segments[i]) - explained[i])};
  }
  return estimates;
}

std::vector<double> pack(const Matrix& symmetric) {
  const Index size = symmetric.rows();
  std::vector<double> packed;
  packed.reserve(size * (size + 1) / 2);
  for (Index j = 0; j < size; ++j) {
    const double* column = symmetric.col(j).data();
    packed.insert(packed.end(), column + j, column + size);
  }
  return packed;
}

Matrix unpack(std::span<const double> packed, Index size) {
  Matrix symmetric(size, size);
  for (Index j = 0; j < size; ++j) {
    symmetric.col(j).tail(size - j) = as_vector(packed.first(size - j));
    packed = packed.subspan(size - j);
  }
  symmetric.triangularView<Eigen::StrictlyUpper>() = symmetric.transpose();
  return symmetric;
}

}  // namespace roadsense::fusion
