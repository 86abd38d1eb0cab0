#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <roadsense/error.hpp>

#include "tests/core/fusion/trial.hpp"

using namespace roadsense;
using namespace roadsense::test;

namespace {

constexpr std::uint64_t kSeeds = 12;

/// Feeds two methods the same readings, and holds means, variances and covariances together.
void check_equal(Town& town, FusionOptions options, std::string_view reference, int steps = 40) {
  Trial tried(town, options);
  options.method = reference;
  Trial expected(town, options);
  const std::vector<SegmentIndex> some{3, 0, 17, 3, 9};
  double time_s = 0;
  for (int step = 0; step < steps; ++step, time_s += 120 * town.random.uniform()) {
    const Readings readings = town.draw(options.agents, time_s);
    tried.step(readings, time_s);
    expected.step(readings, time_s);
    REQUIRE_LT(gap(tried.maps(), expected.maps()), 1e-9);
  }
  const auto covariance = tried.beliefs().back()->covariance(some, some);
  const auto expected_covariance = expected.beliefs().back()->covariance(some, some);
  for (std::size_t i = 0; i < covariance.size(); ++i) {
    CHECK_LT(std::abs(covariance[i] - expected_covariance[i]), 1e-9);
  }
}

}  // namespace

TEST_CASE("d2fas equals pitc, and d2fas-plus equals pic") {
  for (std::uint64_t seed = 1; seed <= kSeeds; ++seed) {
    CAPTURE(seed);
    Town town(seed, {.support = 3 + seed, .time_scale_s = seed % 3 == 0 ? kForever : 900});
    // Windows on both sides of the support set's size take both forms of the summary.
    const std::size_t window = seed % 2 == 0 ? 5 : 25;
    check_equal(town, {"d2fas", 1 + seed % 5, window}, "pitc");
    check_equal(town, {"d2fas-plus", 1 + seed % 5, window}, "pic");
  }
}

TEST_CASE("a fleet too large to track every segment still equals pic") {
  Town town(1, {.segments = 400});
  const FusionOptions options{"d2fas-plus", 260, 4};
  REQUIRE_FALSE(is_small_case(town.network.size(), options.agents));
  check_equal(town, options, "pic", 4);
}

TEST_CASE("with frozen traffic and every segment in the support set, all methods are exact") {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Town town(seed, {.support = 30, .time_scale_s = kForever});
    for (const char* method : {"d2fas", "d2fas-plus", "regional", "pitc", "pic"}) {
      check_equal(town, {method, 4}, "full", 20);
    }
  }
}

TEST_CASE("one agent alone is exact on changing traffic") {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Town town(seed);
    check_equal(town, {"local", 1}, "full");
    check_equal(town, {"d2fas-plus", 1}, "full");
  }
}

TEST_CASE("sod is exact until there are more readings than support segments") {
  Town town(1, {.support = 20});
  check_equal(town, {"sod", 2}, "full", 5);

  Trial subset(town, {"sod", 4});
  Trial exact(town, {"full", 4});
  for (int step = 0; step < 30; ++step) {
    const Readings readings = town.draw(4, step);
    subset.step(readings, step);
    exact.step(readings, step);
  }
  CHECK_GT(gap(subset.maps(), exact.maps()), 1);
}

TEST_CASE("after 10,000 updates a window equals its refit") {
  for (const std::size_t window : {6, 30}) {
    Town town(window);
    Trial updated(town, {"d2fas-plus", 2, window});
    Trial refitted(town, {"pic", 2, window});
    for (int step = 0; step < 10'000; ++step) {
      const Readings readings = town.draw(2, 20.0 * step);
      updated.step(readings, 20.0 * step);
      refitted.step(readings, 20.0 * step);
    }
    CHECK_LT(gap(updated.maps(), refitted.maps()), 1e-9);
  }
}

TEST_CASE("hard numbers stay finite, and updated equals refitted") {
  TownOptions options;
  double noise_variance = 4;
  double spread = 1;
  SUBCASE("one segment sampled 10,000 times") {}
  SUBCASE("the same, frozen") { options.time_scale_s = kForever; }
  SUBCASE("noise at its floor") { noise_variance = 73e-6; }
  SUBCASE("constant speeds") { spread = 0; }
  SUBCASE("support segments that all but coincide") {
    options = {.support = 20, .local_sd = 0, .length_scale_m = 1e6};
  }
  Town town(1, options);
  Trial updated(town, {"d2fas-plus", 2, 20});
  Trial refitted(town, {"pic", 2, 20});
  const SegmentIndex s = town.prior.support.segments.front();
  for (int step = 0; step < 10'000; ++step) {
    const Reading reading{1.0 * step, s, spread * town.random.normal(), noise_variance};
    updated.step({{reading}, {reading}}, step);
    refitted.step({{reading}, {reading}}, step);
  }
  const std::vector<Map> maps = updated.maps();
  CHECK(std::all_of(maps[0].begin(), maps[0].end(), [](const Estimate& estimate) {
    return std::isfinite(estimate.mean) && estimate.variance >= 0;
  }));
  CHECK_LT(gap(maps, refitted.maps()), 1e-6);
}

TEST_CASE("full refuses a network that it cannot hold, and says what it would need") {
  struct Huge final : Kernel {
    std::size_t size() const override { return 100'000; }
    double variance(SegmentIndex /*s*/) const override { return 1; }
    void fill(std::span<const SegmentIndex> /*rows*/, std::span<const SegmentIndex> /*columns*/,
              std::span<double> /*out*/) const override {}
  };
  Town town(1);
  town.prior.kernel = std::make_shared<Huge>();
  CHECK_THROWS_WITH_AS(built_in_fusion("full").make({town.network, town.prior}),
                       doctest::Contains("80.0 GB"), InputError);
}
