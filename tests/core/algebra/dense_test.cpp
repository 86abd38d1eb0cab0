#include "core/algebra/dense.hpp"

#include <doctest/doctest.h>

#include <roadsense/random.hpp>

using namespace roadsense;
using Eigen::MatrixXd;

TEST_CASE("dense algebra is right on each side of a tile's and a strip's edge") {
  Random random(1, "algebra");
  for (const int size : {1, 2, 7, 8, 9, 12, 13, 23, 24, 25, 47, 50, 101, 200}) {
    CAPTURE(size);
    MatrixXd rows(size, size + 3);
    for (double& value : rows.reshaped()) value = random.normal();
    const MatrixXd square = rows.lazyProduct(rows.transpose());
    CHECK((gram(rows.transpose()) - square).norm() < 1e-10);

    // NaN above the diagonal spoils whatever reads it.
    MatrixXd lower = MatrixXd::Constant(size, size, NAN);
    lower.triangularView<Eigen::Lower>() = 2 * square;
    rank_update(lower, rows, -1);
    const MatrixXd factor = cholesky(lower);
    CHECK((factor.lazyProduct(factor.transpose()) - square).norm() < 1e-10);

    MatrixXd white = rows.transpose();
    whiten_rows(factor, white);
    CHECK((gram(white) - MatrixXd::Identity(size, size)).norm() < 1e-10);
    CHECK((product(inverse_from_factor(factor), square) - MatrixXd::Identity(size, size)).norm() <
          1e-8);
    CHECK((product(invert_lower(factor), factor) - MatrixXd::Identity(size, size)).norm() < 1e-10);

    MatrixXd together = rows.transpose();
    MatrixXd again = lower;
    REQUIRE(try_cholesky(again, &together));
    CHECK(again == factor);
    CHECK(together == white);

    lower(size - 1, size - 1) = -1e6;
    CHECK_FALSE(try_cholesky(lower, &together));
    CHECK(together == white);
    CHECK_THROWS_WITH(cholesky(lower), doctest::Contains("not positive definite"));
  }
}

TEST_CASE("a decay is the exponential to rounding, whatever its place in the list") {
  Vector powers = Vector::LinSpaced(1003, 0, 70);
  Vector found = powers;
  decay({found.data(), 1003}, 60);
  for (Index i = 0; i < powers.size(); ++i) {
    CHECK(std::abs(found[i] / std::exp(-std::min(powers[i], 60.0)) - 1) < 1e-15);
    decay({&powers[i], 1}, 60);
  }
  CHECK(powers == found);
  CHECK(found[0] == 1);
}
