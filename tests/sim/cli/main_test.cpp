#include <doctest/doctest.h>

#include "tests/sim/cli/results.hpp"

namespace roadsense::test {

using doctest::Contains;

TEST_CASE("every command has help with an example") {
  const std::string overview = succeed({"--help"});
  for (const std::string name :
       {"run", "view", "compare", "predict", "fit", "regress", "inspect", "init"}) {
    CHECK(overview.c_str() == Contains(("roadsense " + name + " ").c_str()));
    CHECK(succeed({name, "--help"}).c_str() == Contains(("Example:\n  roadsense " + name).c_str()));
  }
  CHECK(succeed({"--version"}).starts_with("roadsense 1."));
}

TEST_CASE("a bad call gets status 2 and its cause") {
  CHECK(refusal({}).c_str() == Contains("Usage"));
  CHECK(refusal({"predcit"}).c_str() == Contains("did you mean 'predict'?"));
  CHECK(refusal({"init", "nowhere.osm"}) == "nowhere.osm: no such file or folder\n");
  CHECK(refusal({"run", ".", "--out", "x"}).c_str() == Contains("is a folder"));
  CHECK(refusal({"run", "city"}).c_str() == Contains("--out"));
  CHECK(refusal({"run", "city", "--out", "x", "--seed", "-1"}).c_str() == Contains("--seed"));
  CHECK(refusal({"run", "city", "--out", "x", "--threads", "0"}).c_str() == Contains("--threads"));
  CHECK(refusal({"run", "--set", "seed", "city", "--out", "x"}).c_str() == Contains("KEY=VALUE"));
}

}  // namespace roadsense::test
