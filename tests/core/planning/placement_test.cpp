#include <doctest/doctest.h>

#include <Eigen/Dense>
#include <algorithm>
#include <cmath>
#include <roadsense/random.hpp>

#include "core/model/kernels/correlation.hpp"
#include "core/planning/placement/detector_maps.hpp"
#include "core/planning/placement/site_selection.hpp"
#include "tests/support/priors.hpp"

using namespace roadsense;
using doctest::Approx;
using Eigen::MatrixXd;

namespace {

std::shared_ptr<const Kernel> kernel_on(const Network& network) {
  return make_kernel(relational(network, false)(500), 8, 3);
}

MatrixXd dense(const Kernel& kernel) {
  const auto size = static_cast<Eigen::Index>(kernel.size());
  return Eigen::Map<const MatrixXd>(test::whole(kernel).data(), size, size);
}

SiteProblem problem_on(const Network& network, std::size_t count) {
  Random random(1, "test");
  SiteProblem problem{.existing = {0}, .count = count};
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    problem.weights.push_back(3 * random.uniform());
    problem.own_shares.push_back(0.3 + 0.6 * random.uniform());
    if (s % 4 != 0) problem.candidates.push_back(s);
  }
  return problem;
}

/// The weighted sum of variances, by the textbook's formula.
double remaining_with(const Kernel& kernel, const SiteProblem& problem,
                      const std::vector<SegmentIndex>& sites) {
  const auto count = static_cast<Eigen::Index>(sites.size());
  MatrixXd among(count, count);
  MatrixXd to_all(count, kernel.size());
  kernel.fill(sites, sites, {among.data(), sites.size() * sites.size()});
  kernel.fill(sites, test::all_segments(kernel.size()),
              {to_all.data(), sites.size() * kernel.size()});
  for (Eigen::Index i = 0; i < count; ++i) among(i, i) /= problem.own_shares[sites[i]];
  const MatrixXd explained = among.llt().matrixL().solve(to_all);
  double sum = 0;
  for (SegmentIndex s = 0; s < kernel.size(); ++s) {
    sum += problem.weights[s] * (kernel.variance(s) - explained.col(s).squaredNorm());
  }
  return sum;
}

}  // namespace

TEST_CASE("each site is the best addition of all, and leaves the variance that it says") {
  const Network network = test::patchy_town(40);
  const auto kernel = kernel_on(network);
  const SiteProblem problem = problem_on(network, 5);
  const SiteChoice choice = choose_sites(network, *kernel, problem);
  std::vector<SegmentIndex> sites = problem.existing;
  for (std::size_t rank = 0; rank < problem.count; ++rank) {
    double least = kForever;
    sites.push_back(0);
    for (const SegmentIndex candidate : problem.candidates) {
      sites.back() = candidate;
      least = std::min(least, remaining_with(*kernel, problem, sites));
    }
    sites.back() = choice.sites.at(rank);
    CHECK(sites.back() % 4 != 0);
    CHECK(remaining_with(*kernel, problem, sites) == Approx(least).epsilon(1e-6));
    CHECK(choice.remaining.at(rank + 1) == Approx(least).epsilon(1e-5));
  }
}

TEST_CASE("on a large network the shortcuts still gain more than evenly spread sites") {
  const Network network = test::patchy_town(6000);
  const auto kernel = kernel_on(network);
  const SiteProblem problem = problem_on(network, 6);
  const SiteChoice choice = choose_sites(network, *kernel, problem);
  std::vector<SegmentIndex> sites = choice.sites;
  sites.push_back(0);
  CHECK(choice.remaining.back() == Approx(remaining_with(*kernel, problem, sites)).epsilon(1e-6));
  const double spread_out =
      remaining_with(*kernel, problem, {0, 901, 1801, 2701, 3601, 4501, 5401});
  CHECK(choice.remaining[0] - choice.remaining.back() > 1.2 * (choice.remaining[0] - spread_out));
}

TEST_CASE("the detectors' maps are those of a Gaussian process on all their readings") {
  const Network network = test::patchy_town(20);
  const Prior prior{.kernel = kernel_on(network), .time_scale_s = 300};
  const MatrixXd kernel = dense(*prior.kernel);
  const std::vector<SegmentIndex> sites{3, 11, 7};
  const std::vector<std::size_t> counts{0, 2};
  DetectorMaps maps(prior, sites, counts, test::all_segments(network.size()));
  Random random(1, "test");
  std::vector<Residual> seen;
  for (int step = 0; step < 4; ++step) {
    std::vector<Residual> readings;
    readings.reserve(sites.size());
    for (const SegmentIndex s : sites) readings.push_back({60.0 * step, s, 8 * random.normal(), 9});
    if (step == 2) readings[0].value = NAN;
    maps.observe(60, readings);
    seen.insert(seen.end(), readings.begin() + (step == 2 ? 1 : 0), readings.begin() + 2);
  }

  const auto count = static_cast<Eigen::Index>(seen.size());
  const auto with = [&](Eigen::Index i, SegmentIndex s, double time_s) {
    return kernel(seen[i].segment, s) * persistence(prior, time_s - seen[i].time_s);
  };
  MatrixXd among = 9 * MatrixXd::Identity(count, count);
  Eigen::VectorXd values(count);
  for (Eigen::Index i = 0; i < count; ++i) {
    values[i] = seen[i].value;
    for (Eigen::Index j = 0; j < count; ++j)
      among(i, j) += with(i, seen[j].segment, seen[j].time_s);
  }
  const Eigen::VectorXd weights = among.llt().solve(values);
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    double mean = 0;
    for (Eigen::Index i = 0; i < count; ++i) mean += weights[i] * with(i, s, 180);
    CHECK(maps.means(1)[s] == Approx(mean).epsilon(1e-5));
    CHECK(maps.means(0)[s] == 0);
  }
}
