#include <doctest/doctest.h>

#include <cmath>

#include "sim/setup/vehicle_setup.hpp"
#include "tests/sim/engine/runs.hpp"
#include "tests/support/paths.hpp"

namespace roadsense::test {
namespace {

Run run_in_traffic(Changes changes = {}) {
  changes.insert(changes.begin(), {{"traffic.model", "vehicles"},
                                   {"traffic.incident_rate", "0"},
                                   {"fleet.motion", "drive"},
                                   {"time.start", "07:45"}});
  return run_town(changes);
}

TEST_CASE("every policy and fleet meets the same vehicles on a seed, and another seed has others") {
  const Run run = run_in_traffic();
  const Run other =
      run_in_traffic({{"policy", "random"}, {"fleet.agents", "9"}, {"time.duration", "40min"}});
  CHECK(run.steps[29].truth == other.steps[29].truth);
  CHECK(run.steps[29].truth != run_in_traffic({{"seed", "2"}}).steps[29].truth);
  CHECK(run["traffic_trips"] > 1000);
  CHECK(run["traffic_arrivals"] > 0.7 * run["traffic_trips"]);
  CHECK(run["traffic_removals"] == 0);
  CHECK(run_in_traffic({{"traffic.scale", "0.5"}})["traffic_trips"] ==
        doctest::Approx(run["traffic_trips"] / 2).epsilon(0.01));
}

TEST_CASE("the length of a step does not change the traffic") {
  const Run run = run_in_traffic();
  const Run finer = run_in_traffic({{"time.step", "20s"}});
  for (std::size_t s = 0; s < 120; ++s)
    CHECK(run.steps[20].truth[s] == doctest::Approx(finer.steps[60].truth[s]));
}

TEST_CASE("a closed street empties, and its traffic goes elsewhere") {
  const Changes late{{"time.warmup", "15min"}, {"traffic.scale", "0.5"}};
  const Run open = run_in_traffic(late);
  const Run closed =
      run_in_traffic({late[0], late[1], {"events", "[{at: 0s, close: market road}]"}});
  const std::vector<double>& before = open.summary.segments.vehicles;
  const std::vector<double>& after = closed.summary.segments.vehicles;
  double diverted = 0;
  double gained = 0;
  for (SegmentIndex s = 0; s < before.size(); ++s) {
    if (open.setup->map->network.segment(s).name == "Market Road") {
      CHECK(after[s] == 0);
      diverted += before[s];
    } else {
      gained += after[s] - before[s];
    }
  }
  CHECK(diverted > 100);
  CHECK(gained > diverted / 2);
  CHECK(closed["traffic_removals"] < 0.02 * closed["traffic_trips"]);
  CHECK(closed["traffic_trips"] == open["traffic_trips"]);
}

TEST_CASE("a probe reads its own speeds, which scatter about the mean of all") {
  const Run run =
      run_in_traffic({{"fleet.noise", "0"}, {"policy", "random"}, {"fleet.agents", "30"}});
  double sum = 0;
  double squares = 0;
  double count = 0;
  for (const Snapshot& step : run.steps) {
    for (const Observation& seen : step.observations) {
      sum += seen.speed_kmh - step.truth[seen.segment];
      squares += std::pow(seen.speed_kmh - step.truth[seen.segment], 2);
      count += 1;
    }
  }
  REQUIRE(count > 800);
  CHECK(std::abs(sum / count) < 3);
  CHECK(std::sqrt(squares / count) > 3);
}

TEST_CASE("a share of the trips are probes, and a larger share holds a smaller one") {
  const Run run = run_in_traffic({{"fleet", "{share: 0.05}"}});
  CHECK(run["agents"] == doctest::Approx(0.05 * run["traffic_trips"]).epsilon(0.3));
  CHECK(run["mean_agents"] < run["agents"] / 3);
  CHECK(run["observations"] > 3 * run["agents"]);
  const Run fewer = run_in_traffic({{"fleet", "{share: 0.01}"}});
  CHECK(run.steps.back().truth == fewer.steps.back().truth);
  for (std::size_t s = 0; s < 120; ++s) CHECK(fewer.summary.visits[s] <= run.summary.visits[s]);
  CHECK_THROWS_WITH_AS(run_town({{"fleet", "{share: 0.05}"}}),
                       doctest::Contains("traffic.model: vehicles"), InputError);
}

TEST_CASE("earlier simulated days give usual speeds, and are not the day that is scored") {
  const Run guessed = run_in_traffic({{"model", "{}"}});
  const Run run = run_in_traffic({{"model", "{history: true}"}});
  CHECK(run["prior_rmse"] < 0.6 * guessed["prior_rmse"]);
  CHECK(run["prior_rmse"] > 0.5);
  CHECK_THROWS_WITH_AS(run_town({{"model", "{history: true}"}}),
                       doctest::Contains("needs a traffic file"), InputError);
  const SpeedGrid past = earlier_days(*run.setup);
  CHECK(past.times_s.back() < run.setup->start.seconds);
  Setup reseeded = *run.setup;
  reseeded.scenario.seed = 5;
  CHECK(earlier_days(reseeded).speeds_kmh == past.speeds_kmh);
}

TEST_CASE("frozen traffic of vehicles stays as it is at the start") {
  const Run run = run_in_traffic({{"traffic.freeze", "true"}});
  CHECK(run.steps.back().truth == run_in_traffic().steps.front().truth);
}

TEST_CASE("recorded speeds are scored by their mean on request, and read as they are") {
  const Scratch scratch;
  const auto speeds =
      scratch.write("speeds.csv", "time,0,1\n0,10,50\n60,20,50\n120,60,50\n180,40,50\n");
  const Run run =
      run_roads(two_way_road(2), {{"traffic", "{file: " + speeds.string() + ", averaging: 3min}"},
                                  {"time.duration", "4min"},
                                  {"fleet", "{agents: 1, noise: 0, start: [0]}"},
                                  {"policy", "stationary"}});
  CHECK(run.steps[1].truth[0] == 15);
  CHECK(run.steps[2].truth[0] == 30);
  CHECK(run.steps[3].truth[0] == 40);
  CHECK(run.steps[2].observations.at(0).speed_kmh == 60);
}

}  // namespace
}  // namespace roadsense::test
