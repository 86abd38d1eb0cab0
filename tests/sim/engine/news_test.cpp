#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/comms/message.hpp"
#include "tests/sim/engine/runs.hpp"

using namespace roadsense;
using namespace roadsense::test;

namespace {

/// When each agent first knew that it could not drive from 4 to 5.
std::map<AgentId, double> knew_s;

/// Agent 0 drives east for as long as it can, and the others stay.
class Scout final : public Policy {
 public:
  Walk plan(const AgentView& agent, const Inbox& /*inbox*/, Random& /*random*/) override {
    if (std::ranges::count(agent.successors(4), 5) == 0)
      knew_s.try_emplace(agent.id(), agent.time_s());
    const SegmentIndex east = agent.segment() + 1;
    if (agent.id() > 0 || std::ranges::count(agent.successors(agent.segment()), east) == 0)
      return {};
    return {east};
  }
};

Run scout(Changes changes) {
  Registry registry;
  registry.add<Scout>("scout");
  knew_s.clear();
  changes.insert(changes.begin(), {{"policy", "scout"},
                                   {"fleet", "{agents: 2, start: ['1', '0']}"},
                                   {"events", "[{at: 0s, close: '5'}]"}});
  return run_roads(two_way_road(8), changes, registry);
}

}  // namespace

TEST_CASE("a car learns of a closure at the barrier, and the others over the radio") {
  CHECK_EQ(scout({}).track(0).back(), 4);
  CHECK(knew_s == std::map<AgentId, double>{{0, 180}, {1, 180}});

  scout({{"events", "[{at: 0s, close: '5'}, {at: 0s, blackout: 10min}]"}});
  CHECK_EQ(knew_s.at(0), 180);
  CHECK_GE(knew_s.at(1), 600);

  scout({{"radio.range", "500m"}});
  CHECK_FALSE(knew_s.contains(1));
  scout({{"radio.range", "500m"}, {"stations", "['2']"}});
  CHECK(knew_s.contains(1));
  scout({{"radio.range", "500m"}, {"stations", "['2']"}, {"radio.gossip", "false"}});
  CHECK_FALSE(knew_s.contains(1));
}

TEST_CASE("a car sees that a road has reopened") {
  const Run run = scout({{"events", "[{at: 0s, close: '5'}, {at: 10min, reopen: '5'}]"}});
  CHECK_EQ(run.track(0)[10], 4);
  CHECK_EQ(run.track(0).back(), 7);
}

TEST_CASE("no car drives onto a closed road that it had not heard of") {
  for (const char* motion : {"hop", "drive"}) {
    const Run run = run_roads(two_way_road(8), {{"radio.loss", "1"},
                                                {"fleet.motion", motion},
                                                {"fleet.start", "['0', '1', '2', '3']"},
                                                {"events", "[{at: 0s, close: '5'}]"}});
    CHECK_GT(run.summary.visits[4], 0);
    CHECK_EQ(run.summary.visits[5], 0);
  }
}

TEST_CASE("station_rmse scores what the stations have heard between them, and no more") {
  const auto figures = [](const char* stations, const char* range) {
    const Run run = run_roads(two_way_road(30), {{"fleet", "{agents: 2, start: ['0', '29']}"},
                                                 {"policy", "random"},
                                                 {"time.duration", "5min"},
                                                 {"radio.range", range},
                                                 {"stations", stations}});
    return std::array{run["station_rmse"], run["prior_rmse"], run["agent_rmse"]};
  };
  CHECK(std::isnan(figures("[]", "unlimited")[0]));
  const auto all_heard = figures("['15']", "unlimited");
  CHECK_EQ(all_heard[0], doctest::Approx(all_heard[2]));
  CHECK_NE(all_heard[0], doctest::Approx(all_heard[1]));

  const auto out_of_reach = figures("['15']", "1m");
  CHECK_EQ(out_of_reach[0], doctest::Approx(out_of_reach[1]));
  // Neither station hears the car at the other end, nor the other station.
  CHECK_EQ(figures("['0', '29']", "3km")[0], doctest::Approx(all_heard[0]));
  CHECK_NE(figures("['0']", "3km")[0], doctest::Approx(all_heard[0]));
}

TEST_CASE("gossip is silent between the steps that radio.every allows") {
  const auto messages = [](const char* every) {
    return run_town({{"policy", "random"},
                     {"time", "{duration: 30min, step: 1min}"},
                     {"radio.every", every}})["messages_sent"];
  };
  // Each of four cars sends a walk at every step, and its summaries with their digests when they
  // are due.
  CHECK_EQ(messages("1min"), 4 * (30 + 30));
  CHECK_EQ(messages("10min"), 4 * (30 + 3));
}

TEST_CASE("bytes are reported by kind, and for each radio that gets them") {
  for (const std::string fusion : {"d2fas-district", "raw", "d2fas"}) {
    const Run run = run_town({{"fusion", fusion}});
    double sum = 0;
    for (const std::string kind : kMessageKindNames) sum += run[("bytes_" + kind).c_str()];
    CHECK_EQ(sum, run["bytes_sent"]);
    CHECK_EQ(run["bytes_received"], 3 * sum);
    CHECK_EQ(run["bytes_readings"] > 0, fusion == "raw");
    CHECK_EQ(run["bytes_trails"] > 0, fusion == "d2fas");
  }
}

TEST_CASE("a fleet that nobody steers sends no trail and no walk") {
  const Run run = run_town({{"fusion", "d2fas"}, {"policy", "stationary"}});
  CHECK_GT(run["bytes_sent"], 0);
  CHECK_EQ(run["bytes_summaries"], run["bytes_sent"]);
}
