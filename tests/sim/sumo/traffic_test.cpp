// What happens in SUMO: the truth, the fleet's cars, and events.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "sim/metrics/run_summary.hpp"
#include "sim/metrics/snapshot.hpp"
#include "sim/setup/setup.hpp"
#include "sim/sumo/sumo_traffic.hpp"
#include "tests/sim/sumo/grid_town.hpp"
#include "tests/support/bus_town.hpp"
#include "tests/support/edge_data.hpp"
#include "tests/support/program.hpp"

namespace roadsense::test {
namespace {

struct SumoRun {
  explicit SumoRun(Simulation given) : simulation(std::move(given)) {
    while (simulation.step()) steps.push_back(simulation.snapshot());
  }
  SegmentIndex road(const std::string& id) const {
    return simulation.network().find(id).value_or(-1);
  }
  double vehicles(const std::string& id) const {
    return simulation.outcome().segments.vehicles.at(road(id));
  }
  double truth(const std::string& id, double time_s) const {
    return steps.at(time_s / 15).truth.at(road(id));
  }
  double operator[](const std::string& name) const { return simulation.summary().at(name); }
  std::vector<Observation> readings() const {
    std::vector<Observation> all;
    for (const Snapshot& step : steps)
      std::ranges::copy(step.observations, std::back_inserter(all));
    return all;
  }

