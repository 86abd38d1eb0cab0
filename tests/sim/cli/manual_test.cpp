// Follows a page as a reader would, in an empty folder. Each `sh` block is run. A `yaml` block
// whose first line is `# NAME.yaml` is saved under that name, and any other must be a whole
// scenario.
#include <doctest/doctest.h>

#include <sstream>

#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace roadsense::test {
namespace {

namespace fs = std::filesystem;

struct Block {
  std::string language;
  std::string text;
};

std::vector<Block> code_blocks(const fs::path& page) {
  std::vector<Block> blocks;
  std::istringstream lines(read_file(page));
  bool inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      inside = !inside;
      if (inside) blocks.push_back({line.substr(3)});
    } else if (inside) {
      blocks.back().text += line + '\n';
    }
  }
  return blocks;
}

/// Nobody is there to close a window, so `view` draws its picture into a file.
constexpr const char* kProgram = R"(#!/bin/bash
if [[ $1 == view && $* != *--screenshot* && $* != *--record* ]]; then
  set -- "$@" --screenshot window.png
fi
exec "$BUILD/roadsense" "$@"
)";

/// `./dev` is what runs this test, so here it only has to know the command.
constexpr const char* kDev = R"(#!/bin/bash
"$SOURCE/dev" help | grep "^  $1 "
)";

class Reader {
 public:
  explicit Reader(fs::path data) : data_(std::move(data)) {
    fs::copy(data_ / "networks/osm/Helsinki.osm.pbf", folder_ / "town.osm.pbf");
    fs::copy(data_ / "porto-alegre/porto-alegre.osm.pbf", folder_.path());
    fs::copy(data_ / "porto-alegre/gtfs.zip", folder_.path());
    for (const char* shipped : {"scenarios", "examples"}) {
      fs::copy(source_dir() / shipped, folder_ / shipped, fs::copy_options::recursive);
    }
    for (const fs::path& script :
         {folder_.write("build/roadsense", kProgram), folder_.write("dev", kDev)}) {
      fs::permissions(script, fs::perms::owner_all);
    }
  }

  /// Returns how many blocks it acted on.
  int follow(const std::string& page) const {
    int followed = 0;
    for (const Block& block : code_blocks(source_dir() / page)) {
      if (block.language == "yaml") {
        take_scenario(block.text);
      } else if (block.language == "sh") {
        run(block.text);
      } else {
        continue;
      }
      ++followed;
    }
    return followed;
  }

 private:
  void take_scenario(const std::string& yaml) const {
    const std::string first_line = yaml.substr(0, yaml.find('\n'));
    if (first_line.starts_with("# ") && first_line.ends_with(".yaml")) {
      folder_.write(first_line.substr(2), yaml);
    } else {
      folder_.write("shown.yaml", yaml);
      run("roadsense run shown.yaml --set time.duration=5min --out results/shown");
    }
  }

  void run(const std::string& script) const {
    const Outcome outcome =
        run_program({"env", "--chdir", folder_.path(), "BUILD=" + build_dir().string(),
                     "SOURCE=" + source_dir().string(), "ROADSENSE_TEST_DATA=" + data_.string(),
                     "bash", "-euo", "pipefail", "-c", "PATH=$PWD/build:$PATH\n" + script});
    CHECK_MESSAGE(outcome.status == 0, script, outcome.err);
  }

  fs::path data_;
  Scratch folder_;
};

}  // namespace

TEST_CASE("the commands and scenarios of the README work") {
  if (const auto data = real_data(".")) CHECK(Reader(*data).follow("README.md") > 0);
}

TEST_CASE("the commands and scenarios of the tutorial work") {
  if (const auto data = real_data(".")) CHECK(Reader(*data).follow("docs/tutorial.md") > 0);
}

}  // namespace roadsense::test
