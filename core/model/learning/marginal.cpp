#include "core/model/learning/marginal.hpp"

#include <Eigen/Cholesky>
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

using Eigen::Index;
using Eigen::MatrixXd;
using Cholesky = Eigen::LLT<MatrixXd>;

double half_log_determinant(const Cholesky& factor) {
  if (factor.info() != Eigen::Success) return HUGE_VAL;
  return factor.matrixLLT().diagonal().array().log().sum();
}

/// By panels of the lower triangle, at a third of the cost of solving for every column whole.
MatrixXd inverse_of(const Cholesky& factor) {
  constexpr Index kPanel = 96;
  const Index size = factor.rows();
  MatrixXd inverse = MatrixXd::Identity(size, size);
  for (Index first = 0; first < size; first += kPanel) {
    const Index rest = size - first;
    const auto lower = factor.matrixLLT().bottomRightCorner(rest, rest);
    auto panel = inverse.block(first, first, rest, std::min(kPanel, rest));
    lower.triangularView<Eigen::Lower>().solveInPlace(panel);
    lower.transpose().triangularView<Eigen::Upper>().solveInPlace(panel);
  }
  return inverse.selfadjointView<Eigen::Lower>();
}

}  // namespace

MatrixXd positive_definite_inverse(const MatrixXd& matrix) { return inverse_of(Cholesky(matrix)); }

double pitc_neg_log_likelihood(LearnedCovariance& covariance, const Eigen::VectorXd& residuals,
                               std::span<const RowRun> blocks, Index support_points) {
  const RowRun samples{0, residuals.size()};
  const RowRun support{samples.count, support_points};
  const Cholesky support_factor(covariance.between(support, support));
  if (support_factor.info() != Eigen::Success) return HUGE_VAL;
  const MatrixXd v = support_factor.matrixL().solve(covariance.between(support, samples));

  double value = samples.count * std::log(2 * std::numbers::pi) / 2;
  std::vector<MatrixXd> inverses;
  MatrixXd e(support.count, samples.count);
  Eigen::VectorXd a(samples.count);
  for (const RowRun block : blocks) {
    const auto own = Eigen::seqN(block.first, block.count);
    const Cholesky factor(covariance.between(block, block) -
                          v(Eigen::indexing::all, own).transpose() * v(Eigen::indexing::all, own));
    value += half_log_determinant(factor);
    inverses.push_back(inverse_of(factor));
    e(Eigen::indexing::all, own).noalias() = v(Eigen::indexing::all, own) * inverses.back();
    a(own).noalias() = inverses.back() * residuals(own);
  }
  // By Woodbury's identity, Sigma^-1 = Lambda^-1 - E^T E.
  const Cholesky inner(MatrixXd::Identity(support.count, support.count) + e * v.transpose());
  inner.matrixL().solveInPlace(e);
  a -= e.transpose() * (e * residuals);
  value += half_log_determinant(inner) + residuals.dot(a) / 2;

  MatrixXd m = inner.matrixU().solve(e) - (v * a) * a.transpose();
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const auto own = Eigen::seqN(blocks[b].first, blocks[b].count);
    MatrixXd& w = inverses[b];
    w.noalias() -= e(Eigen::indexing::all, own).transpose() * e(Eigen::indexing::all, own);
    w.noalias() -= a(own) * a(own).transpose();
    m(Eigen::indexing::all, own).noalias() -= v(Eigen::indexing::all, own) * w;
    covariance.weigh(blocks[b], blocks[b], w);
  }
  support_factor.matrixU().solveInPlace(m);
  covariance.weigh(support, samples, 2 * m);
  covariance.weigh(support, support, -support_factor.matrixU().solve(v * m.transpose()));
  return value;
}

}  // namespace roadsense
