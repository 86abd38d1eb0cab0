// No command loses a file, whatever it is asked and however it ends.
#include <doctest/doctest.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "core/base/interrupt.hpp"
#include "sim/io/output/output_file.hpp"
#include "sim/io/output/staged_output.hpp"
#include "tests/sim/cli/results.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace roadsense::test {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;
using Words = std::vector<std::string>;

const std::string kTiny = R"(
network: {generate: {kind: city, segments: 60}}
time: {duration: 10min, step: 1min}
fleet: {agents: 2}
policy: random
model: {support: 8, kernel: euclidean, mean: 30, signal_sd: 8, local_sd: 4, flicker_sd: 1,
        noise_sd: 3, length_scale: 300m, memory: 30min}
)";

Words regress(const Scratch& scratch, const Words& outputs) {
  Words words{"regress", "--train", scratch.write("train.svg", "x,y\n0,1\n1,2\n2,1\n3,0\n"),
              "--query", scratch.write("query.csv", "x\n1.5\n")};
  words.insert(words.end(), outputs.begin(), outputs.end());
  return words;
}

/// Runs `script` in bash, with the program and its arguments as "$@".
Outcome in_shell(const std::string& script, Words arguments) {
  arguments.insert(arguments.begin(), {"bash", "-c", script, "-", build_dir() / "roadsense"});
  return run_program(arguments);
}

Words hidden_in(const fs::path& folder) {
  Words names;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (path.filename().string().starts_with('.')) names.push_back(path.filename());
  }
  return names;
}

}  // namespace

TEST_CASE("no command replaces a file that it reads") {
  const Scratch scratch;
  const std::string study = scratch / "s";
  succeed({"compare", scratch.write("tiny.yaml", kTiny), "--vary", "policy=random", "--seeds", "1",
           "--out", study});
  const std::string scenario = scratch.write("s/scenario.yaml", kTiny);
  const std::string records = scratch.write("records.png", "time,agent,segment,speed\n");
  fs::create_symlink(scenario, scratch / "link.png");
  for (const Words& call :
       {Words{"compare", scenario, "--out", study},
        Words{"compare", scenario, "--out", study + "/../s/"},
        Words{"fit", scenario, "--observations", records, "--out", records},
        Words{"match", scenario, "--observations", records, "--out", records},
        Words{"predict", scenario, "--observations", scratch.write("p/field.csv", ""), "--out",
              scratch / "p"},
        Words{"place", scenario, "--existing", scratch.write("d/detectors.csv", ""), "--out",
              scratch / "d"},
        Words{"view", scenario, "--screenshot", scratch / "link.png"},
        regress(scratch, {"--out", scratch / "a.csv", "--plot", scratch / "train.svg"})}) {
    CHECK(refusal(call).c_str() == Contains("is an input"));
  }
  CHECK(read_file(scenario) == kTiny);
}

TEST_CASE("no command takes another's result for an earlier one of its own") {
  const Scratch scratch;
  const std::string scenario = scratch.write("tiny.yaml", kTiny);
  const std::vector<Words> commands{{"run"},
                                    {"predict", "--observations", scratch / "run/observations.csv"},
                                    {"compare", "--vary", "policy=random", "--seeds", "1"},
                                    {"place", "--count", "1"}};
  const auto into = [&](Words call, const Words& owner) {
    call.insert(call.end(), {scenario, "--out", scratch / owner[0]});
    return call;
  };
  for (const Words& owner : commands) {
    succeed(into(owner, owner));
    const auto before = folder_content(scratch / owner[0]);
    for (const Words& other : commands) {
      if (other == owner) continue;
      CAPTURE(owner[0]);
      CAPTURE(other[0]);
      // A study and a prediction have no name in common, and may share a folder.
      const Outcome outcome = run_roadsense(into(other, owner));
      CHECK((outcome.status == 0 || outcome.err.find("overwritten") != std::string::npos));
      CHECK(std::ranges::includes(folder_content(scratch / owner[0]), before));
    }
  }
}

