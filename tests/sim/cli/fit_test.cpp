#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>

#include "sim/scenario/model_file.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/priors.hpp"
#include "tests/support/program.hpp"

using namespace roadsense;

namespace {

constexpr std::size_t kSegments = 12;
/// The row of the second day's 06:00.
constexpr std::size_t kStartRow = 360;

struct Files {
  test::Scratch scratch;
  SpeedGrid speeds = test::commuter_speeds(kSegments, 1.5);
  std::string scenario = scratch.write("town.yaml", R"(
network: {segments: segments.csv, links: links.csv}
traffic: {file: speeds.csv, unit: km/h, start: 2012-03-01 00:00, interval: 5min}
time: {start: 2012-03-02 06:00, duration: 20min}
fleet: {agents: 2}
model: {history: true}
)");

  Files() {
    std::string segments = "id,x,y\n";
    std::string links = "from,to\n";
    for (std::size_t s = 0; s < kSegments; ++s) {
      segments += fmt::format("s{},{},0\n", s, 200 * s);
      links += fmt::format("s{},s{}\n", s, (s + 1) % kSegments);
    }
    scratch.write("segments.csv", segments);
    scratch.write("links.csv", links);
    write_speeds();
  }

  void write_speeds() const {
    std::string text;
    const auto separator = [](std::size_t i) { return (i + 1) % kSegments == 0 ? '\n' : ','; };
    for (std::size_t s = 0; s < kSegments; ++s) text += fmt::format("s{}{}", s, separator(s));
    for (std::size_t i = 0; i < speeds.speeds_kmh.size(); ++i) {
      text += fmt::format("{:.1f}{}", speeds.speeds_kmh[i], separator(i));
    }
    scratch.write("speeds.csv", text);
  }

  /// Runs a command on the scenario, and returns where its result is.
  std::filesystem::path make(const std::string& command, const std::string& out,
                             std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {command, scenario, "--out", scratch / out});
    const test::Outcome outcome = test::run_roadsense(more);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return scratch / out;
  }
};

}  // namespace

TEST_CASE_FIXTURE(Files, "traffic from time.start on changes neither prior nor parameters") {
  const auto learned = [&](const std::string& history) {
    const std::vector<std::string> set{"--set", "model.history=" + history};
    return test::read_file(make("fit", "model.yaml", set)) +
           test::read_file(make("run", "run", set) / "scenario.yaml");
  };
  const std::string own_file = "{file: " + (scratch / "speeds.csv").string() +
                               ", unit: km/h, start: 2012-03-01 00:00, interval: 5min}";
  const std::string before = learned("true");
  const std::string before_from_own_file = learned(own_file);
  const std::string field = test::read_file(scratch / "run/field.csv");

  std::fill(speeds.speeds_kmh.begin() + kStartRow * kSegments, speeds.speeds_kmh.end(), 7);
  write_speeds();
  CHECK(learned("true") == before);
  CHECK(learned(own_file) == before_from_own_file);
  CHECK(test::read_file(scratch / "run/field.csv") != field);

  speeds.speeds_kmh[kStartRow * kSegments - 1] = 7;
  write_speeds();
  CHECK(learned("true") != before);
}

TEST_CASE_FIXTURE(Files, "a run from a fitted model is the run that learns it") {
  const std::string model = make("fit", "model.yaml", {"--threads", "1"});
  CHECK(test::read_file(make("fit", "other.yaml", {"--threads", "3", "--seed", "9"})) ==
        test::read_file(model));
  CHECK(test::read_file(make("run", "loaded", {"--set", "model={file: " + model + "}"}) /
                        "field.csv") == test::read_file(make("run", "learned") / "field.csv"));
}

TEST_CASE_FIXTURE(Files, "fit learns from probe records alone") {
  scenario = scratch.write("bare.yaml", "network: {segments: segments.csv, links: links.csv}\n");
  std::string records = "time,agent,segment,speed\n";
  for (std::size_t row = 150; row < 350; ++row) {
    for (std::size_t s = row % 3; s < kSegments; s += 3) {
      records += fmt::format("{},{},s{},{}\n", 300 * row, s / 3, s, speeds.at(row, s));
    }
  }
  const Model model = read_model(
      make("fit", "model.yaml", {"--observations", scratch.write("probes.csv", records)}),
      test::patchy_town(kSegments));
  CHECK(model.mean_kmh.value_or(0) == doctest::Approx(60).epsilon(0.03));
  CHECK(std::hypot(model.parameters.signal_sd_kmh.value_or(0),
                   model.parameters.local_sd_kmh.value_or(0)) == doctest::Approx(2).epsilon(0.3));
  CHECK(model.parameters.noise_sd_kmh.value_or(9) < 1.2);

  const test::Outcome idle = test::run_roadsense({"fit", scenario, "--out", scratch / "none.yaml"});
  CHECK(idle.status == 2);
  CHECK(idle.err.find("nothing to learn from") != std::string::npos);
}

TEST_CASE_FIXTURE(Files, "fit does not write over a scenario") {
  const std::string before = test::read_file(scenario);
  CHECK(test::run_roadsense({"fit", scenario, "--out", scenario}).status == 2);
  CHECK(test::read_file(scenario) == before);
}
