#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <roadsense/policy.hpp>
#include <set>

#include "tests/sim/engine/runs.hpp"
#include "tests/support/paths.hpp"

using namespace roadsense;
using namespace roadsense::test;

namespace {

std::vector<double> weights_on_road(const std::string& weights) {
  return run_roads(two_way_road(4), {{"task.weights", weights}, {"time.duration", "1min"}})
      .setup->weights;
}

/// The metres between the starts of two steps.
double metres_of(const Network& network, const AgentState& agent) {
  const auto length_m = [&](SegmentIndex s) { return network.segment(s).length_m; };
  double metres = -agent.start_share * length_m(agent.path.front()) -
                  (1 - agent.end_share) * length_m(agent.path.back());
  for (const SegmentIndex s : agent.path) metres += length_m(s);
  return metres;
}

bool reads(const Snapshot& step, AgentId agent) {
  return std::ranges::count(step.observations, agent, &Observation::agent) > 0;
}

}  // namespace

TEST_CASE("weights come from classes, a table and segments, each over the one before") {
  using Weights = std::vector<double>;
  CHECK(weights_on_road("{segments: [1, 3]}") == Weights{1, 10, 1, 10});
  CHECK(weights_on_road("{segments: 2, weight: 4, default: 0}") == Weights{0, 0, 4, 0});
  CHECK(weights_on_road("{classes: {unknown: 2}, segments: {0: 7}}") == Weights{7, 2, 2, 2});

  const Scratch folder;
  const std::string counts = folder.write(
      "counts.csv", "Link ID;Hour;Volume\r\n0;7;100\r\n0;8;301\r\n2;7;50\r\n9;7;1\r\n");
  CHECK(weights_on_road(counts) == Weights{200.5, 50, 50, 50});
  CHECK(weights_on_road("{file: " + counts + ", column: hour, default: 0, segments: {2: 1}}") ==
        Weights{7.5, 0, 1, 0});

  CHECK_THROWS_WITH(weights_on_road("{segments: [9]}"), doctest::Contains("no segment '9'"));
  CHECK_THROWS_WITH(weights_on_road("{default: 0}"), doctest::Contains("all are 0"));
  CHECK_THROWS_WITH(weights_on_road("{weight: 3}"), doctest::Contains("needs a list"));
  CHECK_THROWS_WITH(weights_on_road(folder.write("bad.csv", "segment,weight\n1,-2\n").string()),
                    doctest::Contains("is negative"));
}

TEST_CASE("weighted_rmse is the error of a car's own map on the roads that count") {
  const Run even = run_town({{"policy", "random"}});
  CHECK_EQ(even["weighted_rmse"], doctest::Approx(even["agent_rmse"]));

  const Network& network = even.setup->map->network;
  const Run run =
      run_town({{"policy", "random"},
                {"fusion", "full"},
                {"task.weights", fmt::format("{{default: 0, segments: {{{}: 1, {}: 3}}}}",
                                             network.segment(5).id, network.segment(9).id)}});
  const std::vector<double>& errors = run.summary.segments.rmse_kmh;
  CHECK_EQ(run["weighted_rmse"],
           doctest::Approx(std::sqrt((errors[5] * errors[5] + 3 * errors[9] * errors[9]) / 4)));
}

TEST_CASE("no car with a depot is ever stranded on open roads") {
  const Registry registry;
  Random random(1, "trips");
  double trips = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const bool is_time = trial % 2 == 1;
    const bool drives = trial % 4 >= 2;
    const double amount = is_time ? 900 + 60.0 * random.below(15) : 3500 + 2000 * random.uniform();
    Changes changes{{"seed", std::to_string(trial)},
                    {"network.generate.seed", std::to_string(trial)},
                    {"fusion", "full"},
                    {"time.duration", "1min"}};
    const Run look = run_town(changes);
    const Network& network = look.setup->map->network;
    const SegmentIndex depot = look.track(0).front();
    const std::string policy = registry.entries()[trial / 4 % registry.entries().size()].name;
    changes.insert(changes.end(),
                   {{"time.duration", "1h"},
                    {"policy", policy},
                    {"fleet", fmt::format("{{agents: 2, budget: {}{}, depot: {}, recharge: 4min, "
                                          "motion: {}}}",
                                          amount, is_time ? "s" : "m", network.segment(depot).id,
                                          drives ? "drive" : "hop")}});
    CAPTURE(trial);
    CAPTURE(policy);
    const Run run = run_town(changes);
    CHECK_EQ(run["stranded_agents"], 0);
    CHECK_EQ(run["late_trips"], 0);
    trips += run["trips"];
    // From the tracks alone: a car that has stopped reading is at home, having kept to its budget.
    for (AgentId id = 0; id < 2; ++id) {
      double used = 0;
      for (std::size_t step = 0; step + 1 < run.steps.size(); ++step) {
        const AgentState& agent = run.steps[step].agents[id];
        if (reads(run.steps[step + 1], id)) {
          used += is_time ? 60 : metres_of(network, agent);
          // The step in which a driving car arrives counts in part only.
          REQUIRE_LE(used, amount + (is_time && drives ? 60 : 1e-3));
        } else {
          REQUIRE_EQ(agent.path.back(), depot);
          used = 0;
        }
      }
    }
  }
  CHECK_GT(trips, 100);
}

