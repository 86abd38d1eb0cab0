#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "core/fusion/raw/entry_learner.hpp"
#include "core/model/learning/learned_model.hpp"
#include "core/model/profiles.hpp"
#include "tests/core/fusion/trial.hpp"

using namespace roadsense;
using namespace roadsense::test;

namespace {

constexpr const char* kLearning = "d2fas-district";
constexpr std::size_t kLearners = 5;
constexpr double kStepSeconds = 60;

/// Its 70 km/h roads run at 0.9 of their limit and the others at 0.5, where the prior says 0.75.
struct LearningTown : Town {
  explicit LearningTown(const GivenParameters& fixed = {.noise_sd_kmh = 2})
      : Town(1, {.segments = 90}) {
    prior.free_flow_kmh = known_free_flow_kmh(network, nullptr).value();
    Parameters start = derive_parameters(network, prior.free_flow_kmh);
    for (std::size_t i = 0; i < Parameters::kCount; ++i) start[i] = fixed[i].value_or(start[i]);
    const CorrelationFamily family = linked(network);
    prior.kernel =
        make_kernel(family(start.length_scale_m), start.signal_sd_kmh, start.local_sd_kmh);
    prior.profile =
        free_flow_profile(prior.free_flow_kmh, kModel.guess.usual_share, start.nugget_sd_kmh);
    prior.time_scale_s = start.time_scale_s;
    prior.noise_sd_kmh = start.noise_sd_kmh;
    prior.learning = std::make_shared<OnlineLearning>(OnlineLearning{family, start, fixed, true});
  }

  double speed_kmh(SegmentIndex s) const { return prior.free_flow_kmh[s] == 70 ? 63 : 25; }

  /// One reading an agent, among the first 60 segments. `fault` changes those of agent 1.
  Readings drive(int step, const std::function<double(double)>& fault = {}) {
    Readings readings(kLearners);
    for (AgentId agent = 0; agent < kLearners; ++agent) {
      const auto s = static_cast<SegmentIndex>(random.below(60));
      const double speed = speed_kmh(s) + 2 * random.normal();
      readings[agent] = {{step * kStepSeconds, s, agent == 1 && fault ? fault(speed) : speed, 4}};
    }
    return readings;
  }

  void run(Trial& fleet, const std::function<double(double)>& fault = {}) {
    for (int step = 0; step < 45; ++step) fleet.step(drive(step, fault), step * kStepSeconds);
  }

  /// The largest error on the segments from `first` up to `end`.
  double worst_error(const Map& map, SegmentIndex first, SegmentIndex end) const {
    double worst = 0;
    for (SegmentIndex s = first; s < end; ++s) {
      worst =
          std::max(worst, std::abs(speed_of(prior.profile->at(s, 0), map[s].mean) - speed_kmh(s)));
    }
    return worst;
  }
};

const LearnedModel& model_of(Trial& fleet, AgentId agent = 0) {
  return *fleet.beliefs()[agent]->learned();
}

}  // namespace

TEST_CASE("a fleet learns how each kind of road runs, and how little it varies") {
  for (const char* method : {kLearning, "raw", "full"}) {
    CAPTURE(std::string(method));
    LearningTown town;
    Trial fleet(town, {method, kLearners});
    town.run(fleet);
    const Parameters& start = town.prior.learning->start;
    const Parameters& learned = model_of(fleet).parameters();
    CHECK_LT(learned.local_sd_kmh, start.local_sd_kmh / 2);
    CHECK_LT(learned.nugget_sd_kmh, start.nugget_sd_kmh / 2);
    CHECK(model_of(fleet).faults().empty());
    // No car has been on these, and the prior is 12.5 km/h off.
    CHECK_LT(town.worst_error(fleet.maps()[0], 60, 89), 6);
  }
}

TEST_CASE("stated parameters stay as they are") {
  LearningTown town({.local_sd_kmh = 9, .noise_sd_kmh = 2, .time_scale_s = 1234});
  Trial fleet(town, {kLearning, kLearners});
  town.run(fleet);
  const Parameters& learned = model_of(fleet).parameters();
  CHECK_EQ(learned.local_sd_kmh, 9);
  CHECK_EQ(learned.time_scale_s, 1234);
  CHECK_LT(learned.signal_sd_kmh, town.prior.learning->start.signal_sd_kmh);
}

