// A study's folder, opened by code other than that which made it.
#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <roadsense/policy.hpp>
#include <string>

#include "tests/sim/study/studies.hpp"

namespace roadsense::test {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;

std::map<fs::path, std::string> files_in(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const auto& file : fs::recursive_directory_iterator(folder)) {
    if (file.is_regular_file()) files[file.path().lexically_relative(folder)] = read_file(file);
  }
  return files;
}

class Stays : public Policy {
  Walk plan(const AgentView& /*agent*/, const Inbox& /*inbox*/, Random& /*random*/) override {
    return {};
  }
};

}  // namespace

TEST_CASE("a study of release 1 is kept whole, and run again beside it") {
  const fs::path kept = source_dir() / "tests/fixtures/release-1";
  const Scratch scratch;
  const fs::path study = scratch / "study";
  fs::copy(kept / "comparison", study, fs::copy_options::recursive);
  const Words call{"compare", kept / "comparison.yaml", "--seeds", "2", "--out"};
  const Outcome outcome = run_roadsense(call + Words{study});
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(outcome.err.c_str() == Contains("4 saved runs came from another build (roadsense 1.0.0)"));
  CHECK(outcome.err.c_str() == Contains((study / "earlier/1").c_str()));
  CHECK(outcome.err.c_str() == Contains("0 of 4 runs were saved earlier and are kept; 4 will"));
  CHECK((files_in(study / "earlier/1") == files_in(kept / "comparison")));

  REQUIRE(run_roadsense(call + Words{scratch / "fresh"}).status == 0);
  CHECK(runs_without_timings(study) == runs_without_timings(scratch / "fresh"));
  for (const char* table : {"runs.csv", "ranking.csv"}) {
    const CsvRow now = read_csv(study / table).at(0);
    const CsvRow then = read_csv(kept / "comparison" / table).at(0);
    for (const auto& cell : then) CHECK_MESSAGE(now.contains(cell.first), cell.first);
  }
  CHECK(run_roadsense(call + Words{study}).err.c_str() == Contains("4 of 4 runs were saved"));
  CHECK_FALSE(fs::exists(study / "earlier/2"));
}

TEST_CASE("a built-in policy is run again once its library changes, but not when that moves") {
  const Scratch scratch;
  const Words call{"compare", scratch.write("city.yaml", kSmallCity),
                   "--vary",  "policy=random",
                   "--seeds", "2",
                   "--out",   scratch / "study"};
  REQUIRE(run_roadsense(call).status == 0);
  const auto before = files_in(scratch / "study");
  const fs::path library = fs::canonical(build_dir() / "core/libroadsense_core.so");
  fs::copy(library, scratch.path());
  const Words with_copy =
      Words{"env", "LD_LIBRARY_PATH=" + scratch.path().string(), build_dir() / "roadsense"} + call;
  CHECK(run_program(with_copy).err.c_str() == Contains("2 of 2 runs were saved"));
  std::ofstream(scratch / library.filename(), std::ios::app) << "rebuilt";
  CHECK(run_program(with_copy).err.c_str() == Contains("0 of 2 runs were saved"));
  CHECK((files_in(scratch / "study/earlier/1") == before));
  CHECK(files_in(scratch / "study/runs").size() == 2);
}

TEST_CASE("a plug-in policy is run again once its revision changes") {
  const Scratch scratch;
  const auto agents_made = [&](const std::string& revision) {
    int made = 0;
    Registry registry;
    const auto make = [&made](const Settings& /*settings*/) {
      ++made;
      return std::make_unique<Stays>();
    };
    registry.add({"plug-in", {}, make, revision});
    REQUIRE(run_with(registry, {"compare", scratch.write("city.yaml", kSmallCity), "--vary",
                                "policy=plug-in,random", "--seeds", "1", "--threads", "1", "--out",
                                scratch / "study"}) == 0);
    return made;
  };
  CHECK(agents_made("first") == 2);
  CHECK(agents_made("first") == 0);
  CHECK(agents_made("second") == 2);
}

TEST_CASE("a study of a later release is refused, and left as it is") {
  const Scratch scratch;
  scratch.write("study/study.json", R"({"format_version": 99, "program": "9.0.0"})");
  const Outcome outcome = run_roadsense(
      {"compare", scratch.write("city.yaml", kSmallCity), "--out", scratch / "study"});
  CHECK(outcome.status == 2);
  CHECK(outcome.err.c_str() == Contains("later release of roadsense, 9.0.0"));
  CHECK(files_in(scratch / "study").size() == 1);
}

}  // namespace roadsense::test