  Simulation simulation;
  std::vector<Snapshot> steps;
};

TEST_CASE("with no fleet, the truth is SUMO's own edgeData") {
  const GridTown town;
  const auto wanted =
      town.write("speeds.add.xml",
                 R"(<additional><edgeData id="e" file="speeds.xml" period="300"/></additional>)");
  REQUIRE(run_program({"sumo", "-c", town.config(), "-a", wanted, "--seed", "7"}).status == 0);
  const Simulation simulation = town.simulation();
  const auto traffic = make_sumo_traffic(*simulation.setup().sumo_plan, {.seed = 7});
  const std::vector<double> gaps =
      gaps_to_edge_data(*traffic, simulation.network(), town / "speeds.xml");
  REQUIRE(gaps.size() == 4 * 9);
  CHECK(std::ranges::max(gaps) < 0.5);
}

TEST_CASE(
    "SUMO's trips are counted, and a detector reads those that pass without being in their way") {
  const SumoRun run(GridTown().simulation({{"fleet.start", "[A1B1]"}, {"fleet.noise", "0"}}));
  CHECK(run["steps"] == 80);
  CHECK(run["traffic_trips"] == 120 + 80 + 30);
  CHECK(run["traffic_removals"] == 0);
  CHECK(run["traffic_teleports"] == 0);
  CHECK(run.vehicles("A1B1") == 120);
  CHECK(run.vehicles("A0B0") == 0);
  CHECK(run.truth("A0B0", 600) > 30);
  CHECK(run["travel_time_error"] > 0);
  // The signal at its end is red for half of the time.
  CHECK(run["observations"] > 25);
  CHECK(run["empty_readings"] > 15);
}

TEST_CASE("the fleet's cars drive in SUMO where they choose, and read their own speeds") {
  const SumoRun run(GridTown().simulation({{"fleet", "{agents: 3, noise: 0}"}}));
  double unread = 0;
  for (AgentId id = 0; id < 3; ++id) {
    std::vector<SegmentIndex> chosen;
    std::vector<SegmentIndex> read;
    for (const Snapshot& step : run.steps) {
      chosen.insert(chosen.end(), step.agents[id].path.begin() + 1, step.agents[id].path.end());
      for (const Observation& seen : step.observations) {
        if (seen.agent == id) read.push_back(seen.segment);
      }
    }
    REQUIRE(read.size() > 30);
    auto next = chosen.begin();
    for (const SegmentIndex s : read) {
      next = std::find(next, chosen.end(), s);
      REQUIRE(next++ != chosen.end());
    }
    unread += static_cast<double>(chosen.size() - read.size());
  }
  // Each car has two roads ahead of it at the end, and a jump loses the two that it joins.
  CHECK(unread <= 2 * (3 + run["sensor_teleports"]));
  const auto [slowest, fastest] = std::ranges::minmax(run.readings(), {}, &Observation::speed_kmh);
  CHECK(slowest.speed_kmh < 20);
  CHECK(fastest.speed_kmh > 35);
  CHECK(fastest.speed_kmh < 65);
  // They are not the traffic.
  CHECK(run.vehicles("A0B0") == 0);
  CHECK(run["traffic_trips"] == 230);
}

TEST_CASE("vehicles go round a closed road, and come back when it reopens") {
  const GridTown town;
  const SumoRun closed(
      town.simulation({{"events", "[{at: 5min, close: B1C1}]"}, {"time.warmup", "6min"}}));
  CHECK(closed.vehicles("B1C1") == 0);
  CHECK(std::isnan(closed.truth("B1C1", 600)));
  CHECK(closed.vehicles("B1B0") + closed.vehicles("B1B2") > 75);
  CHECK(closed.vehicles("C1D1") > 70);
  CHECK(closed["traffic_removals"] == 0);

  const SumoRun reopened(town.simulation(
      {{"events", "[{at: 0s, close: B1C1}, {at: 5min, reopen: B1C1}]"}, {"time.warmup", "8min"}}));
  CHECK(reopened.vehicles("B1C1") > 65);
  CHECK(reopened.vehicles("B1B0") + reopened.vehicles("B1B2") == 0);
}

TEST_CASE("trips start and end beside closed roads, and are removed where there is no way") {
  const GridTown town;
  const SumoRun ends(
      town.simulation({{"events", "[{at: 0s, close: A1B1}, {at: 0s, close: C1D1}]"}}));
  CHECK(ends.vehicles("A1B1") + ends.vehicles("C1D1") == 0);
  CHECK(ends.vehicles("B1C1") == 120);
  CHECK(ends["traffic_trips"] == 230);
  CHECK(ends["traffic_removals"] == 0);

  const SumoRun cut(town.simulation({{"events",
                                      "[{at: 0s, close: B1C1}, {at: 0s, close: B1B0}, {at: 0s, "
                                      "close: B1B2}, {at: 0s, close: B1A1}]"}}));
  CHECK(cut.vehicles("C1D1") == 0);
  CHECK(cut["traffic_removals"] > 110);
}

TEST_CASE("an incident slows SUMO's vehicles while it lasts") {
  const SumoRun run(GridTown().simulation(
      {{"events", "[{at: 5min, incident: {segment: C2B2, duration: 5min, severity: 0.8}}]"},
       {"traffic.averaging", "100s"}}));
  CHECK(run.truth("C2B2", 285) > 30);
  CHECK(run.truth("C2B2", 585) < 12);
  CHECK(run.truth("C2B2", 900) > 30);
}

TEST_CASE("share and types equip SUMO's own vehicles") {
  const GridTown town;
  const SumoRun vans(town.simulation({{"fleet", "{types: [van]}"}}));
  CHECK(vans.simulation.setup().scenario.fleet[0].agents == 30);
  CHECK(vans["agents"] == 30);
  REQUIRE(vans.readings().size() > 50);
  for (const Observation& seen : vans.readings())
    CHECK(std::string("D2C2 C2B2 B2A2").find(vans.simulation.network().segment(seen.segment).id) !=
          std::string::npos);

  const SumoRun some(town.simulation({{"fleet", "{share: 0.25}"}}));
  CHECK(some["agents"] > 35);
  CHECK(some["agents"] < 80);
  CHECK(some.truth("B1C1", 900) == vans.truth("B1C1", 900));
  CHECK_THROWS_WITH(town.simulation({{"fleet", "{types: [tram]}"}}),
                    doctest::Contains("its types are car, van"));
}

TEST_CASE("a vehicle that SUMO teleports reads nothing on the jump, and is counted") {
  const GridTown town(R"(<time-to-teleport value="5"/>)");
  for (const char* fleet : {"{share: 1, noise: 0}", "{agents: 6, noise: 0}"}) {
    const SumoRun run(town.simulation({{"fleet", fleet}, {"time.duration", "10min"}}));
    CHECK(run["traffic_teleports"] > 10);
    CHECK(run["sensor_teleports"] > 0);
    CHECK(run["observations"] > 50);
    for (const Observation& seen : run.readings()) CHECK(seen.speed_kmh < 70);
  }
}

TEST_CASE("a car that is stuck at a junction is lifted over it, and counted") {
  const GridTown town(R"(<time-to-teleport value="-1"/>)",
                      R"(<vehicle id="broken" depart="0" departPos="0">
    <route edges="A0B0"/><stop lane="A0B0_0" endPos="4" duration="9999"/></vehicle>)");
  // The corner leaves it no other way.
  const SumoRun run(town.simulation({{"fleet", "{start: [A1A0]}"}, {"time.duration", "3min"}}));
  CHECK(run["sensor_teleports"] >= 1);
  CHECK(run["traffic_teleports"] == 0);
  CHECK(run["observations"] > 2);
  CHECK(run.readings().front().segment != run.road("A0B0"));
}

TEST_CASE("guided drivers leave a road that their map shows to be slow") {
  const SumoRun run(GridTown().simulation(
      {{"events", "[{at: 0s, incident: {segment: B1C1, duration: 1h, severity: 0.95}}]"},
       {"traffic.guided", "0.9"},
       {"fleet.start", "[B1C1]"}}));
  CHECK(run["perfect_hours_saved"] > 1);
  CHECK(run["perfect_hours_saved"] > run["prior_hours_saved"] + 1);
  CHECK(run["hours_saved"] > run["prior_hours_saved"]);
  CHECK(run.vehicles("B1B0") + run.vehicles("B1B2") > 10);
}

TEST_CASE("a timetable's buses drive in SUMO, and leave their halts out of their readings") {
  const Scratch town;
  const auto feed = write_bus_town(town);
  REQUIRE(run_program({"netconvert", "--osm-files", town / "town.osm", "-X", "never", "-o",
                       town / "town.net.xml"})
              .status == 0);
  const auto config = town.write(
      "town.sumocfg",
      R"(<configuration><n v="town.net.xml"/><b v="25200"/><e v="27000"/></configuration>)");
  const SumoRun run(
      Simulation(config, {{"fleet", "{gtfs: " + feed.string() + ", day: 2024-03-04, noise: 0}"},
                          {"time.step", "15s"}}));
  REQUIRE(run.readings().size() > 30);
  // With its halt, a block of 160 m would take more than 25 s.
  CHECK(std::ranges::min(run.readings(), {}, &Observation::speed_kmh).speed_kmh > 22);
}

TEST_CASE("taxis take SUMO's trips, and a history comes from its other seeds") {
  const SumoRun run(GridTown().simulation(
      {{"fleet", "{agents: 2, policy: taxi}"}, {"model.history", "true"}, {"time.start", "5min"}}));
  CHECK(run["steps"] == 60);
  CHECK(run.simulation.setup().sumo_plan->trip_ends.size() == 172);
  CHECK(run["observations"] > 40);
  CHECK(run["prior_rmse"] < 3);
}

}  // namespace
}  // namespace roadsense::test