TEST_CASE("what an agent learns follows from the entries that it holds, however they came") {
  LearningTown town;
  town.prior.districts = {.segments = 8, .entries = 16};
  Trial prompt(town, {.method = "raw", .agents = kLearners, .gossip = false});
  Trial shuffled(town, {.method = "raw", .agents = kLearners, .gossip = false});
  std::vector<std::pair<SharedMessage, AgentId>> late;
  for (int step = 0; step < 20; ++step) {
    const Readings readings = town.drive(step);
    prompt.step(readings, step * kStepSeconds);
    shuffled.step(readings, step * kStepSeconds, [&](const SharedMessage& message, AgentId to) {
      late.emplace_back(message, to);
      return to != 0 && town.random.uniform() < 0.2;
    });
    shuffled.maps();
  }
  // Agent 0 has heard nothing, and its own readings are too few.
  CHECK_EQ(model_of(shuffled).usual(0), 0);
  CHECK_GT(model_of(prompt).usual(0), model_of(prompt).usual(1) + 2);
  std::reverse(late.begin(), late.end());
  for (const auto& copy : late) shuffled.nodes[copy.second]->hear(copy.first);
  CHECK_EQ(gap(prompt.maps(), shuffled.maps()), 0);
}

TEST_CASE("what an agent learns depends neither on the radio's settings nor on the fleet's size") {
  LearningTown town;
  for (const AgentId origins : {5, 70, 200}) {
    fusion::EntryLog log(town.network.size());
    fusion::EntryTable table;
    for (AgentId origin = 0; origin < origins; ++origin) {
      log.add_origin(origin);
      for (int step = 0; step < 30; ++step) log.append(origin, town.drive(step)[0][0]);
      table.add(log.range_of(origin));
    }
    const auto learned = [&](std::size_t agents, const RadioOptions& radio) {
      fusion::EntryLearner learner({town.network, town.prior, agents, 0, radio, kStepSeconds}, log);
      const auto model = learner.model_from(table, 30 * kStepSeconds).model;
      return std::pair(model->parameters().local_sd_kmh, model->usual(1));
    };
    const auto expected = learned(origins, {});
    CHECK_LT(expected.first, town.prior.learning->start.local_sd_kmh);
    CHECK(learned(origins, {.range_m = 1e6}) == expected);
    CHECK(learned(5000, {.range_m = 100, .loss = 0.5, .budget = 200, .gossip = false}) == expected);
  }
}

TEST_CASE("with room for every entry, raw learns what full does") {
  LearningTown town;
  town.prior.districts.entries = 400;
  Trial fleet(town, {"raw", kLearners});
  Trial exact(town, {"full", kLearners});
  for (int step = 0; step < 25; ++step) {
    const Readings readings = town.drive(step);
    fleet.step(readings, step * kStepSeconds);
    exact.step(readings, step * kStepSeconds);
    REQUIRE_LT(gap(fleet.maps(), exact.maps()), 1e-6);
  }
}

TEST_CASE("a sensor that reads too low, or at random, is found out") {
  LearningTown town;
  Trial biased(town, {kLearning, kLearners});
  town.run(biased, [](double speed) { return speed - 20; });
  REQUIRE_EQ(model_of(biased).faults().size(), 1);
  CHECK_LT(std::abs(model_of(biased).faults().at(1).bias_kmh + 20), 3);
  CHECK_LT(town.worst_error(biased.maps()[0], 0, 60), 6);

  Trial erratic(town, {kLearning, kLearners});
  town.run(erratic, [&](double speed) {
    return town.random.uniform() < 0.5 ? 80 * town.random.uniform() : speed;
  });
  REQUIRE_EQ(model_of(erratic).faults().size(), 1);
  CHECK_GT(model_of(erratic).faults().at(1).extra_variance, 100);
}

TEST_CASE("a reading far below the belief widens the belief upstream, until that is read") {
  for (const char* method : {kLearning, "full"}) {
    CAPTURE(method);
    const LearningTown town(
        {.signal_sd_kmh = 3, .local_sd_kmh = 3, .nugget_sd_kmh = 0, .noise_sd_kmh = 2});
    const SegmentIndex head = town.network.links().front().to;
    const SegmentIndex upstream = town.network.links().front().from;
    const auto usual_kmh = [&](SegmentIndex s) { return town.prior.profile->at(s, 0).mean_kmh; };
    // Once the head has been read, and again once the road behind it has.
    const auto variances = [&](double share) {
      Trial fleet(town, {method, 1});
      fleet.step({{{0, head, share * usual_kmh(head), 4}}}, 0);
      const double before = fleet.maps()[0][upstream].variance;
      CHECK_EQ(fleet.beliefs()[0]->covariance({&upstream, 1}, {&upstream, 1})[0],
               doctest::Approx(before));
      fleet.step({{{60, upstream, usual_kmh(upstream), 4}}}, 60);
      return std::array{before, fleet.maps()[0][upstream].variance};
    };
    CHECK_GT(variances(0.1)[0], 3 * variances(1)[0]);
    CHECK_EQ(variances(1.9)[0], variances(1)[0]);
    CHECK_EQ(variances(0.1)[1], doctest::Approx(variances(1)[1]));
  }
}
