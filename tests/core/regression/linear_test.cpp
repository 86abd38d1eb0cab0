#include "core/regression/linear.hpp"

#include <doctest/doctest.h>

#include <roadsense/random.hpp>

#include "core/regression/problem.hpp"

using namespace roadsense;
using namespace roadsense::fusion;
using Eigen::MatrixXd;

TEST_CASE("dense algebra is right on each side of a tile's and a strip's edge") {
  Random random(1, "algebra");
  for (const int size : {1, 2, 7, 8, 9, 12, 13, 23, 24, 25, 47, 50, 101}) {
    CAPTURE(size);
    MatrixXd rows(size, size + 3);
    for (double& value : rows.reshaped()) value = random.normal();
    const MatrixXd product = rows.lazyProduct(rows.transpose());
    CHECK((gram(rows.transpose()) - product).norm() < 1e-10);

    // NaN above the diagonal spoils whatever reads it.
    MatrixXd lower = MatrixXd::Constant(size, size, NAN);
    lower.triangularView<Eigen::Lower>() = 2 * product;
    rank_update(lower, rows, -1);
    const MatrixXd factor = cholesky(lower);
    CHECK((factor.lazyProduct(factor.transpose()) - product).norm() < 1e-10);

    MatrixXd white = rows.transpose();
    whiten_rows(factor, white);
    CHECK((gram(white) - MatrixXd::Identity(size, size)).norm() < 1e-10);

    lower(size - 1, size - 1) = -1e6;
    CHECK_THROWS_WITH(cholesky(lower), doctest::Contains("not positive definite"));
  }
}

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
