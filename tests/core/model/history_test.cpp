#include "core/model/history/history.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <roadsense/random.hpp>

#include "core/model/profiles.hpp"
#include "tests/support/priors.hpp"

using namespace roadsense;

namespace {

constexpr double kHour = 3600;

StudiedHistory study_all(const SpeedGrid& speeds) { return study_history(speeds).value(); }

/// On a town of 12 segments, with its time 0 at kThursday.
std::shared_ptr<const Profile> profile_from(const SpeedGrid& speeds) {
  const History history = study_all(speeds).history;
  return history_profile(history, known_free_flow_kmh(test::patchy_town(12), &history).value(),
                         {test::kThursday, speeds.dated}, {}, 2);
}

double seen_correlation(const CoMovement& co_movement, std::size_t a, std::size_t b) {
  double sum = 0;
  for (std::size_t k = 0; k < co_movement.rank; ++k) {
    sum += co_movement.factors[a * co_movement.rank + k] *
           co_movement.factors[b * co_movement.rank + k];
  }
  return sum;
}

}  // namespace

TEST_CASE("weeks that no longer resemble the present are left out of a long history") {
  SpeedGrid speeds = test::commuter_speeds(12, 42);
  const auto days_used = [&](HistoryUse use) {
    return study_history(speeds, {}, use).value().held_out.periods.size() - 1;
  };
  CHECK_GE(days_used(HistoryUse::best_span), 28);
  for (std::size_t i = 0; i < speeds.speeds_kmh.size() / 2; ++i) speeds.speeds_kmh[i] += 20;
  CHECK_EQ(days_used(HistoryUse::best_span), 14);
  CHECK_EQ(days_used(HistoryUse::whole), 42);
  CHECK(profile_from(speeds)->at(3, 2 * kHour).mean_kmh == doctest::Approx(60).epsilon(0.03));
}

TEST_CASE("a road with no record takes after the recorded ones beside it") {
  std::vector<Segment> segments;
  std::vector<Link> links;
  for (SegmentIndex s = 0; s < 9; ++s) {
    segments.push_back({std::to_string(s), "", {{100.0 * s, 0}, {100.0 * s + 100, 0}}});
    if (s > 0) links.push_back({s - 1, s, 100});
  }
  segments[3].road_class = RoadClass::service;
  History history{{0, 2}, {100, 100}, {}, std::vector<float>(2 * kSlots, 1), 10};
  for (std::size_t slot = 0; slot < kSlots; ++slot) {
    history.mean_kmh.insert(history.mean_kmh.end(), {40, 80});
  }
  extend_to_bordering(history, Network(segments, links));
  // A road of another class takes nothing, and passes nothing on.
  REQUIRE(history.segments == std::vector<SegmentIndex>{0, 2, 1});
  CHECK_EQ(history.mean_kmh[3 * 7 + 1], 80);
  CHECK_EQ(history.mean_kmh[3 * 7 + 2], doctest::Approx(60));
  CHECK_EQ(history.scale[3 * 7 + 2], doctest::Approx(std::hypot(10, 20) / 10));
}

TEST_CASE("the usual speed and its spread follow the clock and the kind of day") {
  SpeedGrid speeds = test::commuter_speeds(12, 14);
  SUBCASE("complete") {}
  SUBCASE("with half of the values missing") {
    Random random(1, "gaps");
    for (float& speed : speeds.speeds_kmh) speed = random.uniform() < 0.5 ? NAN : speed;
  }
  const auto profile = profile_from(speeds);
  const PriorMoments rush = profile->at(3, 8 * kHour);
  const PriorMoments night = profile->at(3, 2 * kHour);
  CHECK(rush.mean_kmh == doctest::Approx(33).epsilon(0.12));
  CHECK(night.mean_kmh == doctest::Approx(60).epsilon(0.03));
  CHECK(profile->at(3, (2 * 24 + 8) * kHour).mean_kmh > 52);
  CHECK(profile->at(3, (8 - 7 * 24) * kHour).mean_kmh == rush.mean_kmh);
  CHECK(rush.scale > 1.7 * night.scale);
  CHECK(rush.nugget_sd_kmh == doctest::Approx(2 * std::sqrt(rush.scale)));
}

