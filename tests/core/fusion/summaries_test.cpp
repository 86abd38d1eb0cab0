// d2fas-district: summaries that add, age and merge.
#include <doctest/doctest.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "tests/core/fusion/trial.hpp"

using namespace roadsense;
using namespace roadsense::test;

namespace {

constexpr double kTickS = 60;

/// Its sensors have the variance that `Town::draw` starts from.
Town town_of_districts(std::uint64_t seed, const TownOptions& options = {}) {
  Town town(seed, options);
  town.prior.noise_sd_kmh = 2;
  town.prior.districts = {.segments = 10, .entries = 400};
  return town;
}

FusionOptions summaries_of(std::size_t agents, bool gossip = true) {
  return {.method = "d2fas-district", .agents = agents, .gossip = gossip, .step_s = kTickS};
}

/// The least of any agent's variances, over the exact one.
double least_variance_ratio(Trial& fleet, Trial& exact) {
  const Map bound = exact.maps().front();
  double least = INFINITY;
  for (const Map& map : fleet.maps()) {
    for (std::size_t s = 0; s < map.size(); ++s)
      least = std::min(least, map[s].variance / bound[s].variance);
  }
  return least;
}

double mean_variance(const Map& map) {
  double sum = 0;
  for (const Estimate& estimate : map) sum += estimate.variance;
  return sum / static_cast<double>(map.size());
}

}  // namespace

TEST_CASE("fresh summaries add up to the exact GP, but for their rounding on the radio") {
  for (const double time_scale_s : {900.0, kForever}) {
    Town town = town_of_districts(1, {.time_scale_s = time_scale_s});
    Trial fleet(town, summaries_of(40));
    Trial exact(town, {"full", 40});
    for (int step = 0; step < (time_scale_s == kForever ? 10 : 1); ++step) {
      Readings readings(40);
      for (auto& own : readings)
        own = {{step * kTickS, static_cast<SegmentIndex>(town.random.below(30)),
                0.25 * std::round(32 * town.random.normal()), 4}};
      fleet.step(readings, step * kTickS);
      exact.step(readings, step * kTickS);
    }
    CHECK_LT(gap(fleet.maps(), exact.maps()), 1e-4);
  }
}

TEST_CASE("no order, repetition or partition of messages makes a car surer than the exact GP") {
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    CAPTURE(seed);
    const std::size_t agents = 2 + seed % 9;
    Town town = town_of_districts(
        seed, {.time_scale_s = std::array{300.0, 900.0, 7200.0, kForever}[seed % 4],
               .local_sd = std::array{0.5, 3.0, 8.0}[seed % 3],
               .length_scale_m = std::array{50.0, 200.0, 400.0, 1000.0, 5000.0}[seed % 5]});
    Random& random = town.random;
    const double loss = seed % 7 == 0 ? 0 : random.uniform();
    const double noise_variance = seed % 2 == 0 ? 4 : 100;
    Trial fleet(town, summaries_of(agents));
    Trial exact(town, {"full", agents});
    std::vector<SharedMessage> earlier;
    for (int step = 0; step < 40; ++step) {
      const Readings readings = town.draw(agents, step * kTickS, noise_variance);
      const auto parts = static_cast<AgentId>(1 + (step / 8 + seed) % 3);
      fleet.step(readings, step * kTickS, [&](const SharedMessage& message, AgentId to) {
        earlier.push_back(message);
        if (random.uniform() < 0.3) fleet.nodes[to]->hear(earlier[random.below(earlier.size())]);
        if (random.uniform() < 0.3)
          fleet.nodes[to]->hear(earlier[earlier.size() - 1 -
                                        random.below(std::min<std::size_t>(earlier.size(), 30))]);
        return message->origin % parts == to % parts && random.uniform() >= loss;
      });
      exact.step(readings, step * kTickS);
      REQUIRE_GT(least_variance_ratio(fleet, exact), 1 - 1e-4);
    }
  }
}

TEST_CASE("hearing every message again changes nothing") {
  Town town = town_of_districts(1);
  Trial once(town, summaries_of(4));
  Trial twice(town, summaries_of(4));
  for (int step = 0; step < 30; ++step) {
    const Readings readings = town.draw(4, step * kTickS);
    once.step(readings, step * kTickS);
    twice.step(readings, step * kTickS, [&](const SharedMessage& message, AgentId to) {
      twice.nodes[to]->hear(message);
      return true;
    });
    for (const SharedMessage& message : twice.sent) twice.nodes[0]->hear(message);
  }
  CHECK_EQ(gap(once.maps(), twice.maps()), 0);
}

