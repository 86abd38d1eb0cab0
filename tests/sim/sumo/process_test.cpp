// SUMO from the command line: its files, its faults and its process.
#include <doctest/doctest.h>

#include "tests/sim/cli/results.hpp"
#include "tests/sim/study/studies.hpp"
#include "tests/sim/sumo/grid_town.hpp"
#include "tests/support/program.hpp"

namespace roadsense::test {
namespace {

bool holds(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// Starts a long run, and goes on with `script` once SUMO is simulating. That has the two process
/// ids as $run and $sumo.
Outcome during_a_run(const GridTown& town, const std::string& script) {
  const std::string start = R"(cd "$1"; mkdir tmp
    TMPDIR=$PWD/tmp "$2" run town.sumocfg --set time.duration=200h --out out & run=$!
    for _ in $(seq 600); do [[ -s $(echo tmp/*/summary.xml) ]] && break; sleep 0.05; done
    sumo=$(grep -ls "^PPid:.$run$" /proc/[0-9]*/status | cut -d/ -f3)
    [[ -n $sumo ]] || { kill $run; exit 99; }
  )";
  return run_program({"bash", "-c", start + script, "-", town.path(), build_dir() / "roadsense"});
}

const std::string kSummary = R"(<summary-output value="summary.xml"/>)";

TEST_CASE("run, inspect and init take a .sumocfg, and a run's scenario repeats it") {
  const GridTown town;
  CHECK(holds(succeed({"inspect", town.config()}), "segments         48"));
  const auto starter = town.write("starter.yaml", succeed({"init", town.config()}));
  CHECK(holds(succeed({"run", starter, "--out", town / "starter"}),
              "SUMO's traffic, given demand: 230 trips"));

  CHECK(holds(succeed({"run", town.config(), "--set", "time.start=5min", "--set",
                       "traffic.made_up=true", "--out", town / "first"}),
              "made-up demand"));
  succeed({"run", town / "first/scenario.yaml", "--out", town / "again"});
  CHECK(summary_figure(town / "first", "steps") == 15);
  CHECK(read_file(town / "first/segments.csv") == read_file(town / "again/segments.csv"));
}

TEST_CASE("further arguments and the scale reach SUMO, and an open end follows the last trip") {
  const GridTown town;
  succeed({"run", town.config(), "--set", "traffic.sumo_args=[--end, -1, --step-length, 0.5]",
           "--set", "traffic.scale=0.5", "--out", town / "out"});
  CHECK(summary_figure(town / "out", "traffic_trips") == doctest::Approx(115).epsilon(0.03));
  CHECK(summary_figure(town / "out", "steps") == 35);
}

TEST_CASE("compare runs many at once with the same results, and a changed route file is noticed") {
  const GridTown town(R"(<random value="true"/>)");
  const auto compare = [&](const char* threads, const char* out) {
    return Words{"compare",   town.config(), "--vary", "policy=patrol,random",
                 "--seeds",   "2",           "--set",  "time.duration=5min",
                 "--threads", threads,       "--out",  town / out};
  };
  const auto column = [&](const char* out, const char* name) {
    return read_columns(town / out / "runs.csv").at(name);
  };
  succeed(compare("1", "one"));
  const auto errors = column("one", "rmse");
  CHECK(column("one", "traffic_trip_time")[0] != column("one", "traffic_trip_time")[1]);
  succeed(compare("4", "four"));
  CHECK(column("four", "rmse") == errors);
  if (run_on_ranks(2, compare("1", "ranks"))) CHECK(column("ranks", "rmse") == errors);

  town.write("town.rou.xml",
             R"(<routes><flow id="f" end="600" period="9" from="A0B0" to="B0C0"/></routes>)");
  CHECK((run_roadsense(compare("1", "one")).status == 2 || column("one", "rmse") != errors));
}

TEST_CASE("no output that the configuration names is written or deleted") {
  const Scratch elsewhere;
  const auto detector = elsewhere.write("detector.xml", "mine");
  const GridTown town(
      kSummary +
      R"(<log value="log.txt"/><fcd-output value="fcd.xml.gz"/><additional-files value="more.add.xml"/>
    <save-state.period value="60"/><save-state.period.keep value="1"/><save-state.suffix value=".xml"/>)");
  town.write("more.add.xml",
             R"(<additional><inductionLoop id="d" lane="A1B1_0" pos="9" period="60" file=")" +
                 detector.string() + R"("/></additional>)");
  for (const char* name : {"summary.xml", "log.txt", "state_60.00.xml"}) town.write(name, "mine");
  const auto before = folder_content(town.path());
  succeed({"run", town.config(), "--set", "time.duration=5min", "--out", elsewhere / "out"});
  CHECK(folder_content(town.path()) == before);
  CHECK(read_file(detector) == "mine");
}

TEST_CASE("SUMO's refusal is passed on, and the earlier result stays") {
  const GridTown town;
  succeed({"run", town.config(), "--set", "time.duration=2min", "--out", town / "out"});
  const auto before = folder_content(town / "out");
  const auto refused = [&](const std::string& change) {
    return refusal({"run", town.config(), "--set", change, "--out", town / "out"});
  };
  CHECK(holds(refused("traffic.sumo_args=[--no-such-thing]"), "no-such-thing"));
  CHECK(holds(refused("traffic.sumo_args=[--output-prefix, x]"), "output-prefix"));
  CHECK(holds(refused("traffic.sumo_args=[--mesosim]"), "microscopic"));
  CHECK(holds(refused("traffic.incident_rate=2"), "takes no"));
  CHECK(holds(refused("time.start=2h"), "ends at 1200"));
  CHECK(holds(refused("network.generate=city"), "has no edge"));
  // It reads routes as it goes, so this one stops it late in the run.
  town.write(
      "town.rou.xml",
      R"(<routes><trip id="a" depart="600" from="A0B0" to="B0C0"/><trip id="b" depart="900" from="A0B0" to="B0C0"/>
    <trip id="c" depart="901" from="nowhere" to="B0C0"/></routes>)");
  CHECK(holds(refused("seed=2"), "nowhere"));
  CHECK(folder_content(town / "out") == before);
}

TEST_CASE("a run says so when SUMO dies") {
  const GridTown town(kSummary);
  const Outcome outcome = during_a_run(town, "kill -9 $sumo; wait $run");
  CHECK(outcome.status == 1);
  CHECK(holds(outcome.err, "SUMO died"));
  CHECK_FALSE(exists(town / "out/summary.json"));
  CHECK(is_empty(town / "tmp"));
}

TEST_CASE("SUMO has no socket but the run's, and ends when the run is killed") {
  const GridTown town(kSummary + R"(<remote-port value="48813"/>)");
  const Outcome outcome = during_a_run(town, R"(find /proc/$sumo/fd -lname 'socket:*' | wc -l
    kill -9 $run
    for _ in $(seq 100); do grep -qs '^State:.[^Z]' /proc/$sumo/status || exit 0; sleep 0.05; done
    kill -9 $sumo; exit 1)");
  CHECK(outcome.status == 0);
  CHECK(outcome.out == "1\n");
  CHECK(is_empty(town / "tmp"));
}

TEST_CASE("a build without the SUMO part says what is missing") {
  const GridTown town;
  for (const auto& file : std::filesystem::directory_iterator(build_dir() / "sim")) {
    if (file.path().filename().string().starts_with("libroadsense_headless"))
      copy_file(file, town.path() / file.path().filename());
  }
  const Outcome outcome =
      run_program({"env", "LD_LIBRARY_PATH=" + town.path().string(), build_dir() / "roadsense",
                   "run", town.config(), "--out", town / "out"});
  CHECK(outcome.status == 2);
  CHECK(holds(outcome.err, "install Debian's sumo"));
}

}  // namespace
}  // namespace roadsense::test
