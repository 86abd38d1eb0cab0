#include "core/regression/linear.hpp"

#include <Eigen/Cholesky>
#include <array>
#include <stdexcept>

namespace roadsense::fusion {
namespace {

using FourColumns = std::array<const double*, 4>;

/// What `Rows` rows from `first` on add to four quadratic forms. The products stay in registers,
/// which beats a general triangular product on matrices of a support set's size.
template <int Rows>
Eigen::Vector4d forms_of_rows(const Matrix& lower, Index first, const FourColumns& x) {
  using Strip = Eigen::Matrix<double, Rows, 1>;
  Strip a = Strip::Zero();
  Strip b = a;
  Strip c = a;
  Strip d = a;
  for (Index k = 0; k < first + Rows; ++k) {
    const Strip strip = lower.col(k).segment<Rows>(first);
    a += strip * x[0][k];
    b += strip * x[1][k];
    c += strip * x[2][k];
    d += strip * x[3][k];
  }
  return {a.dot(Strip::Map(x[0] + first)), b.dot(Strip::Map(x[1] + first)),
          c.dot(Strip::Map(x[2] + first)), d.dot(Strip::Map(x[3] + first))};
}

/// Eigen factorises the small blocks on the diagonal, and rank updates do the bulk of the work.
void factorise(Eigen::Ref<Matrix> matrix) {
  const Index half = matrix.rows() / 2 / kStripRows * kStripRows;
  if (half > 0) {
    const Index rest = matrix.rows() - half;
    factorise(matrix.topLeftCorner(half, half));
    whiten_rows(matrix.topLeftCorner(half, half), matrix.bottomLeftCorner(rest, half));
    rank_update(matrix.bottomRightCorner(rest, rest), matrix.bottomLeftCorner(rest, half), -1);
    return factorise(matrix.bottomRightCorner(rest, rest));
  }
  double jitter = 1e-14 * std::max(1.0, matrix.diagonal().maxCoeff());
  for (int attempt = 0; attempt < 16; ++attempt, jitter *= 10) {
    const Eigen::LLT<Matrix> factor(matrix);
    if (factor.info() == Eigen::Success) {
      matrix = factor.matrixLLT();
      return;
    }
    matrix.diagonal().array() += jitter;
  }
  throw std::runtime_error("a covariance matrix is not positive definite");
}

}  // namespace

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

Matrix cholesky(Matrix matrix) {
  matrix.triangularView<Eigen::StrictlyUpper>().setZero();
  if (matrix.size() > 0) factorise(matrix);
  return matrix;
}

void solve_lower(const Eigen::Ref<const Matrix>& lower, Eigen::Ref<Matrix> right) {
  if (right.size() == 0) return;
  if (right.cols() == 1) return lower.triangularView<Eigen::Lower>().solveInPlace(right.col(0));
  lower.triangularView<Eigen::Lower>().solveInPlace(right);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): Eigen writes through a const reference
void solve_lower_transposed(const Eigen::Ref<const Matrix>& lower, Eigen::Ref<Matrix> right) {
  if (right.size() > 0) lower.transpose().triangularView<Eigen::Upper>().solveInPlace(right);
}

Matrix invert_lower(const Eigen::Ref<const Matrix>& lower) {
  const Index size = lower.rows();
  Matrix inverse = Matrix::Identity(size, size);
  // By panels, so that the zeros above the diagonal cost nothing.
  constexpr Index kPanel = 32;
  for (Index first = 0; first < size; first += kPanel) {
    const Index rest = size - first;
    solve_lower(lower.bottomRightCorner(rest, rest),
                inverse.block(first, first, rest, std::min(kPanel, rest)));
  }
  return inverse;
}

Matrix lower_times(const Eigen::Ref<const Matrix>& lower, const Eigen::Ref<const Matrix>& right) {
  if (right.size() == 0) return right;
  return lower.triangularView<Eigen::Lower>() * right;
}

Vector quadratic_forms(const Matrix& lower, const Matrix& columns) {
  const Index size = lower.rows();
  const Index count = columns.cols();
  Vector forms = Vector::Zero(count + 3);
  for (Index j = 0; j < count && size > 0; j += 4) {
    FourColumns x{};
    for (Index i = 0; i < 4; ++i) x[i] = columns.col(std::min(j + i, count - 1)).data();
    Index first = 0;
    for (; first < size % 8; ++first) forms.segment<4>(j) += forms_of_rows<1>(lower, first, x);
    for (; first < size; first += 8) forms.segment<4>(j) += forms_of_rows<8>(lower, first, x);
  }
  return forms.head(count);
}

Matrix gram(const Eigen::Ref<const Matrix>& factor) {
  Matrix product = Matrix::Zero(factor.cols(), factor.cols());
  rank_update(product, Matrix(factor.transpose()), 1);
  product.triangularView<Eigen::StrictlyUpper>() = product.transpose();
  return product;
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