TEST_CASE("a user's own file stays, beside a result that never had one of its name") {
  for (const std::string earlier : {"new", "release-1/run", "release-2/generated"}) {
    CAPTURE(earlier);
    const Scratch scratch;
    const Words run{"run", scratch.write("tiny.yaml", kTiny), "--out", scratch / "run"};
    earlier == "new" ? void(succeed(run))
                     : fs::copy(source_dir() / "tests/fixtures" / earlier, scratch / "run");
    const Words own{"map.svg", "beliefs.csv", "field.geojson", "travel-times.csv"};
    for (const std::string& name : own) scratch.write("run/" + name, "mine");
    succeed(run);
    for (const char* more : {"--svg", "--beliefs", "--set=score.routes=[[s1, s9]]"}) {
      Words call = run;
      call.emplace_back(more);
      CHECK(refusal(call).c_str() == Contains("would be overwritten"));
    }
    for (const std::string& name : own) CHECK(read_file(scratch / "run" / name) == "mine");
  }
}

TEST_CASE("a result is replaced whole, and its list cannot lead out of its folder") {
  const Scratch scratch;
  const std::string scenario = scratch.write("tiny.yaml", kTiny);
  succeed({"run", scenario, "--svg", "--out", scratch / "run"});
  auto summary = nlohmann::json::parse(read_file(scratch / "run/summary.json"));
  CHECK(summary["files"].size() == folder_content(scratch / "run").size());
  summary["files"].push_back("../notes.txt");
  scratch.write("run/summary.json", summary.dump());
  scratch.write("notes.txt", "mine");
  succeed({"run", scenario, "--out", scratch / "run"});
  CHECK_FALSE(fs::exists(scratch / "run/map.svg"));
  CHECK(fs::exists(scratch / "notes.txt"));
}

TEST_CASE("a command clears no staging folder but those of its own output") {
  const Scratch scratch;
  const std::string scenario = scratch.write("tiny.yaml", kTiny);
  Outputs outputs({});
  const fs::path staged = outputs.folder(scratch / "d") / "half.txt";
  write_file(staged, "half");
  // As another machine sees it, where a lock holds on one only.
  fs::remove(staged.parent_path() / ".roadsense-lock");
  succeed({"run", scenario, "--out", scratch / "d/second"});
  succeed(regress(scratch, {"--out", scratch / "d/answer.csv"}));
  CHECK(fs::exists(staged));
}

TEST_CASE("a move that fails is undone and reported, even where SIGCHLD is ignored") {
  const Scratch scratch;
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  CHECK_THROWS_AS(
      move_together({{scratch.write("a", "a"), scratch / "b"}, {scratch / "none", scratch / "c"}}),
      std::system_error);
  std::signal(SIGCHLD, before);
  CHECK(folder_content(scratch.path()) == std::map<std::string, std::string>{{"a", "a"}});
}

TEST_CASE("a film that cannot be written whole is status 1, and the earlier one stays") {
  const Scratch scratch;
  for (const std::string name : {"f.mp4", "f.gif"}) {
    const Outcome limited =
        in_shell(R"(ulimit -f 8; exec "$@")", {"view", scratch.write("tiny.yaml", kTiny), "--size",
                                               "400x300", "--record", scratch.write(name, "good")});
    CHECK(limited.status == 1);
    CHECK(read_file(scratch / name) == "good");
  }
}

TEST_CASE("two results do not go to one path") {
  const Scratch scratch;
  fs::create_directory_symlink(scratch.path(), scratch / "here");
  for (const char* same : {"a.svg", "./a.svg", "here/a.svg", "a.svg/b.svg"}) {
    CHECK(
        refusal(regress(scratch, {"--out", scratch / "a.svg", "--plot", scratch / same})).c_str() ==
        Contains("two results"));
  }
  CHECK_FALSE(fs::exists(scratch / "a.svg"));
}

