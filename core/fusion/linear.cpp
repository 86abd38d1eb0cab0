#include "core/fusion/linear.hpp"

#include <Eigen/Cholesky>
#include <stdexcept>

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

Matrix cholesky(Matrix matrix) {
  if (matrix.size() == 0) return matrix;
  double jitter = 1e-14 * std::max(1.0, matrix.diagonal().maxCoeff());
  for (int attempt = 0; attempt < 16; ++attempt, jitter *= 10) {
    const Eigen::LLT<Matrix> factor(matrix);
    if (factor.info() == Eigen::Success) return factor.matrixL();
    matrix.diagonal().array() += jitter;
  }
  throw std::runtime_error("a covariance matrix is not positive definite");
}

void solve_lower(const Eigen::Ref<const Matrix>& lower, Eigen::Ref<Matrix> right) {
  if (right.size() == 0) return;
  if (right.cols() == 1) return lower.triangularView<Eigen::Lower>().solveInPlace(right.col(0));
  lower.triangularView<Eigen::Lower>().solveInPlace(right);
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

Matrix gram(const Eigen::Ref<const Matrix>& factor) {
  Matrix product = Matrix::Zero(factor.cols(), factor.cols());
  if (factor.size() == 0) return product;
  product.selfadjointView<Eigen::Lower>().rankUpdate(factor.transpose());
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
