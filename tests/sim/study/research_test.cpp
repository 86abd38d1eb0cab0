#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <roadsense/metric.hpp>
#include <roadsense/policy.hpp>
#include <set>
#include <stdexcept>

#include "tests/sim/study/studies.hpp"

using namespace roadsense;
using namespace roadsense::test;

namespace {

struct Folder : Scratch {
  std::string city = write("city.yaml", kSmallCity);

  int run(const std::string& command, const Words& options,
          const Registry& registry = Registry()) const {
    return run_with(registry, Words{command, city, "--out", *this / command} + options);
  }
  std::vector<CsvRow> table(const std::string& file) const { return read_csv(*this / file); }
};

double number(const CsvRow& row, const char* column) { return std::stod(row.at(column)); }

}  // namespace

TEST_CASE("clairvoyant is listed last as a yardstick, however well it does") {
  const Folder folder;
  REQUIRE_EQ(folder.run("compare", {"--vary", "policy=clairvoyant,stationary", "--seeds", "2"}), 0);
  const auto rows = folder.table("compare/ranking.csv");
  CHECK_EQ(rows.at(0).at("policy"), "stationary");
  CHECK_EQ(rows.at(0).at("verdict"), "best");
  CHECK_EQ(rows.at(1).at("rank"), "");
  CHECK_EQ(rows.at(1).at("verdict"), "yardstick");
  CHECK_LT(number(rows.at(1), "difference"), 0);
  CHECK(read_file(folder / "compare/report.html").find("stationary stands alone") !=
        std::string::npos);
  CHECK_EQ(folder.run("compare", {"--vary", "policy=clairvoyant", "--seeds", "2"}), 0);
}

TEST_CASE("a second key gets a ranking within each value, and curves end at the runs' totals") {
  const Folder folder;
  REQUIRE_EQ(folder.run("compare", {"--vary", "policy=stalest,stationary", "--vary",
                                    "radio.loss=0,1", "--seeds", "2"}),
             0);
  const auto within = folder.table("compare/ranking.csv");
  REQUIRE_EQ(within.size(), 4);
  for (std::size_t i = 0; i < within.size(); ++i) {
    CHECK_EQ(within[i].at("radio.loss"), i < 2 ? "0" : "1");
    CHECK_EQ(number(within[i], "rank"), 1 + i % 2);
  }

  const auto runs = folder.table("compare/runs.csv");
  const auto curves = folder.table("compare/curves.csv");
  REQUIRE_EQ(curves.size(), 4 * 20);
  CHECK_EQ(number(curves[19], "time"), 19 * 60);
  for (const char* total : {"observations", "bytes_sent"}) {
    CHECK_EQ(number(curves[19], total), (number(runs[0], total) + number(runs[1], total)) / 2);
  }
}

TEST_CASE("compare ranks by a metric of one's own") {
  Registry registry;
  registry.add_metric(
      {.name = "minutes", .score = [](const ScoredStep& step) { return step.time_s / 60; }});
  registry.add_metric({.name = "miss",
                       .score =
                           [](const ScoredStep& step) {
                             double sum = 0;
                             for (std::size_t s = 0; s < step.truth.size(); ++s) {
                               sum += std::abs(step.own_maps[1][s] - step.truth[s]);
                             }
                             return sum / static_cast<double>(step.truth.size());
                           },
                       .higher_is_better = true});
  const Folder folder;
  const Words options{"--vary", "policy=stalest,stationary", "--seeds", "2", "--metric", "miss",
                      "--set",  "time.warmup=10min"};
  REQUIRE_EQ(folder.run("compare", options, registry), 0);
  CHECK_EQ(folder.table("compare/ranking.csv").at(0).at("policy"), "stationary");
  const CsvRow run = folder.table("compare/runs.csv").at(0);
  CHECK_EQ(number(run, "minutes"), 14.5);
  CHECK_EQ(number(run, "miss"), doctest::Approx(number(run, "mae")).epsilon(0.02));

  for (const char* taken : {"rmse", "error", "seed", "time"}) {
    Registry clashing;
    clashing.add_metric({taken, [](const ScoredStep& /*step*/) { return 0.0; }});
    CHECK_NE(folder.run("run", {}, clashing), 0);
  }
}