TEST_CASE("a car waits out its recharge, and with none it stays where it stopped") {
  const Links ring{{0, 1}, {1, 2}, {2, 3}, {3, 0}};
  const auto track = [&](const std::string& fleet) {
    return run_roads(ring, {{"fleet", fleet}, {"policy", "random"}, {"time.duration", "10min"}})
        .track(0);
  };
  CHECK(track("{agents: 1, depot: 0, budget: 800m, recharge: 3min}") ==
        Walk{0, 1, 2, 3, 0, 0, 0, 0, 1, 2});
  CHECK(track("{agents: 1, depot: 0, budget: 7min}") == Walk{0, 1, 2, 3, 0, 0, 0, 0, 0, 0});
  CHECK(track("{start: 1, budget: 2min}") == Walk{1, 2, 3, 3, 3, 3, 3, 3, 3, 3});

  CHECK_THROWS_WITH(track("{depot: 0, budget: 700m}"), doctest::Contains("no round trip"));
  CHECK_THROWS_WITH(track("{budget: 700}"), doctest::Contains("a distance or a time"));
  CHECK_THROWS_WITH(track("{recharge: 1h}"), doctest::Contains("needs a 'budget'"));
  CHECK_THROWS_WITH(run_roads(two_way_road(9), {{"fleet", "{start: 8, depot: 0, budget: 1km}"}}),
                    doctest::Contains("cannot reach its depot"));
}

TEST_CASE("a closure sends a car home another way, or strands it if that is too long") {
  // From 2, the short way home is over 3, and the long one over 4, 5 and 6.
  const Links links{{0, 1}, {1, 2}, {2, 3}, {3, 0}, {2, 4}, {4, 5}, {5, 6}, {6, 0}};
  const auto run = [&](const std::string& budget) {
    return run_roads(links, {{"fleet", "{agents: 1, depot: 0, budget: " + budget + "}"},
                             {"events", "[{at: 1min, close: 3}]"},
                             {"policy", "random"}});
  };
  CHECK_EQ(run("1200m").track(0).back(), 0);
  CHECK_EQ(run("1200m")["stranded_agents"], 0);
  CHECK_EQ(run("1km")["stranded_agents"], 1);
  CHECK_EQ(run("5min").track(0).back(), 0);
  CHECK_EQ(run("5min")["late_trips"], 1);
}

TEST_CASE("a footprint adds the opposite direction, or all within a distance") {
  const Run near = run_roads(two_way_road(9), {{"fleet", "{start: 4, footprint: 450m}"}});
  std::set<SegmentIndex> read;
  for (const Observation& reading : near.steps[0].observations) read.insert(reading.segment);
  CHECK(read == std::set<SegmentIndex>{2, 3, 4, 5, 6});

  const Run both = run_town({{"fleet", "{agents: 1, footprint: opposite}"}, {"policy", "random"}});
  const Network& network = both.setup->map->network;
  CHECK_GT(both["observations"], 45);
  for (const Snapshot& step : both.steps) {
    REQUIRE_LE(step.observations.size(), 2);
    if (step.observations.size() < 2) continue;
    CHECK_LT(distance(network.segment(step.observations[0].segment).shape.front(),
                      network.segment(step.observations[1].segment).shape.back()),
             20);
  }
}

