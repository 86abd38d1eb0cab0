#include "core/regression/summary.hpp"

#include <Eigen/Eigenvalues>

#include "core/model/residual.hpp"
#include "core/regression/linear.hpp"

namespace roadsense {

using namespace fusion;

Summary Summary::empty(std::size_t support_size, double time_s) {
  return {time_s, std::vector<double>(support_size * (support_size + 1) / 2),
          std::vector<double>(support_size)};
}

Summary& Summary::operator+=(const Summary& other) {
  Vector::Map(precision.data(), std::ssize(precision)) += as_vector(other.precision);
  Vector::Map(information.data(), std::ssize(information)) += as_vector(other.information);
  return *this;
}

Summary aged(const Summary& summary, const Prior& prior, double time_s) {
  const double rho = persistence(prior, time_s - summary.time_s);
  if (rho == 1) return {time_s, summary.precision, summary.information};
  const Index size = std::ssize(summary.information);
  const Matrix precision = unpack(summary.precision, size);
  const Matrix inverse =
      inverse_from_factor(cholesky(Matrix::Identity(size, size) + (1 - rho * rho) * precision));
  return {time_s, pack(rho * rho * product(inverse, precision)),
          to_list(rho * product(inverse, as_vector(summary.information)))};
}

std::optional<Increment> increment_between(const Summary& base, const Summary& summary,
                                           const Prior& prior) {
  const Index size = std::ssize(summary.information);
  if (size == 0) return std::nullopt;
  const Matrix precision = unpack(summary.precision, size);
  const Eigen::SelfAdjointEigenSolver<Matrix> difference(
      precision - unpack(aged(base, prior, summary.time_s).precision, size));
  const double rounding = 1e-12 * (1 + precision.trace());

  Increment increment{base.time_s, {}, {}, summary.information};
  for (Index i = 0; i < size; ++i) {
    if (std::abs(difference.eigenvalues()[i]) <= rounding) continue;
    increment.weights.push_back(difference.eigenvalues()[i]);
    const double* direction = difference.eigenvectors().col(i).data();
    increment.directions.insert(increment.directions.end(), direction, direction + size);
  }
  if (increment.weights.size() + increment.directions.size() >= summary.precision.size()) {
    return std::nullopt;
  }
  return increment;
}

Summary apply(const Summary& base, const Increment& increment, const Prior& prior, double time_s) {
  const Index size = std::ssize(base.information);
  const Matrix directions =
      Matrix::Map(increment.directions.data(), size, std::ssize(increment.weights));
  const Matrix weighted = directions * as_vector(increment.weights).asDiagonal();
  return {
      time_s,
      pack(unpack(aged(base, prior, time_s).precision, size) + outer_product(weighted, directions)),
      increment.information};
}

}  // namespace roadsense