TEST_CASE("a file named outright is replaced, through a link and with its permissions") {
  const Scratch scratch;
  const fs::path notes = scratch.write("notes.csv", "mine");
  fs::permissions(notes, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(notes, scratch / "link.csv");
  fs::create_hard_link(notes, scratch / "reader");
  succeed(regress(scratch, {"--out", scratch / "link.csv"}));
  CHECK(read_file(notes).starts_with("mean,sd"));
  CHECK(fs::status(notes).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  // Nothing was written into the earlier file, so whoever was reading it saw it whole.
  CHECK(read_file(scratch / "reader") == "mine");
}

TEST_CASE("a file that keeps its earlier versions replaces none of them") {
  const Scratch scratch;
  for (const char* text : {"first", "second", "third"}) {
    Outputs outputs({});
    StagedFile& file = outputs.file(scratch / "s.yaml");
    write_file(file.path(), text);
    file.keep_earlier();
    outputs.commit();
  }
  CHECK(read_file(scratch / "s.earlier-1.yaml") == "first");
  CHECK(read_file(scratch / "s.earlier-2.yaml") == "second");
  CHECK(read_file(scratch / "s.yaml") == "third");
}

TEST_CASE("a folder is locked while a command writes there, and live staging is left alone") {
  const Scratch scratch;
  const std::string scenario = scratch.write("tiny.yaml", kTiny);
  const std::string out = scratch / "out";
  {
    Outputs outputs({});
    StagedFolder& folder = outputs.folder(out);
    folder.claim("first.txt");
    write_file(folder / "first.txt", "whole");
    for (const char* command : {"run", "compare"}) {
      CHECK(refusal({command, scenario, "--out", out}).c_str() == Contains("is locked"));
    }
    outputs.commit();
  }
  succeed({"run", scenario, "--out", out});
  CHECK(read_file(scratch / "out/first.txt") == "whole");
}

TEST_CASE("the next run clears what a killed one left, and is not blocked by its lock") {
  const Scratch scratch;
  const std::string scenario = scratch.write("tiny.yaml", kTiny);
  const std::string out = scratch / "out";
  const Outcome killed = in_shell(R"("$@" & run=$!
      until compgen -G "${*: -1}/.roadsense-*/metrics.csv" || ! kill -0 $run; do sleep 0.01; done
      kill -KILL $run; wait $run)",
                                  {"run", scenario, "--set", "time.duration=3000d", "--out", out});
  REQUIRE(killed.status == 137);
  REQUIRE_FALSE(hidden_in(out).empty());
  scratch.write("out/.roadsense-backup/metrics.csv", "");
  succeed({"run", scenario, "--out", out});
  CHECK(hidden_in(scratch.path()) == Words{".roadsense-backup"});
}

TEST_CASE("a size limit or a full disk is status 1 with the cause, and the earlier result stays") {
  const Scratch scratch;
  const std::string scenario = scratch.write("tiny.yaml", kTiny);
  const std::string out = scratch / "out";
  succeed({"run", scenario, "--out", out});
  const auto before = folder_content(out);
  // The long run would take hours if the fault showed only at its end.
  for (const char* duration : {"time.duration=5min", "time.duration=3000d"}) {
    const Outcome limited =
        in_shell(R"(ulimit -f 4; exec "$@")", {"run", scenario, "--set", duration, "--out", out});
    CHECK(limited.status == 1);
    CHECK(limited.err.c_str() == Contains("File too large"));
    CHECK(limited.err.find(".roadsense-") == std::string::npos);
    CHECK(folder_content(out) == before);
  }
  const Outcome full = run_roadsense(regress(scratch, {"--out", "/dev/full"}));
  CHECK(full.status == 1);
  CHECK(full.err.c_str() == Contains("No space left on device"));
}

TEST_CASE("after a request to stop, nothing is moved into place") {
  const Scratch scratch;
  {
    Outputs outputs({});
    StagedFolder& folder = outputs.folder(scratch / "new/out");
    folder.claim("a");
    write_file(folder / "a", "text");
    set_interrupted(true);
    CHECK_THROWS_AS(outputs.commit(), Interrupted);
    set_interrupted(false);
  }
  CHECK(fs::is_empty(scratch.path()));
}

TEST_CASE("a scenario in Windows-1252 is refused for its encoding, unless only comments differ") {
  const Scratch scratch;
  const std::string message =
      refusal({"inspect", scratch.write("a.yaml", "name: K\xF6ln\n" + kTiny)});
  CHECK(message.c_str() == Contains("a.yaml:1:7: the text's encoding is not UTF-8"));
  succeed({"inspect", scratch.write("b.yaml", "# K\xF6ln\nname: K\xC3\xB6ln\n" + kTiny)});
  const std::string roads = "<osm><way id='1'><tag k='name' v='K\xF6lner Weg'/></way></osm>";
  CHECK(refusal({"inspect", scratch.write("a.osm", roads)}).c_str() == Contains("not UTF-8"));
}

TEST_CASE("a run can be repeated though its files' names are not UTF-8") {
  const Scratch scratch;
  const std::string roads = scratch.write(
      "K\xF6ln/town.osm", read_file(source_dir() / "tests/fixtures/release-1/town.osm"));
  succeed({"run", scratch.write("K\xF6ln.yaml", kTiny), "--set", "network={file: " + roads + "}",
           "--out", scratch / "first"});
  succeed({"run", scratch / "first/scenario.yaml", "--out", scratch / "again"});
  CHECK(read_file(scratch / "again/field.csv") == read_file(scratch / "first/field.csv"));
}

}  // namespace roadsense::test
