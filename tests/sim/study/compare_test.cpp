#include <doctest/doctest.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <roadsense/policy.hpp>
#include <set>

#include "sim/metrics/metric.hpp"
#include "tests/sim/study/studies.hpp"

using namespace roadsense;
using namespace roadsense::test;
namespace fs = std::filesystem;

namespace {

const Words kGrid{
    "--vary", "policy=greedy-variance,random", "--vary", "fleet.agents=2,3", "--seeds", "3"};

struct Bench {
  Scratch scratch;
  fs::path scenario = scratch.write("city.yaml", kSmallCity);

  Words call(const std::string& out, const Words& options) const {
    return Words{"compare", scenario, "--out", scratch / out} + options;
  }
  Outcome compare(const std::string& out, const Words& options) const {
    return run_roadsense(call(out, options));
  }
  std::vector<CsvRow> runs(const std::string& out, const Words& options) const {
    const Outcome outcome = compare(out, options);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return runs_without_timings(scratch / out);
  }

  /// Three roads in a ring, recorded on three mornings that get ever faster.
  void use_recorded_traffic() {
    scratch.write("segments.csv", "id,x,y\na,0,0\nb,100,0\nc,0,100\n");
    scratch.write("links.csv", "from,to\na,b\nb,c\nc,a\n");
    scratch.write(
        "speeds.csv",
        "time,a,b,c\n"
        "2024-03-04 00:00,20,20,20\n2024-03-05 00:00,40,40,40\n2024-03-06 00:00,70,70,70\n");
    scenario = scratch.write("ring.yaml", R"(
network: {segments: segments.csv, links: links.csv}
traffic: {file: speeds.csv, unit: km/h}
time: {start: 2024-03-05 07:00, duration: 5min}
fleet: {agents: 1}
model: {mean: 30, signal_sd: 8, local_sd: 4, flicker_sd: 1, noise_sd: 3, length_scale: 300m, memory: 1h}
)");
  }
};

/// Sends `signal` once the first run is saved.
Outcome compare_until(const std::string& signal, const Words& call, const fs::path& out) {
  const std::string script = R"(
    signal=$1 out=$2; shift 2; "$@" & study=$!
    until compgen -G "$out/runs/*.json" >/dev/null || ! kill -0 $study; do sleep 0.01; done
    kill "-$signal" $study; wait $study)";
  return run_program(Words{"bash", "-c", script, "-", signal, out, build_dir() / "roadsense"} +
                     call);
}

class Stalls : public Policy {
  Walk plan(const AgentView& agent, const Inbox& /*inbox*/, Random& /*random*/) override {
    if (agent.id() == 2) throw std::runtime_error("out of fuel");
    return {};
  }
};

}  // namespace

TEST_CASE("runs.csv is the same on 1 thread, 2 threads and 4 ranks") {
  const Bench bench;
  const auto alone = bench.runs("one", kGrid + Words{"--threads", "1"});
  REQUIRE(alone.size() == 12);
  CHECK(alone[0].at("rmse") != alone[1].at("rmse"));
  CHECK(read_file(bench.scratch / "one/runs.csv").starts_with("policy,fleet.agents,seed,steps,"));
  CHECK(bench.runs("two", kGrid + Words{"--threads", "2"}) == alone);
  const auto outcome = run_on_ranks(4, bench.call("ranks", kGrid));
  if (!outcome) return;
  REQUIRE_MESSAGE(outcome->status == 0, outcome->err);
  CHECK(runs_without_timings(bench.scratch / "ranks") == alone);
  CHECK(outcome->out.find("Report:") == outcome->out.rfind("Report:"));
}

TEST_CASE("a study goes on after kill -9 and after Ctrl-C") {
  const Bench bench;
  const Words options = kGrid + Words{"--set", "time.duration=10h", "--threads", "1"};
  const auto whole = bench.runs("whole", options);
  for (const std::string signal : {"KILL", "INT"}) {
    const Outcome cut = compare_until(signal, bench.call(signal, options), bench.scratch / signal);
    REQUIRE(cut.status == (signal == "KILL" ? 137 : 130));
    CHECK_FALSE(fs::exists(bench.scratch / signal / "runs.csv"));
    const Outcome resumed = bench.compare(signal, options);
    CHECK(resumed.err.find("of 12 runs were saved earlier") != std::string::npos);
    CHECK(runs_without_timings(bench.scratch / signal) == whole);
  }
}

TEST_CASE("a study keeps its runs as it grows, and makes a damaged one again") {
  const Bench bench;
  bench.runs("study", {"--vary", "policy=random", "--vary", "fleet.agents=2", "--seeds", "2"});
  fs::resize_file(*fs::directory_iterator(bench.scratch / "study/runs"), 100);
  CHECK(bench.compare("study", kGrid).err.find("1 of 12 runs") != std::string::npos);
  CHECK(runs_without_timings(bench.scratch / "study") == bench.runs("fresh", kGrid));
}

