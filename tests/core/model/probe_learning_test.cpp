// What is learned from the records of probe vehicles: their errors, and the usual speeds.
#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <roadsense/random.hpp>
#include <vector>

#include "core/base/step_time.hpp"
#include "core/model/calibration.hpp"
#include "core/model/history/probe_history.hpp"
#include "core/model/kernels/correlation.hpp"
#include "tests/support/priors.hpp"

namespace roadsense::test {
namespace {

using Kind = Calibration::Kind;

constexpr std::size_t kSegments = 20;

double true_kmh(SegmentIndex s) { return 30.0 + s; }

Prior still_prior() {
  return {.kernel = make_kernel(relational(patchy_town(kSegments), true)(500), 8, 4),
          .profile = constant_profile(50, 0),
          .noise_sd_kmh = 3,
          .free_flow_kmh = std::vector<double>(kSegments, 50)};
}

void feed(Calibration& calibration, std::array<double, 2> bias_kmh,
          std::array<double, 2> noise_kmh) {
  Random random(1, "calibration");
  for (AgentId i = 0; i < 6000; ++i) {
    const auto s = static_cast<SegmentIndex>(random.below(kSegments));
    const std::uint32_t group = random.below(3) == 0 ? 1 : 0;
    calibration.add(
        {1.0 * i, i, s, true_kmh(s) + bias_kmh[group] + noise_kmh[group] * random.normal()},
        {group});
  }
  calibration.update();
}

}  // namespace

TEST_CASE("a group's bias and noise are learned from the vehicles around it") {
  const Prior prior = still_prior();
  Calibration calibration(prior, {Kind::traffic, Kind::bus}, true);
  feed(calibration, {0, -9}, {5, 11});
  CHECK(std::abs(calibration.bias_kmh(0)) < 1e-9);
  CHECK(std::abs(calibration.bias_kmh(1) + 9) < 0.6);
  CHECK(std::abs(calibration.noise_kmh({0}) - 5) < 0.6);
  CHECK(std::abs(calibration.noise_kmh({1}) - 11) < 0.6);
  CHECK(calibration.noise_kmh({0, true}) > calibration.noise_kmh({0}));
  CHECK(calibration.corrected({0, 0, 0, 20, 2}, {1}).noise_kmh == 2);
}

TEST_CASE("a sensor's records keep the stated noise unless they clearly show more") {
  const Prior prior = still_prior();
  Calibration honest(prior, {Kind::traffic, Kind::traffic}, false);
  feed(honest, {0, 0}, {3, 3});
  CHECK(std::isnan(honest.noise_kmh({0})));
  Calibration noisy(prior, {Kind::traffic, Kind::traffic}, false);
  feed(noisy, {0, 0}, {9, 9});
  CHECK(std::abs(noisy.noise_kmh({0}) - 9) < 0.6);
}

TEST_CASE("weeks of scattered records give each road's rush hour, and none at weekends") {
  Random random(1, "probe history");
  std::vector<Observation> records;
  for (AgentId i = 0; i < 21 * 24 * 40; ++i) {
    const double time_s = 90.0 * i;
    const auto s = static_cast<SegmentIndex>(random.below(kSegments - 1));
    const int day = static_cast<int>(time_s / kDayS) % 7;
    const double hour = std::fmod(time_s, kDayS) / 3600;
    const bool jams = s % 2 == 0 && day != 2 && day != 3 && std::abs(hour - 8) < 1;
    records.push_back({time_s, i, s, true_kmh(s) * (jams ? 0.5 : 1) + 6 * random.normal()});
  }
  const std::vector<double> free_flow(kSegments, 50);
  const auto studied = study_probes(records, {kThursday, true}, free_flow);
  REQUIRE(studied);
  const auto profile = history_profile(studied->history, free_flow, {kThursday, true}, {}, 0);
  const auto usual = [&](SegmentIndex s, double hours) {
    return profile->at(s, 3600 * hours).mean_kmh;
  };
  CHECK(std::abs(usual(10, 8) - 20) < 4);
  CHECK(std::abs(usual(11, 8) - 41) < 4);
  CHECK(std::abs(usual(10, 14) - 40) < 4);
  CHECK(std::abs(usual(10, 48 + 8) - 40) < 6);
  CHECK(studied->history.segments.size() == kSegments - 1);
  CHECK_FALSE(study_probes(std::span(records).first(500), {kThursday, true}, free_flow));
}

}  // namespace roadsense::test
