#include "core/model/learning/marginal.hpp"

#include <cmath>
#include <numbers>
#include <vector>

// Under PITC the residuals r have covariance Sigma = V^T V + Lambda, with V = chol(K_UU)^-1 K_UD
// and Lambda the diagonal blocks of K_DD + noise - V^T V. With W = Sigma^-1 - a a^T, a = Sigma^-1
// r, the negative log likelihood changes by tr(W dSigma) / 2. With M = K_UU^-1 K_UD (W less its
// diagonal blocks), that is half of
//
//     sum of tr(W_bb (dK_bb + dnoise)) + 2 tr(M dK_DU) - tr(M K_DU K_UU^-1 dK_UU).
namespace roadsense {
namespace {

double half_log_determinant(const Matrix& lower) { return lower.diagonal().array().log().sum(); }

}  // namespace

double pitc_neg_log_likelihood(LearnedCovariance& covariance, const Vector& residuals,
                               std::span<const RowRun> blocks, Index support_points) {
  const RowRun samples{0, residuals.size()};
  const RowRun support{samples.count, support_points};
  Matrix support_factor = covariance.between(support, support);
  if (!try_cholesky(support_factor)) return HUGE_VAL;
  Matrix v = covariance.between(support, samples);
  solve_lower(support_factor, v);

  double value = samples.count * std::log(2 * std::numbers::pi) / 2;
  std::vector<Matrix> inverses;
  Matrix e(support.count, samples.count);
  Vector a(samples.count);
  for (const RowRun block : blocks) {
    const auto [first, count] = block;
    Matrix factor = covariance.between(block, block);
    rank_update(factor, v.middleCols(first, count).transpose(), -1);
    if (!try_cholesky(factor)) return HUGE_VAL;
    value += half_log_determinant(factor);
    inverses.push_back(inverse_from_factor(factor));
    e.middleCols(first, count) = product(v.middleCols(first, count), inverses.back());
    a.segment(first, count) = product(inverses.back(), residuals.segment(first, count));
  }
  // By Woodbury's identity, Sigma^-1 = Lambda^-1 - E^T E.
  Matrix inner = Matrix::Identity(support.count, support.count) + outer_product(e, v);
  if (!try_cholesky(inner)) return HUGE_VAL;
  solve_lower(inner, e);
  a -= inner_product(e, product(e, residuals));
  value += half_log_determinant(inner) + residuals.dot(a) / 2;

  Matrix m = e;
  solve_lower_transposed(inner, m);
  m -= outer_product(product(v, a), a);
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const auto [first, count] = blocks[b];
    Matrix& w = inverses[b];
    if (support.count > 0) w -= gram(e.middleCols(first, count));
    w.noalias() -= a.segment(first, count) * a.segment(first, count).transpose();
    m.middleCols(first, count) -= product(v.middleCols(first, count), w);
    covariance.weigh(blocks[b], blocks[b], w);
  }
  if (support.count == 0) return value;
  solve_lower_transposed(support_factor, m);
  covariance.weigh(support, samples, 2 * m);
  Matrix of_support = -outer_product(v, m);
  solve_lower_transposed(support_factor, of_support);
  covariance.weigh(support, support, of_support);
  return value;
}

}  // namespace roadsense