TEST_CASE("a study refuses another scenario, changed data and a folder of the user's own") {
  Bench bench;
  bench.use_recorded_traffic();
  const Words options{"--vary", "policy=random", "--seeds", "2"};
  const auto before = bench.runs("study", options);
  const auto check_refused = [&](const std::string& out, const Words& more,
                                 const std::string& why) {
    const Outcome outcome = bench.compare(out, options + more);
    CHECK(outcome.status == 2);
    CHECK_MESSAGE(outcome.err.find(why) != std::string::npos, outcome.err);
  };
  check_refused("study", {"--set", "fleet.noise=5"}, "different scenario");
  std::string speeds = read_file(bench.scratch / "speeds.csv");
  bench.scratch.write("speeds.csv", speeds.replace(speeds.find("40,"), 2, "41"));
  check_refused("study", {}, "speeds.csv changed");
  CHECK(runs_without_timings(bench.scratch / "study") == before);
  bench.scratch.write("runs.csv", "mine");
  check_refused(".", {}, "would be overwritten");
}

TEST_CASE("a study's row is what run gives, and its scenario.yaml repeats it") {
  Bench bench;
  const auto rows = bench.runs("study", kGrid + Words{"--seed", "7"});
  REQUIRE(run_roadsense({"run", bench.scenario, "--set", "policy=random", "--set", "fleet.agents=3",
                         "--seed", "9", "--out", bench.scratch / "run"})
              .status == 0);
  const auto summary = nlohmann::json::parse(read_file(bench.scratch / "run/summary.json"));
  CHECK(std::stod(rows.back().at("rmse")) == summary.at("rmse").get<double>());
  // Every combination met the same truth on a seed, and another on the next.
  CHECK(rows[0].at("prior_rmse") == rows[9].at("prior_rmse"));
  CHECK(rows[0].at("prior_rmse") != rows[1].at("prior_rmse"));
  // Every figure is a metric, and every metric a figure.
  std::set<std::string> columns{"policy", "fleet.agents", "seed", "error"};
  for (const Metric& metric : known_metrics()) columns.emplace(metric.name);
  bench.runs("ahead", kGrid + Words{"--vary", "score={},{ahead: 2min}"});
  columns.emplace("score");
  const CsvRow first = read_csv(bench.scratch / "ahead/runs.csv").at(0);
  for (const auto& cell : first) CHECK_MESSAGE(columns.erase(cell.first) == 1, cell.first);
  CHECK(columns.empty());
  bench.scenario = bench.scratch / "study/scenario.yaml";
  CHECK(bench.runs("again", kGrid) == rows);
}

TEST_CASE("a policy differs from itself by exactly 0") {
  const Bench bench;
  const Outcome outcome =
      bench.compare("study", {"--vary", "policy=random,random", "--seeds", "4"});
  CHECK(outcome.out.find("cannot be separated from random") != std::string::npos);
  const CsvRow second = read_csv(bench.scratch / "study/ranking.csv").at(1);
  for (const char* column : {"difference", "difference_low", "difference_high"}) {
    CHECK(second.at(column) == "0");
  }
  CHECK(second.at("rank") == "1");
}

TEST_CASE("with nothing to vary, every policy is compared") {
  // And weighted stalest.
  CHECK(Bench().runs("study", {"--seeds", "1"}).size() == Registry().entries().size() + 1);
}

TEST_CASE("days repeat a study, and its intervals span them") {
  Bench bench;
  bench.use_recorded_traffic();
  const auto rows =
      bench.runs("study", {"--set", "compare.days=[2024-03-04, 2024-03-05, 2024-03-06]", "--vary",
                           "policy=random", "--seeds", "2", "--metric", "prior_rmse"});
  REQUIRE(rows.size() == 6);
  CHECK(rows[5].at("day") == "2024-03-06");
  // The days give 10, 10 and 40, whose standard error is 10. With 2 degrees of freedom t
  // is 4.30265.
  const CsvRow ranked = read_csv(bench.scratch / "study/ranking.csv").at(0);
  CHECK(std::stod(ranked.at("high")) == doctest::Approx(20 + 43.0265273));
}

TEST_CASE("a day with no data is refused before any run") {
  Bench bench;
  bench.use_recorded_traffic();
  const Outcome outcome =
      bench.compare("study", {"--set", "compare.days=[2024-03-05, 2024-04-05]"});
  CHECK(outcome.status == 2);
  CHECK_MESSAGE(outcome.err.find("2024-04-05") != std::string::npos, outcome.err);
  CHECK_FALSE(fs::exists(bench.scratch / "study"));
}

