#include "core/model/learning/learning.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <roadsense/random.hpp>

#include "core/model/learning/optimise.hpp"
#include "core/model/profiles.hpp"
#include "tests/support/priors.hpp"

using namespace roadsense;

namespace {

// The length scale spans several links, or the signal could not be told from the local part.
constexpr Parameters kTrue{10, 5, 3, 0, 900, 2400};
constexpr Parameters kFarOff{4, 12, 1, 1, 150, 9000};

void check_recovered(const Parameters& found, double tolerance) {
  for (std::size_t i = 0; i < Parameters::kCount; ++i) {
    CAPTURE(i);
    CHECK(found[i] == doctest::Approx(kTrue[i]).epsilon(tolerance));
  }
}

}  // namespace

TEST_CASE("the search keeps to its bounds, and passes on what the objective throws") {
  const Objective bowl = [](std::span<const double> x, std::span<double> gradient) {
    for (int i = 0; i < 3; ++i) gradient[i] = 2 * (x[i] - 3);
    return std::pow(x[0] - 3, 2) + std::pow(x[1] - 3, 2) + std::pow(x[2] - 3, 2);
  };
  const std::vector<Variable> variables{{0, -9, 9}, {0, -1, 1}, {5, 5, 5}};
  const std::vector<double> best = minimise(bowl, variables);
  CHECK(best[0] == doctest::Approx(3).epsilon(1e-3));
  CHECK(best[1] == doctest::Approx(1));
  CHECK(best[2] == 5);
  const Objective broken = [](auto, auto) -> double { throw std::domain_error("broken"); };
  CHECK_THROWS_AS(minimise(broken, variables), std::domain_error);
}

TEST_CASE("learning recovers known parameters from probe records") {
  const Network town = test::patchy_town(64);
  for (const CorrelationFamily& family : {relational(town), graph_matern(town)}) {
    const SpeedGrid truth = test::draw_speeds(*make_kernel(family(900), 10, 5), kTrue, 720);
    Random random(1, "probes");
    std::vector<Observation> probes;
    for (std::size_t row = 0; row < truth.times_s.size(); ++row) {
      for (SegmentIndex s = 0; s < town.size(); ++s) {
        if (random.uniform() < 0.1) probes.push_back({truth.times_s[row], 0, s, truth.at(row, s)});
      }
    }
    for (const bool exact : {true, false}) {
      CAPTURE(exact);
      const auto batches = probe_batches(probes, town, *constant_profile(50, 0), exact);
      CHECK(batches[0].support.empty() == exact);
      check_recovered(learn(batches, family, {.noise_sd_kmh = 0}, kFarOff), 0.25);
    }
  }
}

TEST_CASE("learning recovers known parameters from history, and keeps those that are given") {
  const Network town = test::patchy_town(64);
  const auto roads = std::make_shared<Embedding>(embed_road_distances(town));
  const CorrelationFamily family = squared_exponential(roads);
  const SpeedGrid truth = test::draw_speeds(*make_kernel(family(900), 10, 5), kTrue, 1440);
  const auto batches = history_batches(study_history(truth).value().held_out, *roads, false);
  check_recovered(learn(batches, family, {.noise_sd_kmh = 0}, kFarOff), 0.15);
  CHECK(learn(batches, family, {.noise_sd_kmh = 0, .time_scale_s = 777}, kTrue).time_scale_s ==
        777);
}
