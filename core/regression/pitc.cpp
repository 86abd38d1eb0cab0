#include "core/regression/pitc.hpp"

#include <utility>

namespace roadsense::fusion {

Vector Posterior::explained() const {
  Vector sum = Vector::Zero(mean.size());
  for (const auto& column : features.colwise()) sum += column.cwiseAbs2();
  for (const auto& column : own.colwise()) sum += column.cwiseAbs2();
  for (const auto& column : uncertain.colwise()) sum -= column.cwiseAbs2();
  return sum;
}

Matrix Posterior::explained_with(const Posterior& columns) const {
  return outer_product(features, columns.features) + outer_product(own, columns.own) -
         outer_product(uncertain, columns.uncertain);
}

SupportPosterior::SupportPosterior(Matrix precision, const Vector& information)
    : mean_(information) {
  precision.diagonal().array() += 1;
  lower_ = cholesky(std::move(precision));
  solve_lower(lower_, mean_);
  solve_lower_transposed(lower_, mean_);
}

Posterior SupportPosterior::predict(Matrix features) const {
  Posterior posterior{features * mean_, {}, Matrix(features.rows(), 0), features};
  posterior.features = std::move(features);
  whiten_rows(lower_, posterior.uncertain);
  return posterior;
}

void BlockFit::fit(Matrix& covariance, const Matrix& features, const Vector& residuals) {
  rank_update(covariance, features, -1);
  fit_.fit(covariance, features.transpose(), residuals);
}

Posterior BlockFit::predict(const SupportPosterior& support, Matrix features, Matrix cross) const {
  whiten_rows(fit_.lower(), cross);
  cross -= product(features, fit_.cross());
  Posterior posterior = support.predict(features - outer_product(cross, fit_.cross()));
  posterior.mean.noalias() += cross * fit_.innovations();
  posterior.features = std::move(features);
  posterior.own = std::move(cross);
  return posterior;
}

}  // namespace roadsense::fusion
