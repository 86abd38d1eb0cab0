#pragma once

#include <Eigen/Core>
#include <span>

#include "core/model/residual.hpp"

// The dense algebra of regression and fusion. A call uses its own thread alone, and takes no lock.
namespace roadsense::fusion {

using Eigen::Index;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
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

/// The Cholesky factor of a matrix, given by its lower triangle, that is positive definite but for
/// rounding.
Matrix cholesky(Matrix matrix);
/// Replaces `right` by lower^-1 right.
void solve_lower(const Eigen::Ref<const Matrix>& lower, Eigen::Ref<Matrix> right);
/// Replaces `right` by lower^-T right.
void solve_lower_transposed(const Eigen::Ref<const Matrix>& lower, Eigen::Ref<Matrix> right);
Matrix invert_lower(const Eigen::Ref<const Matrix>& lower);
/// The product of a matrix's lower triangle and another matrix.
Matrix lower_times(const Eigen::Ref<const Matrix>& lower, const Eigen::Ref<const Matrix>& right);
/// x^T lower x for each column x. `lower` must hold zeros above its diagonal.
Vector quadratic_forms(const Matrix& lower, const Matrix& columns);

/// The next two work on this many rows at a time.
inline constexpr Index kStripRows = 24;
/// Replaces each row x^T by (lower^-1 x)^T. For many rows it is faster than solve_lower.
void whiten_rows(const Eigen::Ref<const Matrix>& lower, Eigen::Ref<Matrix> rows);
/// Adds weight rows rows^T to the lower triangle of `sum`.
void rank_update(Eigen::Ref<Matrix> sum, const Eigen::Ref<const Matrix>& rows, double weight);

/// factor^T factor.
Matrix gram(const Eigen::Ref<const Matrix>& factor);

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
