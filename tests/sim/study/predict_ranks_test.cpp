#include <doctest/doctest.h>

#include "tests/sim/study/studies.hpp"

using namespace roadsense::test;

TEST_CASE("predict writes the same bytes on 1 thread and on 3 ranks") {
  const Scratch scratch;
  const auto golden = source_dir() / "tests/golden/changing";
  for (const std::string fusion : {"d2fas", "d2fas-plus"}) {
    CAPTURE(fusion);
    const Words call{
        "predict", golden / "scenario.yaml", "--observations", golden / "observations.csv",
        "--set",   "fusion=" + fusion,       "--every",        "5min"};
    REQUIRE(run_roadsense(call + Words{"--threads", "1", "--out", scratch / "alone"}).status == 0);
    const auto outcome = run_on_ranks(3, call + Words{"--out", scratch / "ranks"});
    if (!outcome) return;
    REQUIRE_MESSAGE(outcome->status == 0, outcome->err);
    CHECK(read_file(scratch / "ranks/fields.csv") == read_file(scratch / "alone/fields.csv"));
  }
}
