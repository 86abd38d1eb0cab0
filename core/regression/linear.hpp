#pragma once

#include <span>

#include "core/algebra/dense.hpp"
#include "core/model/residual.hpp"

// The prior and the readings as matrices.
namespace roadsense::fusion {

using Segments = std::span<const SegmentIndex>;

Matrix kernel_block(const Prior& prior, Segments rows, Segments columns);
/// A column phi(s) for each segment.
Matrix features_of(const Prior& prior, Segments segments);

/// Of each reading: its value, and its correlation with f on its segment at `time_s`.
Vector values_of(std::span<const Residual> readings);
Vector persistences(const Prior& prior, std::span<const Residual> readings, double time_s);
/// The lower triangle of the readings' covariance, with their noise.
Matrix readings_covariance(const Prior& prior, std::span<const Residual> readings);
/// The prior's variance less `explained`, never below 0.
std::vector<Estimate> to_estimates(const Prior& prior, Segments segments, const Vector& mean,
                                   const Vector& explained);

/// A symmetric matrix's lower triangle, column after column.
std::vector<double> pack(const Matrix& symmetric);
Matrix unpack(std::span<const double> packed, Index size);

inline Eigen::Map<const Vector> as_vector(std::span<const double> values) {
  return {values.data(), static_cast<Index>(values.size())};
}

inline std::vector<double> to_list(const Matrix& matrix) {
  return {matrix.data(), matrix.data() + matrix.size()};
}

}  // namespace roadsense::fusion
