#include <doctest/doctest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/sim/study/studies.hpp"
#include "tests/support/bus_town.hpp"

namespace roadsense::test {
namespace {

struct BudgetTown : Scratch {
  std::filesystem::path feed = write_bus_town(*this);
  std::string scenario = write("town.yaml", R"(
network: town.osm
time: {start: "07:00", duration: 20min, warmup: 5min}
traffic: {scale: 0.3}
model: {learn: false}
fleet:
  - {name: buses, gtfs: feed, cost: 50}
  - {name: taxis, policy: taxi, cost: {each: 100, per_km: 1}}
  - {policy: stationary, cost: 70}
)");

  Words call(const std::string& out, const std::string& spend = "600") const {
    return {"budget", scenario, "--spend", spend, "--seeds", "2", "--out", *this / out};
  }
  nlohmann::json summary(const std::string& out) const {
    return nlohmann::json::parse(read_file(*this / out / "summary.json"));
  }
};

bool mentions(const std::string& text, const std::string& words) {
  return text.find(words) != std::string::npos;
}

TEST_CASE(
    "budget: the winner is within the budget, beats the plain mixes, and is what best.yaml runs") {
  const BudgetTown town;
  const Outcome outcome = run_roadsense(town.call("a"));
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  const std::vector<CsvRow> mixes = read_csv(town / "a/mixes.csv");
  const auto row = [&](const std::string& name) {
    const auto found =
        std::ranges::find_if(mixes, [&](const CsvRow& mix) { return mix.at("mix") == name; });
    REQUIRE_MESSAGE(found != mixes.end(), name);
    return *found;
  };
  CHECK(row("buses alone").at("buses") == "3");
  CHECK(row("buses alone").at("cost") == "150");
  CHECK(row("detectors alone").at("detectors") == "8");
  CHECK(row("taxis alone").at("taxis") == "5");
  CHECK(row("even split").at("detectors") != "0");
  for (const CsvRow& mix : mixes) {
    CHECK(std::stod(mix.at("cost")) <= 600);
    CHECK(std::stod(mix.at("error")) >= std::stod(mixes[0].at("error")));
    CHECK(std::stod(mix.at("low")) < std::stod(mix.at("high")));
  }

  double error = 0;
  double cost = 0;
  for (const char* seed : {"1", "2"}) {
    REQUIRE(run_roadsense({"run", town / "a/best.yaml", "--seed", seed, "--out", town / "run"})
                .status == 0);
    error += town.summary("run")["agent_rmse"].get<double>() / 2;
    cost += town.summary("run")["cost"].get<double>() / 2;
  }
  CHECK(town.summary("a")["error"] == doctest::Approx(error));
  CHECK(town.summary("a")["cost"] == doctest::Approx(cost));
  const std::string report = read_file(town / "a/report.html");
  for (const char* words : {"At 0.8 times the demand", "At 1.2 times the demand",
                            "Error against spending", "do not cover the level of demand"})
    CHECK_MESSAGE(mentions(report, words), words);

  const std::string first = read_file(town / "a/mixes.csv");
  std::filesystem::remove(std::filesystem::directory_iterator(town / "a/runs")->path());
  CHECK(
      mentions(run_roadsense(town.call("a") + Words{"--threads", "1"}).err, "were saved earlier"));
  CHECK(read_file(town / "a/mixes.csv") == first);
  if (const auto shared = run_on_ranks(2, town.call("ranks"))) {
    REQUIRE_MESSAGE(shared->status == 0, shared->err);
    CHECK(read_file(town / "ranks/mixes.csv") == first);
    CHECK(read_file(town / "ranks/demand.csv") == read_file(town / "a/demand.csv"));
  }
}

TEST_CASE(
    "budget: a group with no price is in every mix, and a share of the traffic is sized too") {
  const BudgetTown town;
  const Outcome outcome = run_roadsense(town.call("a", "200") +
                                        Words{"--set",
                                              "fleet=[{name: owned, agents: 2, policy: "
                                              "stationary}, {name: apps, share: 0.01, cost: 5}]"});
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(town.summary("a")["agents.owned"] == 2);
  CHECK(town.summary("a")["cost"] > 80);
  CHECK(town.summary("a")["cost"] <= 200);
  CHECK(read_csv(town / "a/spending.csv").front().at("apps") == "0");
}

TEST_CASE("budget: too little money, or no price, is refused") {
  const BudgetTown town;
  const Outcome poor = run_roadsense(town.call("a", "10"));
  CHECK(poor.status == 2);
  CHECK_MESSAGE(mentions(poor.err, "costs 50"), poor.err);
  CHECK(mentions(run_roadsense(town.call("a") + Words{"--set", "fleet=3"}).err,
                 "no group of the fleet has a price"));
  CHECK(run_roadsense(town.call("a", "0")).status == 2);
}

TEST_CASE("budget: reports name the groups, and compare charts cost and ranks hours saved") {
  const BudgetTown town;
  REQUIRE(
      run_roadsense({"run", town.scenario, "--set", "fleet.taxis.agents=1", "--out", town / "run"})
          .status == 0);
  const std::string report = read_file(town / "run/report.html");
  CHECK(mentions(report, "With 3 buses, 1 taxi and 8 detectors"));
  CHECK(mentions(report, "of which no other group measured"));
  REQUIRE(run_roadsense({"compare", town.scenario, "--set", "traffic.guided=0.2", "--vary",
                         "fleet.taxis.agents=1,4", "--seeds", "2", "--metric", "hours_saved",
                         "--out", town / "study"})
              .status == 0);
  CHECK(mentions(read_file(town / "study/cost.svg"), "cost of the fleet"));
  CHECK(read_csv(town / "study/ranking.csv").front().at("runs") == "2");
  CHECK(mentions(run_roadsense({"inspect", town.feed}).out, "07:00 to 07:29"));
}

}  // namespace
}  // namespace roadsense::test