TEST_CASE("a policy sees its task and its parameters of every kind") {
  struct Checker final : Policy {
    static std::vector<Parameter> parameters() {
      using Kind = Parameter::Kind;
      return {{.name = "mode", .kind = Kind::text, .default_text = "calm"},
              {.name = "stops", .kind = Kind::text_list},
              {.name = "mix", .kind = Kind::number_list, .max = 1}};
    }
    explicit Checker(const Settings& settings) {
      CHECK_EQ(settings.texts.at("mode"), "calm");
      CHECK(settings.text_lists.at("stops") == std::vector<std::string>{"007", "a, b"});
      CHECK(settings.number_lists.at("mix") == std::vector{0.25, 1.0});
    }
    Walk plan(const AgentView& agent, const Inbox& /*inbox*/, Random& /*random*/) override {
      CHECK_EQ(agent.weight(2), 10);
      CHECK_EQ(agent.radio_range_m(), 300);
      CHECK_EQ(agent.footprint(0).size(), 1);
      CHECK_EQ(agent.budget().left, 2000);
      CHECK_EQ(agent.budget().depot, 0U);
      CHECK_EQ(agent.cost(3) + agent.cost_home(3), 800);
      return {1};
    }
  };
  Registry registry;
  registry.add<Checker>("checker");
  Changes changes{{"policy", "{name: checker, stops: [007, 'a, b'], mix: [0.25, 1]}"},
                  {"fleet", "{agents: 1, depot: 0, budget: 2km, radio: 300m, footprint: 250m}"},
                  {"task.weights.segments", "[2]"},
                  {"time.duration", "1min"}};
  CHECK_EQ(run_roads(two_way_road(5), changes, registry)["distance_km"], doctest::Approx(0.2));
  changes.emplace_back("policy.mix", "[2]");
  CHECK_THROWS_WITH(run_roads(two_way_road(5), changes, registry), doctest::Contains("policy.mix"));
}

TEST_CASE("a table of weights goes by the rules of all tables") {
  const Scratch folder;
  const auto weights = [&](const std::string& text) {
    const Changes changes{{"task.weights.file", folder.write("weights.csv", text).string()},
                          {"time.duration", "1min"}};
    return run_roads(two_way_road(3), changes).setup->weights;
  };
  for (const char* text :
       {"sep=,\nsegment,aadt\n0,12.5\n1,800\n", "Counts,\nsegment,aadt\n0,12.5\n1.0,800\n",
        "Segment\n\nsegment;aadt\n0;12,500\n1;800\n", "segment;aadt\n0;12.500\n1;800.000\n"}) {
    CAPTURE(std::string(text));
    CHECK(weights(text) == std::vector{12.5, 800.0, 12.5});
  }
  for (const char* text : {"segment;aadt\n0;12.500\n1;800\n", "segment\taadt\n1\t800\n0\t12.500\n"})
    CHECK_THROWS_WITH(weights(text),
                      doctest::Contains("'12.500' in column 'aadt' may hold a thou"));
}

TEST_CASE("a run in which the traffic file has no speed is refused") {
  const Scratch folder;
  std::string speeds = "time,0,1\n";
  for (const int day : {1, 3}) {
    for (int hour = 0; hour < 24; ++hour)
      speeds += fmt::format("2024-01-0{} {:02}:00,50,40\n", day, hour);
  }
  const std::string file = folder.write("days.csv", speeds).string();
  for (const char* freeze : {"false", "true"}) {
    CHECK_THROWS_WITH(run_roads(two_way_road(3), {{"traffic.file", file},
                                                  {"traffic.freeze", freeze},
                                                  {"time.start", "2024-01-02 00:00"}}),
                      doctest::Contains("the traffic file has no speed"));
  }
}

TEST_CASE("the chance of a reading comes from the run's hours before its start") {
  // Segment 1 is empty at 08:00 on one day of three, and all through the run. 2 is never recorded.
  const Scratch folder;
  std::string speeds = "time,0,1\n";
  for (int day = 1; day <= 4; ++day) {
    speeds += fmt::format("2024-01-0{0} 08:00,50,{1}\n2024-01-0{0} 20:00,40,\n", day,
                          day >= 3 ? "" : "45");
  }
  const Run run =
      run_roads(two_way_road(3), {{"traffic", folder.write("days.csv", speeds).string()},
                                  {"time.start", "2024-01-04 08:00"},
                                  {"model.history", "true"}});
  CHECK(run.setup->reading_chance == std::vector{1.0, 0.75, 0.25});
}
