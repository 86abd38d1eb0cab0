#include <doctest/doctest.h>

#include <cmath>
#include <roadsense/simulation.hpp>

#include "tests/sim/cli/results.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace roadsense::test {
namespace {

using doctest::Contains;

const std::string kSmall =
    "network: {generate: {segments: 120}}\n"
    "time: {duration: 20min, step: 1min}\n"
    "fleet: {agents: 4}\n"
    "model: {support: 16}\n"
    "radio: {loss: 0.2}\n";

/// The golden network, with three rows of traffic on it.
std::string recorded_scenario(const Scratch& scratch) {
  std::string table = "time,s0,s1\n";
  for (const char* time : {"06:00", "06:10", "06:20"})
    table += "2012-03-06 " + std::string(time) + ",40,50\n";
  scratch.write("speeds.csv", table);
  std::filesystem::copy(source_dir() / "tests/golden/static", scratch.path());
  return scratch.write("s.yaml", read_file(scratch / "scenario.yaml") + "traffic: speeds.csv\n");
}

}  // namespace

TEST_CASE("a run writes its files, and they agree") {
  const Scratch scratch;
  const auto out = scratch / "new/out";
  succeed({"run", scratch.write("small.yaml", kSmall), "--out", out});
  CHECK(summary_figure(out, "format_version") == 1);
  CHECK(summary_figure(out, "steps") == 20);
  CHECK(summary_figure(out, "rmse") < summary_figure(out, "prior_rmse"));
  CHECK(read_file(out / "metrics.csv").starts_with("step,time,rmse,"));
  CHECK(read_columns(out / "metrics.csv")["rmse"].size() == 20);
  CHECK(read_columns(out / "observations.csv")["speed"].size() ==
        summary_figure(out, "observations"));
  CHECK(read_columns(out / "field.csv")["truth"].size() == 120);
  CHECK(read_file(out / "map.png").starts_with("\x89PNG"));

  Simulation simulation(scratch / "small.yaml");
  CHECK_THROWS_AS(simulation.field(), std::logic_error);
  while (simulation.step()) CHECK(simulation.positions().size() == 4);
  CHECK(simulation.summary().at("rmse") == summary_figure(out, "rmse"));
  CHECK(simulation.field().mean[7] == std::stod(read_columns(out / "field.csv")["mean"][7]));
}

TEST_CASE("the band holds the mean, and agrees with the chance of congestion") {
  const Scratch scratch;
  succeed({"run", scratch.write("small.yaml", kSmall), "--set", "congestion.below=0.8", "--out",
           scratch / "out"});
  auto field = read_columns(scratch / "out/field.csv");
  auto segments = read_columns(scratch / "out/segments.csv");
  REQUIRE(field["p_congested"].size() == 120);
  for (std::size_t s = 0; s < 120; ++s) {
    const double low = std::stod(field["low"][s]);
    const double high = std::stod(field["high"][s]);
    const double chance = std::stod(field["p_congested"][s]);
    const double congested_below = 0.8 * std::stod(segments["free_flow_kmh"][s]);
    CHECK(low >= 0);
    CHECK(low <= std::stod(field["mean"][s]));
    CHECK(high >= std::stod(field["mean"][s]));
    CHECK((congested_below > low) == (chance > 0.025));
    CHECK((congested_below > high) == (chance > 0.975));
  }
}

TEST_CASE("one seed gives the same bytes, and another differs") {
  const Scratch scratch;
  const std::string scenario = scratch.write("small.yaml", kSmall);
  succeed({"run", scenario, "--out", scratch / "a", "--threads", "1"});
  succeed({"run", scenario, "--out", scratch / "deeper/b", "--threads", "3"});
  succeed({"run", scratch / "a/scenario.yaml", "--out", scratch / "again"});
  succeed({"run", scenario, "--out", scratch / "other", "--seed", "2"});
  for (const auto& [name, bytes] : folder_content(scratch / "a")) {
    const std::string& file = name;
    CHECK_MESSAGE(folder_content(scratch / "deeper/b")[name] == bytes, file);
    CHECK_MESSAGE(folder_content(scratch / "again")[name] == bytes, file);
  }
  CHECK(read_file(scratch / "other/observations.csv") != read_file(scratch / "a/observations.csv"));
}

