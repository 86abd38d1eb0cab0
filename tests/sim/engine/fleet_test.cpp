#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <roadsense/error.hpp>

#include "tests/sim/engine/runs.hpp"
#include "tests/support/paths.hpp"

using namespace roadsense;
using namespace roadsense::test;

namespace {

Links ring(int count) {
  Links links;
  for (int s = 0; s < count; ++s) links.emplace_back(s, (s + 1) % count);
  return links;
}

}  // namespace

TEST_CASE("a hop is a segment a step, and a drive takes length over the true speed") {
  const Run hopping = run_roads(ring(40), {{"fleet", "{start: [0]}"}});
  CHECK_EQ(hopping.track(0)[17], 17);
  CHECK_EQ(hopping["distance_km"], doctest::Approx(6));

  const Run driving = run_roads(ring(40), {{"fleet", "{start: [0], motion: drive}"}});
  CHECK_EQ(driving["distance_km"], doctest::Approx(25));
  // From the middle of the first segment, 833 m lead to the fifth.
  CHECK_EQ(driving.track(0)[1], 4);
  CHECK_EQ(driving.steps[1].observations.size(), 4);
}

TEST_CASE("groups have their own starts, policies and noise") {
  const Run run = run_roads(ring(10), {{"fleet",
                                        "[{start: [3], policy: stationary, noise: 0.01},"
                                        " {start: [5], policy: random, noise: 10}]"}});
  CHECK(run.track(0) == std::vector<SegmentIndex>(30, 3));
  CHECK_EQ(run.track(1)[2], 7);
  std::vector<double> worst(2);
  for (const Snapshot& step : run.steps) {
    for (const Observation& seen : step.observations) {
      worst[seen.agent] = std::max(worst[seen.agent], std::abs(seen.speed_kmh - 50));
    }
  }
  CHECK_LT(worst[0], 0.1);
  CHECK_GT(worst[1], 10);
}

TEST_CASE("a replayed agent follows its trace") {
  const Scratch folder;
  const auto trace =
      folder.write("taxis.csv", "time,agent,segment,speed\n0,a,2,9\n60,a,3,9\n180,a,7,9\n");
  const Run run = run_roads(ring(10), {{"fleet", fmt::format("{{replay: '{}'}}", trace.string())}});
  CHECK_EQ(run["observations"], 3);
  CHECK_EQ(run.steps[1].observations.at(0).segment, 3);
  CHECK_EQ(run.steps[3].observations.at(0).segment, 7);
}

TEST_CASE("a run stops at its budget of observations") {
  CHECK_EQ(run_town({{"time", "{observations: 42}"}})["observations"], 42);
}

TEST_CASE("on one seed, policies share truth and starts") {
  const Run patrol = run_town({{"policy", "patrol"}});
  const Run random = run_town({{"policy", "random"}});
  CHECK(patrol.steps.back().truth == random.steps.back().truth);
  CHECK_EQ(patrol.steps[0].observations[3].speed_kmh, random.steps[0].observations[3].speed_kmh);
}

TEST_CASE("agents fail and join") {
  const Run run = run_town({{"events", "[{at: 10min, fail: 1}, {at: 20min, join: {}}]"}});
  CHECK_EQ(run.steps[9].observations.size(), 4);
  CHECK_EQ(run.steps[10].observations.size(), 3);
  CHECK_EQ(run.steps[20].observations.back().agent, 4);
  CHECK_THROWS_WITH_AS(run_town({{"events", "[{at: 0, fail: 4}]"}}),
                       doctest::Contains("no agent 4"), InputError);
}

TEST_CASE("a fleet that has all failed leaves the prior") {
  const Run run = run_town({{"fleet.agents", "1"}, {"events", "[{at: 10min, fail: 0}]"}});
  CHECK_EQ(figure(run.steps.back().scores, "rmse"), figure(run.steps.back().scores, "prior_rmse"));
}

TEST_CASE("agents part ways in a blackout, and agree again after it") {
  const Run run = run_town({{"fusion", "d2fas"}, {"events", "[{at: 10min, blackout: 5min}]"}});
  CHECK_EQ(figure(run.steps[9].scores, "disagreement"), 0);
  CHECK_GT(figure(run.steps[14].scores, "disagreement"), 0.01);
  CHECK_EQ(figure(run.steps[15].scores, "disagreement"), 0);
}

TEST_CASE("no agent enters a closed road until it reopens") {
  Links links = ring(4);
  links.insert(links.end(), {{0, 4}, {4, 2}});
  const Run run = run_roads(links, {{"fleet", "{start: [2]}"},
                                    {"events", "[{at: 0, close: 4}, {at: 15min, reopen: 4}]"}});
  const std::vector<SegmentIndex> track = run.track(0);
  const auto first_visit = std::find(track.begin(), track.end(), 4) - track.begin();
  CHECK_GT(first_visit, 15);
  CHECK_LT(first_visit, 30);
}

TEST_CASE("an incident lasts from its step for its duration") {
  const Run run = run_roads(
      ring(10),
      {{"events", "[{at: 10min, incident: {segment: 5, duration: 5min, severity: 0.8}}]"}});
  CHECK_EQ(run.steps[9].truth[5], 50);
  CHECK_EQ(run.steps[14].truth[5], doctest::Approx(10));
  CHECK_EQ(run.steps[29].truth[5], 50);
}

TEST_CASE("the shortcut for large fleets stays close to the exact map") {
  const Changes large{{"network.generate.segments", "1200"},
                      {"fleet.agents", "90"},
                      {"time.duration", "10min"},
                      {"policy", "random"}};
  Changes exact = large;
  exact.emplace_back("model.exact", "true");
  const Run with_shortcut = run_town(large);
  const Run without = run_town(exact);
  CHECK_EQ(with_shortcut["sampled_agents"], 4);
  CHECK_EQ(without["sampled_agents"], 90);
  CHECK_LT(with_shortcut["rmse"], 1.02 * without["rmse"]);
}

TEST_CASE("a team holds those that set out together, and no car that joined or failed unheard") {
  std::map<AgentId, std::size_t> sizes;
  class Counts final : public Policy {
   public:
    explicit Counts(std::map<AgentId, std::size_t>& sizes) : sizes_(sizes) {}
    Walk plan(const AgentView& agent, const Inbox& /*inbox*/, Random& /*random*/) override {
      sizes_[agent.id()] = agent.team().size();
      return {};
    }

   private:
    std::map<AgentId, std::size_t>& sizes_;
  };
  Registry registry;
  registry.add({"counts", {}, [&](const Settings&) { return std::make_unique<Counts>(sizes); }});
  run_town({{"radio.loss", "1"},
            {"events", "[{at: 2min, join: {}}, {at: 3min, fail: 1}, {at: 5min, policy: counts}]"}},
           registry);
  CHECK(sizes == std::map<AgentId, std::size_t>{{0, 4}, {2, 4}, {3, 4}, {4, 5}});
}

TEST_CASE("the cars whose maps are scored take turns, so a small group counts by its size") {
  const auto error = [](const char* exact) {
    return run_town({{"network.generate.segments", "1100"},
                     {"policy", "random"},
                     {"fusion", "local"},
                     {"time.duration", "20min"},
                     {"fleet", "[{agents: 76}, {agents: 19, bias: 200}]"},
                     {"model.exact", exact}});
  };
  const Run sampled = error("false");
  REQUIRE(sampled["sampled_agents"] == 4);
  CHECK(sampled["agent_rmse"] == doctest::Approx(error("true")["agent_rmse"]).epsilon(0.15));
}