TEST_CASE("a kernel of one's own gives what the same built-in one does") {
  Registry registry;
  registry.add_kernel({"bell", [](const Network& roads, double scale_m) {
                         return [&roads, scale_m](SegmentIndex a, SegmentIndex b) {
                           const double far =
                               distance(roads.midpoint(a), roads.midpoint(b)) / scale_m;
                           return std::exp(-far * far / 2);
                         };
                       }});
  registry.add_kernel({"loud", [](const Network& /*roads*/, double /*scale_m*/) {
                         return [](SegmentIndex /*a*/, SegmentIndex /*b*/) { return 2.0; };
                       }});
  const Folder folder;
  const auto error = [&](const std::string& kernel) {
    REQUIRE_EQ(
        folder.run("run", {"--set", "policy=patrol", "--set", "model.kernel=" + kernel}, registry),
        0);
    return number(folder.table("run/metrics.csv").back(), "agent_rmse");
  };
  const double built_in = error("euclidean");
  CHECK_EQ(error("bell"), doctest::Approx(built_in));
  CHECK(read_file(folder / "run/scenario.yaml").find("kernel: bell") != std::string::npos);
  CHECK_NE(folder.run("run", {"--set", "model.kernel=loud"}, registry), 0);
  CHECK_EQ(folder.run("run", {"--set", "model.kernel=bell"}), 2);

  const auto fitted = [&](const std::string& kernel) {
    const std::string roads =
        folder.write("roads.yaml", "network: {generate: {kind: city, segments: 60}}");
    const std::string model = folder / (kernel + ".yaml");
    REQUIRE_EQ(run_with(registry, {"fit", roads, "--observations", folder / "run/observations.csv",
                                   "--set", "model.kernel=" + kernel, "--out", model}),
               0);
    const std::string text = read_file(model);
    return std::stod(text.substr(text.find("length_scale:") + 13));
  };
  CHECK_EQ(fitted("bell"), doctest::Approx(fitted("euclidean")).epsilon(0.02));
  CHECK_EQ(folder.run("run",
                      {"--set", "model.kernel=bell", "--set",
                       "model.file=" + (folder / "bell.yaml").string()},
                      registry),
           0);
}

TEST_CASE("a varied policy keeps the texts and lists that the scenario gives it") {
  Registry registry;
  registry.add({"listed",
                {{.name = "stops", .kind = Parameter::Kind::text_list}},
                [](const Settings& settings) {
                  if (settings.text_lists.at("stops") != Words{"007", "a, b"})
                    throw std::logic_error("lost");
                  return Registry().find("random")->make({});
                }});
  CHECK_EQ(Folder().run("compare",
                        {"--set", "policy={name: listed, stops: [007, 'a, b']}", "--vary",
                         "policy=listed,random", "--seeds", "1"},
                        registry),
           0);
}

TEST_CASE("run saves each car's belief and an SVG map on request") {
  const Folder folder;
  REQUIRE_EQ(folder.run("run", {"--beliefs", "--svg", "--set", "radio.loss=1"}), 0);
  const auto beliefs = folder.table("run/beliefs.csv");
  const auto best = folder.table("run/field.csv");
  REQUIRE_EQ(beliefs.size(), 2 * best.size());
  std::set<std::string> surest;
  for (std::size_t row = 0; row < beliefs.size(); ++row) {
    if (beliefs[row].at("mean") == best[row % best.size()].at("mean"))
      surest.insert(beliefs[row].at("agent"));
  }
  CHECK(surest == std::set<std::string>{"0", "1"});
  CHECK_NE(beliefs[0].at("mean"), beliefs[best.size()].at("mean"));
  CHECK(read_file(folder / "run/map.svg").starts_with("<svg"));

  REQUIRE_EQ(folder.run("run", {}), 0);
  CHECK_FALSE(std::filesystem::exists(folder / "run/beliefs.csv"));
}

TEST_CASE("the benchmark ranks every policy within each case") {
  const Scratch scratch;
  REQUIRE_EQ(run_with(Registry(), {"compare", "benchmark", "--seeds", "1", "--set",
                                   "time.duration=11min", "--out", scratch / "out"}),
             0);
  const auto rows = read_csv(scratch / "out/ranking.csv");
  CHECK_EQ(rows.size(), 5 * (Registry().entries().size() + 1));
  CHECK_EQ(rows.at(0).at("metric"), "weighted_rmse");
  CHECK_EQ(
      std::ranges::count_if(rows, [](const CsvRow& row) { return row.at("verdict") == "best"; }),
      5);
}