TEST_CASE("one day, dated or not, serves for every other") {
  SpeedGrid speeds = test::commuter_speeds(12, 1);
  for (const bool dated : {true, false}) {
    speeds.dated = dated;
    const auto profile = profile_from(speeds);
    CHECK(profile->at(0, (24 + 8) * kHour).mean_kmh < 45);
    CHECK(profile->at(0, (48 + 8) * kHour).mean_kmh < 45);
    CHECK(profile->at(0, (24 + 14) * kHour).mean_kmh > 55);
  }
  // Judged against itself, the day would seem surer than two weeks are.
  CHECK(study_all(speeds).history.sd_kmh > study_all(test::commuter_speeds(12, 14)).history.sd_kmh);
}

TEST_CASE("hours that were never recorded get the segment's own mean") {
  const auto profile = profile_from(test::commuter_speeds(12, 0.1));
  CHECK(profile->at(5, 15 * kHour).mean_kmh == doctest::Approx(60).epsilon(0.05));
}

TEST_CASE("a segment without records slows with the others, from its own limit, in more doubt") {
  SpeedGrid speeds = test::commuter_speeds(10, 5);
  for (std::size_t row = 0; row < speeds.times_s.size(); ++row)
    speeds.speeds_kmh[row * 10 + 9] = NAN;
  CHECK(study_all(speeds).history.segments.size() == 9);
  const auto profile = profile_from(speeds);
  CHECK(profile->at(9, 0).mean_kmh / profile->at(10, 0).mean_kmh == doctest::Approx(70.0 / 50));
  CHECK(profile->at(10, 8 * kHour).mean_kmh < 0.7 * profile->at(10, 0).mean_kmh);
  CHECK(profile->at(10, 0).scale > profile->at(1, 0).scale);
}

TEST_CASE("a history without a value is none") {
  SpeedGrid speeds = test::commuter_speeds(3, 1);
  CHECK_FALSE(study_history({}));
  std::ranges::fill(speeds.speeds_kmh, NAN);
  CHECK_FALSE(study_history(speeds));
  speeds.speeds_kmh[30] = 50;
  CHECK(study_history(speeds));
}

TEST_CASE("segments that move together are found, also from leading factors alone") {
  const CrossValidationResiduals past = study_all(test::commuter_speeds(300, 3)).held_out;
  const CoMovement exact = find_co_movement(past, true);
  const CoMovement leading = find_co_movement(past);
  CHECK(leading.rank < exact.rank);
  CHECK(seen_correlation(exact, 4, 4) == doctest::Approx(1).epsilon(1e-4));
  for (const CoMovement& found : {exact, leading}) {
    double pairs = 0;
    double strangers = 0;
    for (std::size_t s = 0; s < 200; s += 2) {
      CHECK(seen_correlation(found, s, s) < 1);
      pairs += seen_correlation(found, s, s + 1) / 100;
      strangers += seen_correlation(found, s, s + 2) / 100;
    }
    CHECK(pairs > strangers + 0.1);
  }
}

TEST_CASE("a road is in most doubt between clear and full, and as usual at its usual speed") {
  const auto profile = profile_from(test::commuter_speeds(12, 5));
  const PriorMoments night = profile->at(3, 2 * kHour);
  CHECK(variance_inflation(night, night.mean_kmh) == 1);
  CHECK(variance_inflation(night, 40) > 2);
  CHECK(variance_inflation(night, 5) < variance_inflation(night, 40) / 2);
  CHECK(variance_inflation(night, 500) == variance_inflation(night, 0));
  CHECK(variance_inflation(profile->at(3, 8 * kHour), 62) < 0.5);
  CHECK(variance_inflation(frozen_profile(*profile, 12)->at(3, 0), 40) == 1);
  CHECK(variance_inflation(constant_profile(60, 2)->at(3, 0), 40) == 1);
}
