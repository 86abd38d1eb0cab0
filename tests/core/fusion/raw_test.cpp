#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "tests/core/fusion/trial.hpp"

using namespace roadsense;
using namespace roadsense::test;

namespace {

constexpr const char* kRaw = "raw";
constexpr std::size_t kAgents = 5;

bool never(const SharedMessage& /*message*/, AgentId /*to*/) { return false; }

/// Small districts and tables, so that entries are folded and left out.
Town cramped_town(std::uint64_t seed) {
  Town town(seed, {.segments = 60, .time_scale_s = seed % 4 == 0 ? kForever : 900});
  town.prior.districts = {.segments = 8, .entries = 16};
  return town;
}

std::vector<Reading> entries_in(const std::vector<SharedMessage>& messages, bool answers) {
  std::vector<Reading> readings;
  for (const SharedMessage& message : messages) {
    const auto* entries = std::get_if<Entries>(&message->content);
    if (entries == nullptr || entries->is_answer != answers) continue;
    readings.insert(readings.end(), entries->readings.begin(), entries->readings.end());
  }
  return readings;
}

}  // namespace

TEST_CASE("with room for every entry, raw equals full") {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    CAPTURE(seed);
    Town town(seed, {.time_scale_s = seed % 4 == 0 ? kForever : 900});
    town.prior.districts = {.segments = 4 * seed, .entries = 400};
    Trial fleet(town, {kRaw, 3});
    Trial exact(town, {"full", 3});
    double time_s = 0;
    for (int step = 0; step < 30; ++step, time_s += 120 * town.random.uniform()) {
      const Readings readings = town.draw(3, time_s);
      fleet.step(readings, time_s);
      exact.step(readings, time_s);
      REQUIRE_LT(gap(fleet.maps(), exact.maps()), 1e-6);
    }
    const std::vector<SegmentIndex> rows{3, 0, 17, 3, 29};
    const std::vector<SegmentIndex> columns{9, 17, 22};
    const auto covariance = fleet.beliefs()[0]->covariance(rows, columns);
    const auto expected = exact.beliefs()[0]->covariance(rows, columns);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      CHECK_LT(std::abs(covariance[i] - expected[i]), 1e-6);
    }
  }
}

TEST_CASE("folding a segment's repeats is exact where nothing fades, or it stands alone") {
  for (const TownOptions& options :
       {TownOptions{.time_scale_s = kForever}, TownOptions{.length_scale_m = 0.01}}) {
    Town town(1, options);
    town.prior.districts = {.segments = 8, .entries = 30};
    Trial fleet(town, {kRaw, kAgents});
    Trial exact(town, {"full", kAgents});
    for (int step = 0; step < 60; ++step) {
      const Readings readings = town.draw(kAgents, 60.0 * step);
      fleet.step(readings, 60.0 * step);
      exact.step(readings, 60.0 * step);
    }
    CHECK_LT(gap(fleet.maps(), exact.maps()), 1e-6);
  }
}

TEST_CASE("entries give the same belief in any order, and however often they come") {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    CAPTURE(seed);
    Town town = cramped_town(seed);
    Random& random = town.random;
    Trial prompt(town, {kRaw, kAgents});
    Trial shuffled(town, {.method = kRaw, .agents = kAgents, .gossip = false});
    std::vector<std::pair<SharedMessage, AgentId>> late;
    for (int step = 0; step < 30; ++step) {
      const Readings readings = town.draw(kAgents, 60.0 * step);
      prompt.step(readings, 60.0 * step);
      shuffled.step(readings, 60.0 * step, [&](const SharedMessage& message, AgentId to) {
        late.insert(late.end(), 1 + random.below(2), {message, to});
        return random.uniform() < 0.1;
      });
      shuffled.maps();
    }
    REQUIRE_GT(gap(prompt.maps(), shuffled.maps()), 1e-3);
    for (std::size_t i = late.size(); i > 1; --i) std::swap(late[i - 1], late[random.below(i)]);
    for (const auto& copy : late) shuffled.nodes[copy.second]->hear(copy.first);
    CHECK_EQ(gap(prompt.maps(), shuffled.maps()), 0);
  }
}

