// Files that release 1.0 wrote, which are never made again. A later default may give other figures,
// so none is checked but those that the files themselves fix.
#include <doctest/doctest.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <roadsense/policy.hpp>
#include <roadsense/registry.hpp>
#include <sstream>
#include <stdexcept>
#include <string>

#include "tests/sim/cli/results.hpp"
#include "tests/support/paths.hpp"

namespace roadsense::test {
namespace {

std::filesystem::path kept(const std::string& name) {
  return source_dir() / "tests/fixtures/release-1" / name;
}

void check_like_the_kept_run(const std::filesystem::path& out) {
  for (const char* count : {"seed", "steps", "segments", "agents"}) {
    CHECK(summary_figure(out, count) == summary_figure(kept("run"), count));
  }
  CHECK(std::isfinite(summary_figure(out, "rmse")));
  for (const char* table : {"metrics.csv", "observations.csv", "field.csv"}) {
    const auto columns = read_columns(out / table);
    for (const auto& column : read_columns(kept("run") / table)) {
      CHECK_MESSAGE(columns.contains(column.first), column.first);
    }
  }
  CHECK(read_columns(out / "field.csv")["segment"] ==
        read_columns(kept("run/field.csv"))["segment"]);
}

}  // namespace

TEST_CASE("a program's own policy cannot take the name of any built-in one") {
  Registry registry;
  const Registry built_in;
  for (const Registry::Entry& entry : built_in.entries()) {
    CHECK_THROWS_AS(registry.add(entry), std::invalid_argument);
  }
}

TEST_CASE("a scenario of version 1 runs, and so does that of a saved run") {
  for (const char* scenario : {"scenario.yaml", "run/scenario.yaml"}) {
    const Scratch out;
    succeed({"run", kept(scenario), "--out", out.path()});
    check_like_the_kept_run(out.path());
  }
}

TEST_CASE("the scenario of a saved run of version 1 means what it did, whatever the defaults are") {
  const Scratch out;
  succeed({"run", kept("run/scenario.yaml"), "--out", out.path()});
  const std::string saved = read_file(out / "scenario.yaml");
  std::istringstream stated(read_file(kept("run/scenario.yaml")));
  for (std::string line; std::getline(stated, line);) {
    if (line.find("file: ") != std::string::npos || line.starts_with("version")) continue;
    CHECK_MESSAGE(saved.find(line + '\n') != std::string::npos, line);
  }

  // From step 4 on, news of a closure takes part in the radio's draws of which messages are lost.
  auto then = read_columns(kept("run/metrics.csv"));
  auto now = read_columns(out / "metrics.csv");
  for (const char* score :
       {"rmse", "agent_rmse", "prior_rmse", "nlpd", "coverage95", "observations"}) {
    CAPTURE(score);
    for (std::size_t step = 0; step < 4; ++step) {
      CHECK(std::stod(now[score].at(step)) ==
            doctest::Approx(std::stod(then[score].at(step))).epsilon(1e-6));
    }
  }
}

TEST_CASE("a model of version 1 loads") {
  const Scratch out;
  succeed({"run", kept("scenario.yaml"), "--set", "model={file: model.yaml}", "--out", out.path()});
  check_like_the_kept_run(out.path());
}

TEST_CASE("a model of version 1 serves the default fusion too") {
  const Scratch out;
  succeed({"run", kept("scenario.yaml"), "--set", "model={file: model.yaml}", "--set",
           "fusion=", "--out", out.path()});
  check_like_the_kept_run(out.path());
}

TEST_CASE("a run replaces one of version 1") {
  const Scratch out;
  std::filesystem::copy(kept("run"), out.path());
  succeed({"run", kept("scenario.yaml"), "--out", out.path()});
  check_like_the_kept_run(out.path());
}

TEST_CASE("a saved run of version 1 replays, and its observations can be predicted from") {
  const Scratch scratch;
  for (const std::string step : {"1", "10"}) {
    succeed({"view", kept("run"), "--at-step", step, "--screenshot", scratch / (step + ".png")});
  }
  for (const std::string layer : {"knowledge-age", "blind-spots"}) {
    succeed({"view", kept("run"), "--layer", layer, "--screenshot", scratch / (layer + ".png")});
  }
  CHECK(read_file(scratch / "1.png").starts_with("\x89PNG"));
  CHECK((read_file(scratch / "1.png") != read_file(scratch / "10.png")));

  succeed({"predict", kept("run/scenario.yaml"), "--observations", kept("run/observations.csv"),
           "--out", scratch / "out"});
  CHECK(summary_figure(scratch / "out", "observations") ==
        summary_figure(kept("run"), "observations"));
}

TEST_CASE("the scenario of a saved run of release 2 repeats that run") {
  for (const std::string run : {"run", "generated"}) {
    CAPTURE(run);
    const std::filesystem::path then = source_dir() / "tests/fixtures/release-2" / run;
    const Scratch out;
    succeed({"run", then / "scenario.yaml", "--out", out.path()});
    const auto summary = nlohmann::json::parse(read_file(out / "summary.json"));
    for (const std::string warning : summary["warnings"])
      CHECK(warning.starts_with("recorded traffic cannot react to an incident"));
    CHECK(summary["warnings"].size() == (run == "run" ? 1 : 0));
    CHECK(read_columns(out / "field.csv")["truth"] == read_columns(then / "field.csv")["truth"]);
    const std::string saved = read_file(out / "scenario.yaml");
    CHECK(saved.find("motion: drive") == std::string::npos);
    CHECK(saved.find("speeds: recorded") == std::string::npos);
    succeed({"view", then, "--screenshot", out / "last.png"});
  }
}

TEST_CASE("a model of release 2 loads, and each of its results is replaced whole") {
  const Scratch copy;
  std::filesystem::copy(source_dir() / "tests/fixtures/release-2", copy.path(),
                        std::filesystem::copy_options::recursive);
  const std::string town = copy / "scenario.yaml";
  const std::string city = copy / "comparison.yaml";
  succeed({"predict", town, "--observations", copy / "run/observations.csv", "--out",
           copy / "prediction"});
  succeed({"run", town, "--set", "model={file: model.yaml}", "--out", copy / "run"});
  succeed({"place", city, "--count", "1", "--out", copy / "detectors"});
  succeed(
      {"compare", city, "--vary", "policy=random", "--seeds", "1", "--out", copy / "comparison"});
  for (const char* gone :
       {"prediction/fields.csv", "prediction/travel-times.csv", "run/map.svg", "run/beliefs.csv",
        "comparison/agent-ranking.csv", "comparison/ranking-within.csv"}) {
    CHECK_MESSAGE(!exists(copy / gone), gone);
  }
  CHECK(exists(copy / "run/traces.csv"));
  CHECK(exists(copy / "comparison/earlier/1/ranking-within.csv"));
}

}  // namespace roadsense::test
