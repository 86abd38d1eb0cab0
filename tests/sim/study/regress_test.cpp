#include <doctest/doctest.h>

#include "tests/sim/study/studies.hpp"

using namespace roadsense::test;

namespace {

Words cosine_call(const std::string& methods, const std::filesystem::path& out) {
  const auto folder = source_dir() / "examples/cosine";
  return {"regress",
          "--train",
          folder / "train.csv",
          "--query",
          folder / "query.csv",
          "--support-file",
          folder / "support.csv",
          "--method",
          methods,
          "--blocks",
          "5",
          "--signal-sd",
          "1",
          "--length-scale",
          "0.5",
          "--noise-sd",
          "0.1",
          "--out",
          out};
}

}  // namespace

TEST_CASE("the documented cosine command prints errors and speed-ups, and draws the three") {
  const Scratch scratch;
  const Outcome outcome = run_roadsense(cosine_call("full,pitc,d2fas", scratch / "out.csv") +
                                        Words{"--plot", scratch / "plot.svg"});
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  for (const char* text : {"speed-up", "0.009296", "0.216680"}) {
    CHECK_MESSAGE(outcome.out.find(text) != std::string::npos, outcome.out);
  }
  CHECK(read_csv(scratch / "out.csv").size() == 90);
  for (const char* text : {">full<", ">pitc<", ">d2fas<", ">data<", ">support points<"}) {
    CHECK(read_file(scratch / "plot.svg").find(text) != std::string::npos);
  }
  REQUIRE(
      run_roadsense(cosine_call("pic", scratch / "out.csv") + Words{"--plot", scratch / "plot.png"})
          .status == 0);
  CHECK(read_file(scratch / "out.csv").starts_with("mean,sd\n"));
  CHECK(read_file(scratch / "plot.png").starts_with("\x89PNG"));
}

TEST_CASE("regress writes the same bytes on 1 thread and on 4 ranks") {
  const Scratch scratch;
  const std::string methods = "d2fas,d2fas-plus,local,sod";
  REQUIRE(
      run_roadsense(cosine_call(methods, scratch / "alone.csv") + Words{"--threads", "1"}).status ==
      0);
  const auto outcome = run_on_ranks(4, cosine_call(methods, scratch / "ranks.csv"));
  if (!outcome) return;
  REQUIRE_MESSAGE(outcome->status == 0, outcome->err);
  CHECK(read_file(scratch / "ranks.csv") == read_file(scratch / "alone.csv"));
}

TEST_CASE("regress writes the same bytes with and without AVX-512") {
  const Scratch scratch;
  const std::string methods = "full,d2fas,d2fas-plus";
  REQUIRE(run_roadsense(cosine_call(methods, scratch / "wide.csv")).status == 0);
  const Words narrowed{"env", "GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F",
                       build_dir() / "roadsense"};
  REQUIRE(run_program(narrowed + cosine_call(methods, scratch / "narrow.csv")).status == 0);
  CHECK(read_file(scratch / "narrow.csv") == read_file(scratch / "wide.csv"));
}

TEST_CASE("regress finds a query's columns by name, and learns what is left out") {
  const Scratch scratch;
  std::string train = "a,b,y\n";
  for (int i = 0; i < 64; ++i) {
    train += std::to_string(i / 8) + ',' + std::to_string(i % 8) + ',' +
             std::to_string(i / 8 * 10) + '\n';
  }
  const Words call{"regress", "--train",           scratch.write("train.csv", train),
                   "--out",   scratch / "out.csv", "--query"};
  for (const char* query : {"a,b\n2.5,6\n", "B,A\n6,2.5\n", "p,q\n2.5,6\n"}) {
    REQUIRE(run_roadsense(call + Words{scratch.write("query.csv", query)}).status == 0);
    CHECK(std::stod(read_csv(scratch / "out.csv").at(0).at("mean")) ==
          doctest::Approx(25).epsilon(0.01));
  }
  const std::string kept = read_file(scratch / "out.csv");
  for (const Words& slip :
       std::vector<Words>{{"--method", "kriging"},
                          {"--blocks", "65"},
                          {"--length-scale", "1,2,3"},
                          {"--length-scale", "long"},
                          {"--signal-sd", "-1"},
                          {"--plot", scratch / "plot.svg"},
                          {"--support-file", scratch.write("one.csv", "a\n1\n")}}) {
    CAPTURE(slip[0]);
    CHECK(run_roadsense(call + Words{scratch / "query.csv"} + slip).status == 2);
    CHECK(read_file(scratch / "out.csv") == kept);
  }
}

TEST_CASE("regress does not overwrite its input") {
  const Scratch scratch;
  const std::string table = "x,y\n0,1\n1,2\n2,4\n";
  const std::string train = scratch.write("train.csv", table);
  CHECK(run_roadsense(
            {"regress", "--train", train, "--query", train, "--out", scratch / "./train.csv"})
            .status == 2);
  CHECK(read_file(train) == table);
}
