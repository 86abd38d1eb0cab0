#include "sim/metrics/scoring.hpp"

#include <doctest/doctest.h>

#include <fmt/format.h>
#include <cmath>
#include "sim/metrics/metric.hpp"
#include "tests/support/paths.hpp"

using namespace roadsense;
using doctest::Approx;

TEST_CASE("scores are as worked out by hand, over the segments with a truth") {
  Scorer scorer({25, 25, 25, 25});
  const Snapshot step{.field = {{23, 24, 30, 99}, {2, 2, 2, 2}}, .truth = {20, 28, 20, NAN}};
  const std::vector<PriorMoments> usual(4, {30});
  const std::vector<HeldMap> agents{{{{20, 28, 20, 30}, {1, 1, 1, 1}}},
                                    {{{22, 30, 22, 30}, {0.1, 9, 9, 9}}}};
  const std::vector<Figure> scores = scorer.score(step, usual, agents, true);
  CHECK_EQ(figure(scores, "rmse"), Approx(std::sqrt(125.0 / 3)));
  CHECK_EQ(figure(scores, "mae"), Approx(17.0 / 3));
  CHECK_EQ(figure(scores, "prior_rmse"), Approx(std::sqrt(204.0 / 3)));
  CHECK_EQ(figure(scores, "nlpd"), Approx(1.612086 + 125.0 / 24));
  CHECK_EQ(figure(scores, "coverage95"), Approx(1.0 / 3));
  CHECK_EQ(figure(scores, "congestion_precision"), 0.5);
  CHECK_EQ(figure(scores, "congestion_recall"), 0.5);
  CHECK_EQ(figure(scores, "agent_rmse"), Approx(std::sqrt(2)));
  CHECK_EQ(figure(scores, "worst_agent_rmse"), Approx(2));
  CHECK_EQ(figure(scores, "disagreement"), Approx(1));
  CHECK_EQ(figure(scores, "agent_coverage95"), Approx(5.0 / 6));
}

TEST_CASE("a map counts once for each agent that holds it, and only on the sample") {
  Scorer scorer({25, 25});
  const Snapshot step{.field = {{40, 40}, {1, 1}}, .truth = {40, 40}};
  const std::vector<HeldMap> maps{{{{40, NAN}, {1, 1}}, 3}, {{{44, NAN}, {1, 1}}, 1}};
  const auto scores = scorer.score(step, std::vector<PriorMoments>(2, {30}), maps, true);
  CHECK_EQ(figure(scores, "agent_rmse"), Approx(2));
  CHECK_EQ(figure(scores, "agent_coverage95"), Approx(0.75));
  CHECK_EQ(scorer.sampled_segments(), 1);
}

TEST_CASE("a jam is unnoticed until the map shows it or it clears, and the warm-up is not scored") {
  Scorer scorer({25, 25});
  const std::vector<PriorMoments> usual(2, {50});
  const auto score = [&](double time_s, std::vector<double> truth, std::vector<double> mean) {
    scorer.score({.time_s = time_s, .field = {std::move(mean), {1, 1}}, .truth = std::move(truth)},
                 usual, {}, time_s > 0);
  };
  score(0, {50, 50}, {999, 999});
  score(60, {10, 10}, {50, 50});
  score(120, {10, 10}, {10, 50});
  score(240, {10, 50}, {10, 50});
  CHECK_EQ(figure(scorer.figures(), "jams"), 2);
  CHECK_EQ(figure(scorer.figures(), "jams_missed"), 1);
  CHECK_EQ(figure(scorer.figures(), "jam_delay"), (60 + 180) / 2);
  CHECK_EQ(figure(scorer.figures(), "jam_found_delay"), 60);
  CHECK_EQ(figure(scorer.figures(), "mae"), 20);
}

TEST_CASE("the manual's table of metrics is the program's") {
  std::string rows;
  for (const Metric& metric : known_metrics()) {
    rows += fmt::format("| `{}` | {} | {} | {} | {} |\n", metric.name, metric.label, metric.unit,
                        metric.direction(), metric.scope == Metric::Scope::step ? "yes" : "");
  }
  const std::string page = test::read_file(test::source_dir() / "docs/metrics.md");
  CHECK_MESSAGE(page.find("---|\n" + rows + '\n') != std::string::npos, "it should be:\n", rows);
}
