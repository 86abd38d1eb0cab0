#include "sim/study/stats/ranking.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <roadsense/random.hpp>

#include "sim/study/stats/target.hpp"
#include "tests/sim/study/studies.hpp"

using namespace roadsense;

namespace {

/// A study whose runs gave `values` for `metric`, a row a combination, and a prior_rmse of 12.
Study invented(const test::Words& vary, const std::string& metric, const Samples& values,
               const std::string& more_yaml = "") {
  const test::Scratch scratch;
  SetupCache setups;
  Study study{make_plan(
      {scratch.write("city.yaml", test::kSmallCity + more_yaml), {}, vary, values[0].size()},
      Registry(), setups, {})};
  for (const auto& row : values) {
    for (const double value : row)
      study.records.push_back({.figures = {{metric, value}, {"prior_rmse", 12}}});
  }
  REQUIRE(study.records.size() == study.plan.runs());
  return study;
}

std::vector<Placing> placings(const std::string& metric, const Samples& values) {
  const Study study = invented({"policy=random,patrol,stationary"}, metric, values);
  return rank(study, find_metric(metric), {}).groups.at(0).placings;
}

void check_interval(const Interval& interval, double low, double high) {
  CHECK(std::abs(interval.low - low) < 1e-9);
  CHECK(std::abs(interval.high - high) < 1e-9);
}

}  // namespace

// The expected ends are those of scipy.stats.t.interval.
TEST_CASE("intervals are Student's, over seeds or over days") {
  check_interval(mean_interval({{9.1, 9.6, 8.7, 9.9, 9.2}}), 8.7242640891, 9.8757359109);
  check_interval(mean_interval({{9.1, NAN, 9.6, 8.7, 9.9, 9.2}}), 8.7242640891, 9.8757359109);
  check_interval(mean_interval({{9.0, 9.2}, {11.5, 11.7}, {10.0, 10.4}}), 7.1873843686,
                 13.4126156314);
  CHECK(mean_interval({{4}}).mean == 4);
  CHECK(std::isnan(mean_interval({{4}}).high));
  CHECK(std::isnan(mean_interval({{4, 5, 6}, {NAN, NAN, NAN}}).high));
  CHECK(std::isnan(mean_interval({{NAN, NAN}}).mean));
}

TEST_CASE("differences are paired, and corrected for their number") {
  // The seeds differ far more than the policies do, so only pairing can tell them apart.
  const auto ranked =
      placings("rmse", {{6.0, 11.1, 15.9, 21.2}, {5, 10, 15, 20}, {5.3, 10.9, 15.5, 21.0}});
  CHECK(ranked[0].combination == 1);
  CHECK(ranked[0].verdict == Verdict::best);
  CHECK(ranked[1].combination == 2);
  check_interval(ranked[1].difference, -0.1273289930, 1.4773289930);
  // Uncorrected, this one would pass for worse.
  CHECK(ranked[1].verdict == Verdict::inseparable);
  check_interval(ranked[2].difference, 0.7365041211, 1.3634958789);
  CHECK(ranked[2].verdict == Verdict::worse);
}

TEST_CASE("of studies of ten equal entries, at most 5% call one worse than the best") {
  constexpr int kStudies = 2000;
  Study study =
      invented({"fleet.noise=1,2,3,4,5,6,7,8,9,10"}, "rmse", Samples(10, std::vector(10, 0.0)));
  Random random(1, "equal entries");
  int misled = 0;
  for (int i = 0; i < kStudies; ++i) {
    for (RunRecord& record : study.records) record.figures[0].value = 8 + random.normal();
    const auto ranked = rank(study, find_metric("rmse"), {}).groups.at(0).placings;
    misled += std::ranges::count(ranked, Verdict::worse, &Placing::verdict) > 0 ? 1 : 0;
  }
  CHECK(misled > 0);
  CHECK(misled <= 0.05 * kStudies);
}

TEST_CASE("a target needs no cars only if its own metric meets it with none") {
  for (const auto& [metric, with_none] : {std::pair("weighted_rmse", "prior_weighted_rmse"),
                                          std::pair("forecast_rmse", "usual_speed_rmse")}) {
    Study study = invented({"fleet.agents=2"}, metric, {{13, 13.1}});
    for (RunRecord& record : study.records) record.figures.push_back({with_none, 16});
    const auto answer = [&, name = metric](double level) {
      return target_answers(study, {find_metric(name), level}).at(0);
    };
    CHECK(answer(14).c_str() == doctest::Contains("2 agents"));
    CHECK(answer(17).c_str() == doctest::Contains("with no agents"));
  }
}

