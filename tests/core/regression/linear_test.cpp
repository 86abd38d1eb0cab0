#include "core/regression/linear.hpp"

#include <doctest/doctest.h>

#include "core/regression/problem.hpp"

using namespace roadsense;
using namespace roadsense::fusion;
using Eigen::MatrixXd;

TEST_CASE("a covariance that is singular to rounding still has a factor") {
  const MatrixXd points = Eigen::VectorXd::LinSpaced(200, 0, 3);
  const MatrixXd covariance = correlation(points, points);
  const MatrixXd factor = cholesky(covariance);
  CHECK((gram(factor.transpose()) - covariance).cwiseAbs().maxCoeff() < 1e-8);
}

TEST_CASE("correlations are the exponential to rounding, and never underflow") {
  const MatrixXd points = Eigen::VectorXd::LinSpaced(5000, 0, 10.9);
  const MatrixXd found = correlation(points, MatrixXd::Zero(1, 1));
  double worst = 0;
  for (int i = 0; i < points.rows(); ++i) {
    worst = std::max(worst, std::abs(found(i) / std::exp(-points(i) * points(i) / 2) - 1));
  }
  CHECK(worst < 1e-14);
  CHECK(found(0) == 1);
  const double far = correlation(MatrixXd::Constant(1, 1, 1e200), MatrixXd::Zero(1, 1))(0);
  CHECK(std::log(far) == doctest::Approx(-60));
}