TEST_CASE("an earlier result outlives a failure and Ctrl-C, and the user's files outlive a run") {
  const Scratch scratch;
  const std::string scenario = scratch.write("small.yaml", kSmall);
  const std::string out = scratch / "out";
  scratch.write("out/notes.txt", "mine");
  succeed({"run", scenario, "--out", out});
  const auto before = folder_content(out);
  CHECK(before.at("notes.txt") == "mine");

  CHECK(refusal({"run", scenario, "--out", out, "--set", "fleet.start=[nowhere]"}).c_str() ==
        Contains("no segment 'nowhere'"));
  // `timeout` sends its signal twice: to the process, and to its group.
  for (const char* signal : {"--signal=INT", "--signal=HUP"}) {
    CHECK(run_program({"env", "--default-signal", "timeout", "--preserve-status", signal, "2",
                       build_dir() / "roadsense", "run", scenario, "--out", out, "--set",
                       "time.duration=3000d"})
              .status == 130);
    CHECK(folder_content(out) == before);
  }

  succeed({"run", scenario, "--out", out});
  CHECK(folder_content(out) == before);
}

TEST_CASE("a run does not overwrite the user's own scenario") {
  const Scratch scratch;
  const std::string scenario = scratch.write("scenario.yaml", kSmall);
  CHECK(refusal({"run", scenario, "--out", scratch.path()}).c_str() == Contains("overwritten"));
  CHECK(refusal({"run", scenario, "--out", scenario}).c_str() == Contains("not a folder"));
  CHECK(read_file(scenario) == kSmall);
}

TEST_CASE("run and predict do not take each other's results for their own") {
  const Scratch scratch;
  const std::string scenario = scratch.write("scenario.yaml", kSmall);
  const std::string records = scratch / "run/observations.csv";
  succeed({"run", scenario, "--out", scratch / "run"});
  CHECK(
      refusal({"predict", scenario, "--observations", records, "--out", scratch / "run"}).c_str() ==
      Contains("holds the result of \"run\""));
  succeed({"predict", scenario, "--observations", records, "--out", scratch.path()});
  CHECK(refusal({"run", scenario, "--out", scratch.path()}).c_str() == Contains("overwritten"));
  CHECK(read_file(scenario) == kSmall);
}

TEST_CASE("a run keeps within its recording") {
  const Scratch scratch;
  const std::string scenario = recorded_scenario(scratch);
  const std::string out = scratch / "out";
  for (const std::string start : {"2012-03-06 06:10", "06:10", "10min"}) {
    const Outcome outcome =
        run_roadsense({"run", scenario, "--out", out, "--set", "time.start=" + start});
    CHECK(outcome.err.c_str() == Contains("covers 2 of 49 segments"));
    CHECK(summary_figure(out, "steps") == 20);
  }
  CHECK(refusal({"run", scenario, "--out", out, "--set", "time.duration=1h"}).c_str() ==
        Contains("ends at 2012-03-06 07:00, but the traffic file covers 2012-03-06 06:00 to "
                 "2012-03-06 06:30"));
  CHECK(refusal({"run", scenario, "--out", out, "--set", "time.start=05:00"}).c_str() ==
        Contains("starts at 2012-03-06 05:00"));
  succeed({"run", scenario, "--out", out, "--set", "time.warmup=1h"});
  CHECK(std::isnan(summary_figure(out, "rmse")));
}

TEST_CASE("a budget of observations ends a run") {
  const Scratch scratch;
  succeed({"run", scratch.write("small.yaml", kSmall), "--out", scratch / "out", "--set",
           "time={observations: 240, step: 10min}"});
  CHECK(summary_figure(scratch / "out", "observations") == 240);
}

TEST_CASE("the fleet maps real traffic") {
  for (const auto& [city, most_kmh] : {std::pair{"los-angeles", 10.2}, {"bologna", 12.2}}) {
    const auto scenario = real_data(std::string(city) + "/scenario.yaml");
    if (!scenario) continue;
    const Scratch scratch;
    succeed({"run", *scenario, "--out", scratch / "a"});
    CHECK(summary_figure(scratch / "a", "rmse") <= most_kmh);
    succeed({"run", scratch / "a/scenario.yaml", "--out", scratch / "again"});
    CHECK(read_file(scratch / "again/field.csv") == read_file(scratch / "a/field.csv"));
  }
}

TEST_CASE("a run does not overwrite what it reads from an earlier result") {
  const Scratch scratch;
  const std::string scenario = scratch.write("small.yaml", kSmall);
  const std::string out = scratch / "out";
  succeed({"run", scenario, "--out", out});
  const std::string edited = scratch.write("out/scenario.yaml", "# mine\n" + kSmall);
  const auto before = folder_content(out);
  CHECK(refusal({"run", edited, "--out", out}).c_str() == Contains("is an input"));
  CHECK(refusal({"run", scenario, "--out", out, "--set", "fleet={replay: out/observations.csv}"})
            .c_str() == Contains("is an input"));
  CHECK(folder_content(out) == before);
}

}  // namespace roadsense::test
