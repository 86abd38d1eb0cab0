#include "core/algebra/dense.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

#include "core/algebra/exponential.hpp"

namespace roadsense {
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

/// rows rows^T.
Matrix square_of(const MatrixView& rows) {
  Matrix square = Matrix::Zero(rows.rows(), rows.rows());
  rank_update(square, rows, 1);
  square.triangularView<Eigen::StrictlyUpper>() = square.transpose();
  return square;
}

Matrix transposed_inverse(const MatrixView& lower) {
  const Index size = lower.rows();
  Matrix upper = Matrix::Identity(size, size);
  // By bands, so that the zeros below the diagonal cost little.
  constexpr Index kBand = 96;
  for (Index first = 0; first < size; first += kBand) {
    const Index rest = size - first;
    whiten_rows(lower.bottomRightCorner(rest, rest),
                upper.block(first, first, std::min(kBand, rest), rest));
  }
  return upper;
}

}  // namespace

Matrix product(const MatrixView& a, const MatrixView& b) { return a * b; }
Matrix inner_product(const MatrixView& a, const MatrixView& b) { return a.transpose() * b; }
Matrix outer_product(const MatrixView& a, const MatrixView& b) { return a * b.transpose(); }

Matrix gram(const MatrixView& factor) { return square_of(Matrix(factor.transpose())); }

Matrix lower_times(const MatrixView& lower, const MatrixView& right) {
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

void decay(std::span<double> powers, double most) {
  with_widest_vectors([&]<int Width>(VectorWidth<Width>) {
    const auto decay_run = [&](double* first, std::size_t count) {
      typename Lanes<double, Width>::Type x = {};
      std::memcpy(&x, first, count * sizeof(double));
      x = -(x > most ? most : x);
      exponentiate<double, Width>(x);
      std::memcpy(first, &x, count * sizeof(double));
    };
    std::size_t done = 0;
    for (; done + Width <= powers.size(); done += Width) decay_run(&powers[done], Width);
    if (done < powers.size()) decay_run(&powers[done], powers.size() - done);
  });
}

void factorise(Matrix& matrix, Matrix* rows) {
  double jitter = 1e-14;
  for (int attempt = 0; !try_cholesky(matrix, rows); ++attempt, jitter *= 10) {
    if (attempt == 12) throw std::runtime_error("a covariance matrix is not positive definite");
    matrix.diagonal().array() += jitter * std::max(1.0, matrix.diagonal().maxCoeff());
  }
}

Matrix cholesky(Matrix matrix) {
  factorise(matrix);
  return matrix;
}

void solve_lower(const MatrixView& lower, Eigen::Ref<Matrix> right) {
  if (right.size() == 0) return;
  if (right.cols() == 1) return lower.triangularView<Eigen::Lower>().solveInPlace(right.col(0));
  lower.triangularView<Eigen::Lower>().solveInPlace(right);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): Eigen writes through a const reference
void solve_lower_transposed(const MatrixView& lower, Eigen::Ref<Matrix> right) {
  if (right.size() > 0) lower.transpose().triangularView<Eigen::Upper>().solveInPlace(right);
}

Matrix invert_lower(const MatrixView& lower) { return transposed_inverse(lower).transpose(); }

Matrix inverse_from_factor(const MatrixView& lower) { return square_of(transposed_inverse(lower)); }

}  // namespace roadsense
