#include <doctest/doctest.h>

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <cmath>
#include <roadsense/random.hpp>

#include "core/model/kernels/embedding.hpp"
#include "core/model/learning/learning.hpp"
#include "tests/support/priors.hpp"

using namespace roadsense;
using Eigen::MatrixXd;

namespace {

std::vector<CorrelationFamily> every_family(const Network& town) {
  // The history leaves some segments out.
  const SpeedGrid speeds = test::commuter_speeds(1 + town.size() * 3 / 4, 1);
  const CrossValidationResiduals past = study_history(speeds).value().held_out;
  return {squared_exponential(std::make_shared<Embedding>(embed_midpoints(town))), relational(town),
          graph_matern(town),
          history_correlation(std::make_shared<Embedding>(embed_road_distances(town)),
                              speeds.segments, find_co_movement(past))};
}

MatrixXd matrix_of(const Kernel& kernel) {
  return MatrixXd::Map(test::whole(kernel).data(), kernel.size(), kernel.size());
}

MatrixXd features_of(const Support& support, std::size_t segments) {
  return MatrixXd::Map(support.features.data(), support.segments.size(), segments);
}

Batch random_batch(std::size_t segments, Random& random) {
  Batch batch{test::all_segments(segments)};
  for (int i = 0; i < 40; ++i) {
    batch.samples.push_back({random.below(segments), 3600 * random.uniform(), 8 * random.normal(),
                             0.5 + random.uniform()});
  }
  return batch;
}

}  // namespace

TEST_CASE("every kernel is a covariance on any town, down to one segment") {
  for (const std::size_t size : {1, 2, 19, 40}) {
    for (const CorrelationFamily& family : every_family(test::patchy_town(size, size))) {
      for (const double length_m : {1.0, 500.0, 1e9}) {
        const MatrixXd k = matrix_of(*make_kernel(family(length_m), 3, 0));
        CHECK((k - k.transpose()).cwiseAbs().maxCoeff() < 1e-9);
        CHECK((k.diagonal().array() == 9).all());
        CHECK((k + 1e-6 * MatrixXd::Identity(size, size)).llt().info() == Eigen::Success);
      }
    }
  }
}

TEST_CASE("a large network's kernels give the same entries in any block") {
  const std::vector<SegmentIndex> rows{7, 1099, 7, 8, 40};
  const std::vector<SegmentIndex> columns = test::all_segments(37);
  for (const CorrelationFamily& family : every_family(test::patchy_town(1100))) {
    const auto kernel = make_kernel(family(600), 3, 4);
    MatrixXd block(5, 37);
    MatrixXd turned(37, 5);
    kernel->fill(rows, columns, {block.data(), 185});
    kernel->fill(columns, rows, {turned.data(), 185});
    CHECK((block - turned.transpose()).cwiseAbs().maxCoeff() < 1e-12);
    CHECK(block(0, 7) == 25);
    CHECK(block(2, 7) == 25);
    CHECK(block(3, 7) > 0.1);
    CHECK(block(3, 7) < 9);
  }
}

TEST_CASE("the euclidean kernel is the squared exponential of the midpoints' distance") {
  const Network town = test::patchy_town(20);
  const double apart = distance(town.midpoint(3), town.midpoint(17)) / 350;
  CHECK(matrix_of(*make_kernel(every_family(town)[0](350), 12, 4))(3, 17) ==
        doctest::Approx(144 * std::exp(-apart * apart / 2)).epsilon(1e-12));
}

TEST_CASE("graph-matern is the normalised inverse of the shifted Laplacian") {
  const Network town = test::patchy_town(30);
  const double spacing_m = typical_spacing_m(town);
  MatrixXd weights = MatrixXd::Zero(30, 30);
  for (const Link& link : town.links()) {
    weights(link.from, link.to) = weights(link.to, link.from) = spacing_m / link.length_m;
  }
  MatrixXd shifted = -weights;
  shifted.diagonal().array() += weights.rowwise().sum().array() + 2 / std::pow(700 / spacing_m, 2);
  const MatrixXd inverse = shifted.inverse();
  const Eigen::VectorXd gains = inverse.diagonal().array().rsqrt();
  const MatrixXd expected = gains.asDiagonal() * inverse * gains.asDiagonal();
  CHECK((matrix_of(*make_kernel(graph_matern(town)(700), 1, 0)) - expected).norm() < 1e-10);
}

