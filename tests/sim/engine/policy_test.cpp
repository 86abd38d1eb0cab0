#include <doctest/doctest.h>

#include <algorithm>
#include <roadsense/policy.hpp>
#include <set>

#include "tests/sim/engine/runs.hpp"

using namespace roadsense;
using namespace roadsense::test;

namespace {

bool all_moves_are_links(const Run& run) {
  const Network& network = run.setup->map->network;
  for (std::size_t step = 0; step < run.steps.size(); ++step) {
    for (const AgentState& agent : run.steps[step].agents) {
      if (step > 0 && run.steps[step - 1].agents[agent.id].path.back() != agent.path[0]) {
        return false;
      }
      for (std::size_t i = 1; i < agent.path.size(); ++i) {
        const auto legal = network.successors(agent.path[i - 1]);
        if (std::find(legal.begin(), legal.end(), agent.path[i]) == legal.end()) return false;
      }
    }
  }
  return true;
}

std::size_t distinct(const std::vector<SegmentIndex>& segments) {
  return std::set(segments.begin(), segments.end()).size();
}

/// How often the track comes back to a segment within five steps.
int quick_returns(const std::vector<SegmentIndex>& track) {
  int returns = 0;
  for (auto now = track.begin() + 5; now != track.end(); ++now) {
    returns += std::find(now - 5, now, *now) != now ? 1 : 0;
  }
  return returns;
}

}  // namespace

TEST_CASE("every policy keeps the contract") {
  const Registry registry;
  for (const Registry::Entry& entry : registry.entries()) {
    CAPTURE(entry.name);
    for (const char* motion : {"hop", "drive"}) {
      const Changes changes{{"policy", entry.name}, {"fleet.motion", motion}};
      const Run run = run_town(changes);
      CHECK(all_moves_are_links(run));
      CHECK(run_town(changes).steps.back().field.mean == run.steps.back().field.mean);

      // A dead end; a one-segment loop; a ring with a dead end beside it, and an agent in each.
      for (const Links& links : {Links{{0, 1}, {1, 2}}, Links{{0, 1}, {1, 2}, {2, 2}},
                                 Links{{0, 1}, {1, 3}, {3, 0}, {1, 2}}}) {
        Changes awkward = changes;
        awkward.insert(awkward.end(), {{"fleet.agents", "2"}, {"fleet.start", "[0, 2]"}});
        const Run small = run_roads(links, awkward);
        CHECK_EQ(small["steps"], 30);
        CHECK(all_moves_are_links(small));
        if (links.size() == 4) CHECK_NE(small.track(0).back(), 2);
      }
    }
  }
}

TEST_CASE("an illegal walk stops the run and names the policy") {
  struct Teleport final : Policy {
    Walk plan(const AgentView& agent, const Inbox& /*inbox*/, Random& /*random*/) override {
      return {(agent.segment() + 5) % 10};
    }
  };
  Registry registry;
  registry.add<Teleport>("teleport");
  CHECK_THROWS_WITH(run_roads(two_way_road(10), {{"policy", "teleport"}}, registry),
                    doctest::Contains("'teleport' planned an illegal walk"));
}

TEST_CASE("greedy-variance neither circles nor crowds, with any fusion method") {
  for (const FusionMethod& fusion : built_in_fusion()) {
    for (const char* memory : {"30min", "forever"}) {
      CAPTURE(fusion.name);
      CAPTURE(std::string(memory));
      const Run run = run_town({{"fusion", fusion.name}, {"model.memory", memory}});
      std::vector<SegmentIndex> all;
      for (AgentId agent = 0; agent < 4; ++agent) {
        const std::vector<SegmentIndex> track = run.track(agent);
        CHECK_LE(quick_returns(track), 2);
        all.insert(all.end(), track.begin(), track.end());
      }
      CHECK_GE(distinct(all), 85);
    }
  }
}

TEST_CASE("greedy-variance does not linger where there is never a reading") {
  for (const char* lookahead : {"1", "10"}) {
    const Run run = run_roads(
        two_way_road(20),
        {{"fleet", "{start: [10]}"}, {"time.duration", "2h"}, {"policy.lookahead", lookahead}},
        Registry(), {9, 10, 11});
    CHECK_GE(distinct(run.track(0)), 18);
    CHECK_LT(run["empty_readings"], 30);
  }
}

TEST_CASE("greedy-variance sets out for a district beyond its lookahead") {
  // Detectors watch all of the road but its far end.
  std::string watched;
  for (int s = 0; s < 24; ++s) watched += std::to_string(s) + ",";
  const Run run =
      run_roads(two_way_road(32),
                {{"fleet", "[{start: [0]}, {policy: stationary, start: [" + watched + "]}]"},
                 {"policy.lookahead", "3"}});
  CHECK_GE(run.track(0).back(), 24);
}

TEST_CASE("patrol takes the successor that the fleet visited longest ago") {
  const Links star{{0, 1}, {1, 0}, {0, 2}, {2, 0}, {0, 3}, {3, 0}};
  const Run run = run_roads(
      star, {{"fleet", "[{start: [0]}, {policy: stationary, start: [3]}]"}, {"policy", "patrol"}});
  const std::vector<SegmentIndex> track = run.track(0);
  for (std::size_t step = 3; step < track.size(); step += 2) {
    CHECK_EQ(track[step] + track[step - 2], 1 + 2);
  }
}

TEST_CASE("the policies that look ahead leave less variance than a random walk") {
  const auto uncertainty = [](const char* policy) {
    double sum = 0;
    for (const char* seed : {"1", "2", "3", "4", "5"}) {
      const Run run = run_town({{"policy", policy}, {"seed", seed}});
      for (const double sd : run.steps.back().field.sd) sum += sd * sd;
    }
    return sum;
  };
  const double of_random = uncertainty("random");
  for (const char* policy : {"greedy-variance", "variance-reduction", "hotspot"}) {
    CAPTURE(std::string(policy));
    CHECK_LT(uncertainty(policy), of_random);
  }
}
