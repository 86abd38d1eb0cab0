#include <doctest/doctest.h>

#include <algorithm>

#include "tests/core/fusion/trial.hpp"

using namespace roadsense;
using namespace roadsense::test;

namespace {

constexpr std::size_t kSenders = 5;

bool never_lost(const SharedMessage& /*message*/, AgentId /*to*/) { return false; }

}  // namespace

TEST_CASE("agents that have heard the same summaries agree with the central answer") {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    CAPTURE(seed);
    Town town(seed, {.time_scale_s = seed % 4 == 0 ? kForever : 600});
    const bool plus = seed % 2 == 0;
    Trial fleet(town, {plus ? "d2fas-plus" : "d2fas", kSenders, 12, static_cast<int>(seed % 3)});
    Trial central(town, {plus ? "pic" : "pitc", kSenders, 12});
    Random& random = town.random;

    // Agent 1 fails early, so that the others hold a summary of it that only grows older.
    constexpr AgentId kFailing = 1;
    constexpr int kFailure = 12;
    std::vector<std::pair<SharedMessage, AgentId>> late;
    double time_s = 0;
    for (int step = 0; step < 30; ++step, time_s += 60) {
      Readings readings = town.draw(kSenders, time_s);
      if (step >= kFailure - 3) readings[kFailing].clear();
      const bool parted = step > 5 && step < 20;
      fleet.step(readings, time_s, [&](const SharedMessage& message, AgentId to) {
        if (message->origin == kFailing && step >= kFailure) return false;
        late.insert(late.end(), 1 + random.below(2), {message, to});
        return random.uniform() < 0.5 && !(parted && (message->origin < 2) != (to < 2));
      });
      central.step(readings, time_s);
      fleet.beliefs();
    }
    time_s -= 60;
    REQUIRE_GT(gap(fleet.maps(), central.maps()), 1e-6);

    // Twice over, since an increment is of no use before the summary that it refers to.
    for (int pass = 0; pass < 2; ++pass) {
      for (std::size_t i = late.size(); i > 1; --i) std::swap(late[i - 1], late[random.below(i)]);
      for (const auto& copy : late) fleet.nodes[copy.second]->hear(copy.first);
    }
    CHECK_LT(gap(fleet.maps(), central.maps()), 1e-9);
  }
}

TEST_CASE("the order in which summaries arrive changes no bit") {
  Town town(1);
  Trial forwards(town, {"d2fas-plus", kSenders});
  Trial backwards(town, {"d2fas-plus", kSenders});
  for (int step = 0; step < 20; ++step) {
    const Readings readings = town.draw(kSenders, step);
    forwards.step(readings, step);
    backwards.step(readings, step, never_lost);
    std::for_each(backwards.sent.rbegin(), backwards.sent.rend(), [&](const SharedMessage& sent) {
      for (const auto& node : backwards.nodes) node->hear(sent);
    });
  }
  CHECK_EQ(gap(forwards.maps(), backwards.maps()), 0);
}

TEST_CASE("with every message lost, d2fas-plus equals local") {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    Town town(seed);
    Trial deaf(town, {"d2fas-plus", kSenders, 15});
    Trial alone(town, {"local", kSenders, 15});
    for (int step = 0; step < 40; ++step) {
      const Readings readings = town.draw(kSenders, 30.0 * step);
      deaf.step(readings, 30.0 * step, never_lost);
      alone.step(readings, 30.0 * step);
    }
    CHECK_LT(gap(deaf.maps(), alone.maps()), 1e-9);
  }
}

TEST_CASE("a reading that its keeper hears twice counts once") {
  Town town(1);
  Trial once(town, {"regional", 3});
  Trial twice(town, {"regional", 3});
  for (int step = 0; step < 20; ++step) {
    const Readings readings = town.draw(3, step);
    once.step(readings, step);
    twice.step(readings, step, [&](const SharedMessage& message, AgentId to) {
      twice.nodes[to]->hear(message);
      return true;
    });
  }
  CHECK_EQ(gap(once.maps(), twice.maps()), 0);
}

TEST_CASE("readings that are overtaken on their way to a keeper still count") {
  Town town(1, {.time_scale_s = kForever});
  Trial prompt(town, {"regional", 2});
  Trial overtaken(town, {"regional", 2});
  std::vector<std::pair<SharedMessage, AgentId>> late;
  for (int step = 0; step < 20; ++step) {
    const Readings readings = town.draw(2, step);
    prompt.step(readings, step);
    overtaken.step(readings, step, [&](const SharedMessage& message, AgentId to) {
      if (step < 15) late.emplace_back(message, to);
      return step >= 15;
    });
  }
  for (const auto& copy : late) overtaken.nodes[copy.second]->hear(copy.first);
  for (Trial* trial : {&prompt, &overtaken}) trial->step(Readings(2), 20);
  CHECK_LT(gap(prompt.maps(), overtaken.maps()), 1e-9);
}

TEST_CASE("increments and single precision take fewer bytes for much the same beliefs") {
  Town town(1, {.support = 24});
  Trial whole(town, {"d2fas-plus", 3});
  Trial incremental(town, {"d2fas-plus", 3, 120, 4});
  Trial single(town, {"d2fas-plus", 3}, Precision::single_precision);
  for (int step = 0; step < 40; ++step) {
    const Readings readings = town.draw(3, 30.0 * step);
    for (Trial* trial : {&whole, &incremental, &single}) trial->step(readings, 30.0 * step);
  }
  CHECK_LT(gap(whole.maps(), incremental.maps()), 1e-9);
  CHECK_LT(incremental.bytes, 0.6 * whole.bytes);
  CHECK_LT(gap(whole.maps(), single.maps()), 1e-3);
  CHECK_LT(single.bytes, 0.52 * whole.bytes);
}