TEST_CASE("summaries travel with a car, and heal a partition") {
  for (const bool gossip : {true, false}) {
    Town town = town_of_districts(1, {.time_scale_s = 7200, .length_scale_m = 1});
    Trial fleet(town, summaries_of(3, gossip));
    const auto meet = [&](AgentId a, AgentId b, const Readings& readings, int step) {
      fleet.step(readings, step * kTickS, [=](const SharedMessage& message, AgentId to) {
        return message->origin + to == a + b;
      });
    };
    int step = 0;
    for (; step < 30; ++step)
      meet(0, 1, {{{step * kTickS, static_cast<SegmentIndex>(step), 10, 4}}, {}, {}}, step);
    meet(1, 2, Readings(3), step);
    const std::vector<Map> maps = fleet.maps();
    CHECK_EQ(mean_variance(maps[2]) < 1.01 * mean_variance(maps[0]), gossip);
    CHECK_EQ(maps[2][7].mean > 7, gossip);
    // Once they agree, only digests pass.
    meet(1, 2, Readings(3), ++step);
    for (const SharedMessage& message : fleet.sent)
      CHECK(std::get<SegmentSummaries>(message->content).relayed.empty());
  }
}

TEST_CASE("what a newcomer is told does not grow with the fleet or the run's length") {
  const auto bytes_to_catch_up = [](std::size_t agents, int steps) {
    Town town = town_of_districts(1);
    Trial fleet(town, summaries_of(agents));
    for (int step = 0; step <= steps; ++step) {
      Readings readings = town.draw(agents, step * kTickS);
      readings[0].clear();
      fleet.step(readings, step * kTickS, [&](const SharedMessage& message, AgentId to) {
        return step == steps || (to != 0 && message->origin != 0);
      });
    }
    CHECK_LT(mean_variance(fleet.maps()[0]), 1.5 * mean_variance(fleet.maps()[1]));
    const Codec codec(town.prior, Precision::double_precision);
    std::size_t largest = 0;
    for (const SharedMessage& message : fleet.sent)
      largest = std::max(largest, codec.encode(*message).size());
    return largest;
  };
  CHECK_LT(bytes_to_catch_up(5, 20), 32 + 30 * 7);
  CHECK_LT(bytes_to_catch_up(40, 100), 32 + 30 * 7);
}

TEST_CASE("under a budget, an answer fits") {
  Town town = town_of_districts(1);
  Trial fleet(town, summaries_of(2));
  int step = 0;
  for (; step < 30; ++step) {
    fleet.step({{{step * kTickS, static_cast<SegmentIndex>(step), 10, 4}}, {}}, step * kTickS,
               [](const SharedMessage&, AgentId) { return false; });
  }
  fleet.room = 70;
  fleet.step(Readings(2), step * kTickS);
  const Codec codec(town.prior, Precision::double_precision);
  std::size_t relayed = 0;
  for (const SharedMessage& message : fleet.sent) {
    CHECK_LE(codec.encode(*message).size(), fleet.room);
    if (const auto* summaries = std::get_if<SegmentSummaries>(&message->content))
      relayed += summaries->relayed.size();
  }
  CHECK_GE(relayed, 4);
}

TEST_CASE("the covariance of a whole map has no negative eigenvalue") {
  for (const char* method : {"d2fas-district", "raw"}) {
    Town town = town_of_districts(2, {.segments = 90, .local_sd = 1});
    town.prior.districts = {.segments = 8, .entries = 10};
    Trial fleet(town, {.method = method, .agents = 5, .step_s = kTickS});
    for (int step = 0; step < 30; ++step) fleet.step(town.draw(5, step * kTickS), step * kTickS);
    const std::vector<SegmentIndex> all = all_segments(town.network.size());
    const std::vector<double> entries = fleet.beliefs()[0]->covariance(all, all);
    const auto covariance = Eigen::MatrixXd::Map(entries.data(), std::ssize(all), std::ssize(all));
    CHECK_EQ(Eigen::LLT<Eigen::MatrixXd>(covariance).info(), Eigen::Success);
    CHECK_EQ(covariance(3, 3), doctest::Approx(fleet.maps()[0][3].variance));
  }
}