TEST_CASE("the paper's study gathers 960 observations with each method and fleet") {
  const Scratch scratch;
  // Joint searches of 6 and 8 agents would take most of the time.
  const Outcome outcome = run_roadsense({"compare", "paper", "--seeds", "1", "--baseline", "full",
                                         "--set", "policy.cap=100", "--out", scratch / "paper"});
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  const auto rows = read_csv(scratch / "paper/runs.csv");
  CHECK(rows.size() == 15);
  for (const CsvRow& row : rows) {
    CHECK(row.at("segments") == "775");
    CHECK(row.at("observations") == "960");
    CHECK(std::stod(row.at("rmse")) < std::stod(row.at("prior_rmse")));
  }
}

TEST_CASE("the example's own policy is compared, and run again once its program changes") {
  const Bench bench;
  const fs::path program = bench.scratch / "own_policy";
  fs::copy(build_dir() / "own_policy", program);
  const Words policies{"--vary", "policy=chase-jams,{name: chase-jams, curiosity: 0},patrol"};
  const Words call = Words{program} + bench.call("study", policies + Words{"--seeds", "2"});
  const Outcome outcome = run_program(call);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  const auto rows = runs_without_timings(bench.scratch / "study");
  REQUIRE(rows.size() == 6);
  CHECK(rows[0].at("policy") == "chase-jams");
  CHECK(rows[0].at("rmse") != rows[2].at("rmse"));
  CHECK(rows[5] == bench.runs("built-in", {"--vary", "policy=patrol", "--seeds", "2"}).at(1));

  CHECK(run_program(call).err.find("6 of 6 runs were saved") != std::string::npos);
  std::ofstream(program, std::ios::app) << "rebuilt";
  const std::string said = run_program(call).err;
  CHECK(said.find("2 of 6 runs were saved earlier and are kept; 4 will") != std::string::npos);
  CHECK(said.find("4 saved runs came from an earlier state of your own") != std::string::npos);
  CHECK(runs_without_timings(bench.scratch / "study/earlier/1") == rows);
}

TEST_CASE("a failed run sinks no other") {
  const Bench bench;
  Registry registry;
  registry.add<Stalls>("stalls");
  const Words words = bench.call(
      "study", {"--vary", "policy=stalls,random", "--vary", "fleet.agents=2,3", "--seeds", "1"});
  CHECK(run_with(registry, words) == 1);
  const auto rows = runs_without_timings(bench.scratch / "study");
  REQUIRE(rows.size() == 4);
  for (std::size_t i = 0; i < rows.size(); ++i) CHECK(rows[i].at("rmse").empty() == (i == 1));
  CHECK(rows[1].at("error").find("out of fuel") != std::string::npos);
  CHECK(read_file(bench.scratch / "study/report.html").find("out of fuel") != std::string::npos);
}

TEST_CASE("a slip in the call shows before anything is written") {
  const Bench bench;
  for (const Words& options : std::vector<Words>{{"--vary", "policy"},
                                                 {"--vary", "policy="},
                                                 {"--vary", "policy=random,patorl"},
                                                 {"--vary", "fleet.agnets=1,2"},
                                                 {"--vary", "seed=1,2"},
                                                 {"--vary", "fusion=full", "--vary", "fusion=sod"},
                                                 {"--seeds", "0"},
                                                 {"--seeds", "99999999999"},
                                                 {"--metric", "rsme"},
                                                 {"--baseline", "nobody"},
                                                 {"--target", "rmse=8", "--seeds", "1"},
                                                 {"--set", "fleet.start=[nowhere]"}}) {
    CAPTURE(options[1]);
    CHECK(bench.compare("study", options).status == 2);
    CHECK_FALSE(fs::exists(bench.scratch / "study"));
  }
}

TEST_CASE("the scenario's own policy keeps its parameters among the others") {
  const Bench bench;
  const auto rmse = [&](const std::string& out, const Words& options) {
    return bench.runs(out, options + Words{"--seeds", "1", "--set", "fusion=d2fas-plus"})
        .at(0)
        .at("rmse");
  };
  for (const std::string policy :
       {"{name: greedy-variance, lookahead: 1}", "{name: max-entropy, replan: true}"}) {
    const std::string name = policy.substr(7, policy.find(',') - 7);
    const std::string kept =
        rmse(name + "-kept", {"--set", "policy=" + policy, "--vary", "policy=" + name + ",random"});
    CHECK(kept == rmse(name + "-stated", {"--vary", "policy=" + policy}));
    CHECK(kept != rmse(name + "-plain", {"--vary", "policy=" + name}));
  }
}

TEST_CASE("policies that no agent would follow are not ranked") {
  const Bench bench;
  const Outcome outcome = bench.compare("out", {"--set", "fleet=[{agents: 2, policy: random}]"});
  CHECK(outcome.status == 2);
  CHECK(outcome.err.find("fleet.0.policy") != std::string::npos);
}
