#pragma once

#include <Eigen/Core>
#include <span>

// Dense linear algebra. A call uses its own thread alone, and takes no lock.
namespace roadsense {

using Eigen::Index;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using MatrixView = Eigen::Ref<const Matrix>;

/// a b, a^T b and a b^T. Eigen would compile a product afresh for each kind of operand.
Matrix product(const MatrixView& a, const MatrixView& b);
Matrix inner_product(const MatrixView& a, const MatrixView& b);
Matrix outer_product(const MatrixView& a, const MatrixView& b);
/// factor^T factor.
Matrix gram(const MatrixView& factor);
/// Adds weight rows rows^T to the lower triangle of `sum`.
void rank_update(Eigen::Ref<Matrix> sum, const MatrixView& rows, double weight);
/// The product of a matrix's lower triangle and another matrix.
Matrix lower_times(const MatrixView& lower, const MatrixView& right);
/// x^T lower x for each column x. `lower` must hold zeros above its diagonal.
Vector quadratic_forms(const Matrix& lower, const Matrix& columns);

/// Replaces each x, which must not be negative, by e^-min(x, most). Arithmetic on numbers near
/// underflow is very slow, so `most` should be far below 700.
void decay(std::span<double> powers, double most);

/// Replaces a symmetric matrix, given by its lower triangle, by its Cholesky factor, and whitens
/// `rows` by that. If the matrix is not positive definite, it returns false and changes nothing.
bool try_cholesky(Matrix& matrix, Matrix* rows = nullptr);
/// The same for a matrix that is positive definite but for rounding.
void factorise(Matrix& matrix, Matrix* rows = nullptr);
Matrix cholesky(Matrix matrix);

/// Replaces `right` by lower^-1 right.
void solve_lower(const MatrixView& lower, Eigen::Ref<Matrix> right);
/// Replaces `right` by lower^-T right.
void solve_lower_transposed(const MatrixView& lower, Eigen::Ref<Matrix> right);
/// Replaces each row x^T by (lower^-1 x)^T. For many rows it is faster than solve_lower.
void whiten_rows(const MatrixView& lower, Eigen::Ref<Matrix> rows);
Matrix invert_lower(const MatrixView& lower);
/// Of the matrix that has this Cholesky factor.
Matrix inverse_from_factor(const MatrixView& lower);

}  // namespace roadsense