TEST_CASE("a high F1 is good, and so is a coverage near 0.95") {
  const auto f1 =
      placings("congestion_f1", {{0.50, 0.51, 0.52}, {0.80, 0.82, 0.81}, {0.6, 0.62, 0.61}});
  CHECK(f1[0].combination == 1);
  CHECK(f1[2].verdict == Verdict::worse);

  const auto coverage = placings(
      "coverage95",
      {{0.962, 0.961, 0.959, 0.960}, {0.999, 0.998, 0.997, 0.999}, {0.939, 0.942, 0.940, 0.939}});
  CHECK(coverage[0].combination == 2);
  // It is surely higher, but no farther from 0.95.
  CHECK(coverage[1].difference.low > 0);
  CHECK(coverage[1].verdict == Verdict::inseparable);
  CHECK(coverage[2].verdict == Verdict::worse);
}

TEST_CASE("what could not be measured ranks last, and pairs with nothing") {
  const auto ranked = placings("rmse", {{NAN, NAN, NAN}, {1, 2, 3}, {5, NAN, 7}});
  CHECK(ranked[1].runs == 2);
  CHECK(ranked[1].difference.mean == 4);
  CHECK(ranked[2].combination == 0);
  CHECK(ranked[2].verdict == Verdict::unscored);
}

TEST_CASE("each fleet size is ranked apart, against its own baseline") {
  const Study study =
      invented({"policy=random,patrol", "fleet.agents=8,4"}, "rmse",
               {{9.0, 9.1, 9.0}, {11.0, 11.1, 11}, {7.0, 7.1, 7.05}, {12, 12.1, 12.05}});
  const Ranking ranking = rank(study, find_metric("rmse"), find_baselines(study.plan, "random"));
  REQUIRE(ranking.groups.size() == 2);
  CHECK(ranking.comparisons == 2);
  CHECK(ranking.groups[0].agents == 4);
  CHECK(ranking.groups[0].placings[0].verdict == Verdict::baseline);
  CHECK(ranking.groups[0].placings[1].verdict == Verdict::worse);
  CHECK(ranking.groups[1].placings[0].verdict == Verdict::better);
  CHECK(ranking.groups[1].placings[0].reference == 0);
  CHECK_THROWS_WITH(find_baselines(study.plan, "hotspot"), doctest::Contains("policy=patrol"));
}

TEST_CASE("cases that differ only in fleet size are one variant") {
  const Study study = invented({}, "rmse", Samples(6, {1, 2}), R"(
compare:
  cases:
    ours-12: {fleet.agents: 12}
    ours-16: {fleet.agents: 16}
    ours-8: {fleet.agents: 8}
    theirs-12: {fleet.agents: 12, policy: random}
    theirs-16: {fleet.agents: 16, policy: random}
    theirs-8: {fleet.agents: 8, policy: random})");
  REQUIRE(study.plan.variants.size() == 2);
  CHECK(study.plan.variants[0].name == "ours");
  CHECK(find_baselines(study.plan, "theirs") == std::vector<std::size_t>{3, 4, 5, 3, 4, 5});
}

TEST_CASE("a target is met by the upper bound, not by the mean") {
  const Study study = invented({"policy=random,patrol", "fleet.agents=8,4"}, "rmse",
                               {{9, 9, 9}, {11, 11, 11}, {7, 7, 7}, {7, 7.5, 8}});
  const auto answers = [&](const std::string& text) {
    return target_answers(study, parse_target(text, study.plan));
  };
  CHECK(answers("rmse=8") == test::Words{"random: none of the fleets tried (bound 9 with 8 agents)",
                                         "patrol: 8 agents (bound 7)"});
  CHECK(answers("rmse=6mph")[1].starts_with("patrol: 4 agents"));
  CHECK(answers("rmse=13")[0].starts_with("random: the prior already meets it"));
  CHECK_THROWS_AS(answers("rmse"), InputError);
  CHECK_THROWS_AS(answers("speed=3"), InputError);
}
