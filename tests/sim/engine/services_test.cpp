// Buses, taxis, detectors from a table, prices and guided drivers.
#include <doctest/doctest.h>

#include <cmath>
#include <set>

#include "sim/scenario/load.hpp"
#include "sim/setup/traffic_setup.hpp"
#include "tests/sim/engine/runs.hpp"
#include "tests/support/bus_town.hpp"

namespace roadsense::test {
namespace {

Run run_buses(const std::string& keys, const Changes& more = {},
              const FeedFiles& files = bus_town_feed()) {
  const Scratch folder;
  const std::string feed = write_bus_town(folder, files);
  Changes changes{{"network", folder / "town.osm"},
                  {"traffic", "{model: vehicles, incident_rate: 0, scale: 0.2}"},
                  {"time", "{start: '07:00', duration: 30min, step: 20s}"},
                  {"fleet", "{noise: 0, gtfs: " + feed + ", " + keys + "}"}};
  changes.insert(changes.end(), more.begin(), more.end());
  return run_town(changes);
}

std::set<std::string> streets_read(const Run& run) {
  std::set<std::string> names;
  for (const Snapshot& step : run.steps) {
    for (const Observation& seen : step.observations)
      names.insert(run.setup->map->network.segment(seen.segment).name);
  }
  return names;
}

TEST_CASE("services: buses read the streets of their routes, and leave the traffic as it is") {
  const Run all = run_buses("cost: {each: 100, per_km: 2}");
  CHECK(all["agents"] == 3);
  CHECK(all["mean_agents"] < 1.5);
  CHECK(all["observations"] == 9 * 7);
  CHECK(streets_read(all) == std::set<std::string>{"North Street", "South Street"});
  CHECK(all["distance_km"] == doctest::Approx(9 * 1.26).epsilon(0.03));
  CHECK(all["cost"] == doctest::Approx(300 + 2 * all["distance_km"]));
  CHECK(all.steps.back().truth == run_buses("", {{"fleet", "{agents: 1}"}}).steps.back().truth);

  CHECK(streets_read(run_buses("routes: [1]")) == std::set<std::string>{"South Street"});
  CHECK(run_buses("routes: n")["agents"] == 2);
  CHECK(run_buses("share: 0.3")["agents"] == 1);
  CHECK_THROWS_WITH_AS(run_buses("routes: [T]"), doctest::Contains("has no bus route 'T'"),
                       InputError);
  CHECK_THROWS_WITH_AS(run_buses("agents: 2"), doctest::Contains("take no 'agents'"), InputError);
}

TEST_CASE("services: the typical day is kept in the scenario, and a date is taken as it is") {
  CHECK(scenario_yaml(run_buses("").setup->scenario, "/", Registry()).find("day: 2024-03-06") !=
        std::string::npos);
  CHECK_THROWS_WITH_AS(run_buses("", {{"time.start", "2024-03-05 07:00"}}),
                       doctest::Contains("has no bus on Tuesday"), InputError);
}

TEST_CASE("services: a bus stands at its stop, which does not count for the road's speed") {
  FeedFiles waiting = bus_town_feed();
  std::string& calls = waiting["stop_times.txt"];
  calls.replace(calls.find("out,,,b"), 7, "out,07:01:00,07:04:00,b");
  for (const char* traffic :
       {"{model: vehicles, incident_rate: 0, scale: 0.2}", "{model: field, incident_rate: 0}"}) {
    const Changes changes{{"traffic", traffic}, {"time.duration", "9min"}};
    const Run usual = run_buses("routes: [1]", changes);
    const Run held = run_buses("routes: [1]", changes, waiting);
    CHECK(540 * (held["mean_agents"] - usual["mean_agents"]) > 120);
    CHECK(held["observations"] == 7);
    for (const Snapshot& step : held.steps) {
      for (const Observation& seen : step.observations) CHECK(seen.speed_kmh > 10);
    }
  }
}

TEST_CASE("services: no bus drives a closed street") {
  CHECK(streets_read(run_buses("", {{"events", "[{at: 0s, close: South Street}]"}})) ==
        std::set<std::string>{"North Street"});
}

TEST_CASE("services: taxis drive the trips of the demand, and cruise between them") {
  const Scratch folder;
  write_bus_town(folder);
  std::string trips = "time,from_lat,from_lon,to_lat,to_lon\n";
  for (int i = 0; i < 20; ++i) trips += std::to_string(60 * i) + ",45,7.001,45,7.015\n";
  const auto share_on_south_street = [&](const std::string& policy) {
    const Run run = run_town({{"network", folder / "town.osm"},
                              {"traffic.demand", folder.write("trips.csv", trips)},
                              {"traffic.model", "vehicles"},
                              {"fleet.motion", "drive"},
                              {"policy", policy}});
    double readings = 0;
    for (SegmentIndex s = 0; s < run.summary.visits.size(); ++s) {
      if (run.setup->map->network.segment(s).name == "South Street")
        readings += run.summary.visits[s];
    }
    return readings / run["observations"];
  };
  const double busy = share_on_south_street("{name: taxi, cruise_minutes: 0}");
  // Of the 18 blocks there and back, as it cannot turn round in the street.
  CHECK(busy == doctest::Approx(8.0 / 18).epsilon(0.05));
  CHECK(share_on_south_street("{name: taxi, cruise_minutes: 20}") < busy - 0.15);
  CHECK(share_on_south_street("random") < 0.3);
  CHECK(run_town({{"policy", "taxi"}})["unmeasured_segments"] < 80);
}

TEST_CASE("services: agents start on the first sites of a table") {
  const Scratch folder;
  const std::string sites =
      folder.write("detectors.csv", "rank,segment,name\n1,s9,a\n2,s3,b\n3,s5,c\n");
  CHECK(run_town({{"fleet", "{start: " + sites + "}"}})["agents"] == 3);
  const Run run = run_town({{"fleet", "{agents: 2, policy: stationary, start: " + sites + "}"}});
  CHECK(run.setup->map->network.segment(run.track(0).back()).id == "s9");
  CHECK(run.setup->map->network.segment(run.track(1).back()).id == "s3");
  CHECK(std::isnan(run["cost"]));
}

const Changes kBlockedRush{
    {"traffic", "{model: vehicles, incident_rate: 0, scale: 0.7}"},
    {"time.start", "07:45"},
    {"fleet.motion", "drive"},
    {"events", "[{at: 0s, incident: {segment: market road, duration: 30min, severity: 0.9}}]"}};

TEST_CASE("services: hours saved are those against the same day unguided") {
  Changes changes = kBlockedRush;
  const Run unguided = run_town(changes);
  changes.emplace_back("traffic.guided", "0.3");
  const Run guided = run_town(changes);
  CHECK(std::isnan(unguided["hours_saved"]));
  CHECK(guided["traffic_trips"] == unguided["traffic_trips"]);
  CHECK(guided["hours_saved"] != 0);
  CHECK(guided["hours_saved"] ==
        doctest::Approx(unguided["driving_hours"] - guided["driving_hours"]));
  CHECK(guided["perfect_hours_saved"] > guided["prior_hours_saved"]);
  changes.emplace_back("fleet.agents", "20");
  const Run larger = run_town(changes);
  CHECK(larger["perfect_hours_saved"] == guided["perfect_hours_saved"]);
  CHECK(larger["hours_saved"] != guided["hours_saved"]);
  CHECK_THROWS_WITH_AS(run_town({{"traffic.guided", "0.2"}}),
                       doctest::Contains("traffic.model: vehicles"), InputError);
}

TEST_CASE("services: guided drivers shun a clear street that their map shows as jammed") {
  const Run run = run_town(
      {kBlockedRush[0], kBlockedRush[1], {"traffic.guided", "1"}, {"time.duration", "20min"}});
  const Network& network = run.setup->map->network;
  const auto vehicles_on_it = [&](double shown_kmh) {
    const auto is_it = [&](SegmentIndex s) { return network.segment(s).name == "Market Road"; };
    std::vector<double> map = run.setup->free_flow_kmh;
    for (SegmentIndex s = 0; s < map.size(); ++s) map[s] = is_it(s) ? shown_kmh : map[s];
    const auto traffic = make_traffic(*run.setup);
    traffic->advance_to(0);
    const std::vector<double> before = traffic->totals().value_or(TrafficTotals{}).vehicles;
    traffic->guide(map);
    traffic->advance_to(1200);
    const std::vector<double> after = traffic->totals().value_or(TrafficTotals{}).vehicles;
    double vehicles = 0;
    for (SegmentIndex s = 0; s < map.size(); ++s) vehicles += is_it(s) ? after[s] - before[s] : 0;
    return vehicles;
  };
  CHECK(vehicles_on_it(2) < 0.6 * vehicles_on_it(50));
}

}  // namespace
}  // namespace roadsense::test