TEST_CASE("support is picked by largest remaining variance, and its features explain the rest") {
  const Network town = test::patchy_town(30);
  const auto kernel = make_kernel(every_family(town)[1](500), 10, 2);
  std::vector<double> weights(30, 1);
  weights[11] = 2;
  const Support support = choose_support(*kernel, 8, {weights});
  REQUIRE(support.segments.size() == 8);
  CHECK(support.segments[0] == 11);
  const MatrixXd phi = features_of(support, 30);
  MatrixXd remaining = matrix_of(*kernel);
  for (int k = 0; k < 8; ++k) {
    const SegmentIndex pick = support.segments[k];
    CHECK(remaining(pick, pick) == doctest::Approx(remaining.diagonal().maxCoeff()));
    remaining -= phi.row(k).transpose() * phi.row(k);
    CHECK(remaining.row(pick).norm() < 1e-9);
  }
  CHECK(choose_support(*kernel, 1000).segments.size() == 30);
}

TEST_CASE("coincident and repeated support segments are left out") {
  const Network twins({{"a", "", {{0, 0}}}, {"b", "", {{0, 0}}}, {"c", "", {{90, 0}}}}, {});
  const auto kernel = make_kernel(every_family(twins)[0](100), 10, 0);
  const std::vector<SegmentIndex> given{0, 1, 2, 2};
  for (const Support& support : {given_support(*kernel, given), choose_support(*kernel, 3)}) {
    CHECK(support.segments.size() == 2);
    const MatrixXd phi = features_of(support, 3);
    CHECK((phi.transpose() * phi - matrix_of(*kernel)).norm() < 1e-9);
  }
}

TEST_CASE("support from a sample of a large network explains nearly as much as the exact choice") {
  const Network town = test::patchy_town(10'000);
  const auto kernel = make_kernel(
      squared_exponential(std::make_shared<Embedding>(embed_midpoints(town)))(1500), 10, 2);
  const auto explained = [&](bool exact) {
    return features_of(choose_support(*kernel, 48, {.exact = exact}), town.size()).squaredNorm();
  };
  CHECK(explained(false) > 0.95 * explained(true));
}

TEST_CASE("gradients equal finite differences, for every kernel and both likelihoods") {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    Random random(seed, "gradients");
    const Network town = test::patchy_town(8 + random.below(12), seed);
    Parameters at{6, 3, 2, 1.5, 600, 1500};
    for (std::size_t i = 0; i < Parameters::kCount; ++i) at[i] *= 0.5 + random.uniform();
    const Batch exact = random_batch(town.size(), random);
    Batch pitc = exact;
    pitc.block_size = 12;
    pitc.support.assign(exact.samples.begin(), exact.samples.begin() + 5);
    for (const CorrelationFamily& family : every_family(town)) {
      for (const Batch& batch : {exact, pitc}) {
        const Parameters gradient = neg_log_marginal_likelihood({&batch, 1}, family, at).gradient;
        for (std::size_t i = 0; i < Parameters::kCount; ++i) {
          const auto value = [&](double step) {
            Parameters moved = at;
            moved[i] *= std::exp(step);
            return neg_log_marginal_likelihood({&batch, 1}, family, moved).value;
          };
          CHECK(gradient[i] == doctest::Approx((value(1e-5) - value(-1e-5)) / 2e-5).epsilon(1e-6));
        }
      }
    }
  }
}

TEST_CASE("the likelihood is the Gaussian density, and PITC on full support is exact") {
  const Network town = test::patchy_town(12);
  Random random(1, "density");
  Batch batch = random_batch(12, random);
  const CorrelationFamily family = every_family(town)[1];
  const Parameters at{6, 3, 2, 1.5, 600, 1500};
  const MatrixXd space = matrix_of(*make_kernel(family(600), 6, 3));
  MatrixXd k(40, 40);
  Eigen::VectorXd r(40);
  for (int i = 0; i < 40; ++i) {
    const Sample& a = batch.samples[i];
    for (int j = 0; j < 40; ++j) {
      const Sample& b = batch.samples[j];
      k(i, j) = space(a.place, b.place) * std::exp(-std::abs(a.time_s - b.time_s) / 1500);
    }
    k(i, i) += (1.5 * 1.5 + 2 * 2 * a.scale) / (a.scale * a.scale);
    r[i] = a.residual;
  }
  const double expected = (r.dot(k.inverse() * r) + std::log((2 * M_PI * k).determinant())) / 2;
  CHECK(neg_log_marginal_likelihood({&batch, 1}, family, at).value ==
        doctest::Approx(expected).epsilon(1e-10));
  batch.block_size = 7;
  batch.support = batch.samples;
  CHECK(neg_log_marginal_likelihood({&batch, 1}, family, at).value ==
        doctest::Approx(expected).epsilon(1e-6));
}

TEST_CASE("far apart, relational roads share a little, and more if their limits are the same") {
  const MatrixXd k = matrix_of(*make_kernel(relational(test::patchy_town(9))(1), 1, 0));
  CHECK(k(0, 1) == doctest::Approx(0.12));
  CHECK(k(0, 3) == doctest::Approx(0.28));
}