TEST_CASE("gossip makes up for loss, and heals a partition") {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    CAPTURE(seed);
    Town town = cramped_town(seed);
    Trial perfect(town, {kRaw, kAgents});
    Trial parted(town, {kRaw, kAgents});
    // Long enough for the first entries to expire on the way.
    for (int step = 0; step < 150; ++step) {
      const Readings readings = step < 135 ? town.draw(kAgents, 60.0 * step) : Readings(kAgents);
      perfect.step(readings, 60.0 * step);
      parted.step(readings, 60.0 * step, [&](const SharedMessage& message, AgentId to) {
        const bool is_cut = step > 20 && step < 135 && (message->origin < 2) != (to < 2);
        return !is_cut && town.random.uniform() > 0.3;
      });
      if (step == 134) REQUIRE_GT(gap(perfect.maps(), parted.maps()), 1e-3);
    }
    CHECK_EQ(gap(perfect.maps(), parted.maps()), 0);
  }
}

TEST_CASE("news travels with a car, and only what is lacked is sent") {
  const auto between = [](AgentId a, AgentId b) {
    return [=](const SharedMessage& message, AgentId to) { return message->origin + to == a + b; };
  };
  for (const bool gossip : {true, false}) {
    const Town town(1);
    Trial fleet(town, {.method = kRaw, .agents = 3, .gossip = gossip});
    fleet.step({{{0, 4, 10, 1}}, {}, {}}, 0, between(0, 2));
    fleet.step({{{60, 5, 10, 1}}, {}, {}}, 60, between(0, 1));
    fleet.step(Readings(3), 120, between(1, 2));
    const std::vector<Reading> carried = entries_in(fleet.sent, true);
    REQUIRE_EQ(carried.size(), gossip ? 1 : 0);
    const std::vector<Map> maps = fleet.maps();
    CHECK_EQ(gap({maps[0]}, {maps[2]}) == 0, gossip);
    if (gossip) CHECK_EQ(carried[0].segment, 5);
  }
}

TEST_CASE("under a budget, the newest readings of different roads go first") {
  const Town town(1);
  Trial fleet(town, {kRaw, 2});
  const std::vector<SegmentIndex> route{1, 2, 3, 4, 5, 6, 6, 6};
  double time_s = 0;
  for (const SegmentIndex s : route) {
    fleet.step({{{time_s, s, 10, 1}}, {}}, time_s, never);
    time_s += 60;
  }
  fleet.room = 90;
  fleet.step(Readings(2), time_s);
  const std::vector<Reading> sent = entries_in(fleet.sent, true);
  REQUIRE_GE(sent.size(), 3);
  CHECK_EQ(sent[0].segment, 4);
  CHECK_EQ(sent[1].segment, 5);
  CHECK_EQ(sent[2].time_s, 420);
}

TEST_CASE("a table stops growing, even where nothing fades") {
  Town town(1, {.time_scale_s = kForever});
  Trial fleet(town, {.method = kRaw, .agents = kAgents, .step_s = 1});
  std::uint64_t held = 0;
  for (int step = 0; step < 2000; ++step) {
    fleet.step(town.draw(kAgents, step), step);
    held = std::max(held, std::get<TableStatus>(fleet.sent.back()->content).count);
  }
  CHECK_GT(held, 40 * town.network.size());
  CHECK_LT(held, 80 * town.network.size());
}

TEST_CASE("a district far from every reading learns how the city is doing") {
  Town town(1, {.segments = 400, .length_scale_m = 1e5});
  town.prior.districts = {.segments = 8, .entries = 8};
  Trial fleet(town, {kRaw, 1});
  fleet.step({{{0, 0, -20, 1}}}, 0);
  const std::vector<Map> maps = fleet.maps();
  for (const Estimate& estimate : maps[0]) CHECK_LT(estimate.mean, -10);
}
