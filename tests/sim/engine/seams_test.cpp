#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <roadsense/error.hpp>
#include <roadsense/fusion.hpp>
#include <roadsense/simulation.hpp>

#include "core/agent/peer_table.hpp"
#include "tests/sim/engine/runs.hpp"

using namespace roadsense;
using namespace roadsense::test;

namespace {

Simulation small_city(const std::string& seed = "1") {
  return Simulation("city", {{"network.generate.segments", "120"},
                             {"network.generate.seed", "1"},
                             {"seed", seed},
                             {"time.warmup", "0s"},
                             {"time.duration", "10min"}});
}

/// Counts the notes that it hears, and gives the count as every segment's speed.
class CountsNotes final : public Fusion {
 public:
  explicit CountsNotes(const PriorView& /*prior*/) {}
  void sense(const Reading& /*reading*/) override {}
  std::optional<Note> broadcast() override { return Note{0, {}, {INFINITY}}; }
  void receive(AgentId /*sender*/, const Note& note) override {
    heard_ += std::isinf(note.numbers.at(0)) ? 1 : 0;
  }
  Estimate estimate(SegmentIndex /*s*/, double /*time_s*/) const override { return {heard_, 1}; }

 private:
  double heard_ = 0;
};

/// Keeps to the prior, and answers only in batches.
class BatchesOfPrior : public Fusion {
 public:
  explicit BatchesOfPrior(const PriorView& prior) : prior_(prior) {}
  void sense(const Reading& /*reading*/) override {}
  Estimate estimate(SegmentIndex /*s*/, double /*time_s*/) const override { return {NAN, NAN}; }
  std::vector<Estimate> estimates(std::span<const SegmentIndex> segments,
                                  double time_s) const override {
    std::vector<Estimate> all;
    for (const SegmentIndex s : segments)
      all.push_back({17, prior_.covariance(s, time_s, s, time_s)});
    return all;
  }

 protected:
  const PriorView& prior_;
};

class GivesCovariances final : public BatchesOfPrior {
 public:
  using BatchesOfPrior::BatchesOfPrior;
  std::optional<std::vector<double>> covariance(std::span<const SegmentIndex> rows,
                                                std::span<const SegmentIndex> columns,
                                                double /*time_s*/) const override {
    std::vector<double> block;
    for (const SegmentIndex column : columns) {
      for (const SegmentIndex row : rows) block.push_back(1000 * row + column);
    }
    return block;
  }
};

class ChecksCovariances final : public Policy {
 public:
  Walk plan(const AgentView& agent, const Inbox& /*inbox*/, Random& /*random*/) override {
    std::vector<SegmentIndex> all(agent.network().size());
    std::iota(all.begin(), all.end(), 0);
    const std::vector<double> block = agent.covariance(all, std::vector<SegmentIndex>{2, 5});
    for (const SegmentIndex s : all) CHECK_EQ(block[s + all.size()], doctest::Approx(1000 * s + 5));
    return {};
  }
};

class SaysInfinity final : public Policy {
 public:
  void propose(const AgentView& /*agent*/, Outbox& outbox) override {
    outbox.notes.push_back({0, {}, {-INFINITY}});
  }
  Walk plan(const AgentView& agent, const Inbox& inbox, Random& /*random*/) override {
    const bool heard = !inbox.notes.empty() && std::isinf(inbox.notes[0].content->numbers[0]);
    return heard ? Walk{agent.successors(agent.segment())[0]} : Walk{};
  }
};

}  // namespace

TEST_CASE("a step in two halves is a step, and a reset is a fresh start") {
  Simulation whole = small_city("2");
  while (whole.step()) continue;
  Simulation halves = small_city();
  halves.step();
  halves.reset(2);
  while (halves.observe()) halves.act();
  CHECK(halves.field().mean == whole.field().mean);
  CHECK(halves.belief(3).mean == whole.belief(3).mean);
  CHECK_EQ(halves.summary().at("bytes_sent"), whole.summary().at("bytes_sent"));
}

TEST_CASE("an agent takes the move that it is given, and an illegal one changes nothing") {
  Simulation simulation = small_city();
  simulation.observe();
  const SegmentIndex here = simulation.view(1).segment();
  const SegmentIndex next = simulation.view(1).successors(here).back();
  CHECK_THROWS_AS(simulation.act({{1, {here}}}), InputError);
  const SegmentIndex parked = simulation.view(2).segment();
  simulation.act({{1, {next}}, {2, {}}});
  simulation.observe();
  CHECK_EQ(simulation.positions().at(1), next);
  CHECK_EQ(simulation.positions().at(2), parked);
}

TEST_CASE("a user's fusion method hears what the radio brings, and no more") {
  Registry registry;
  registry.add_fusion<CountsNotes>("counts");
  const auto heard = [&](const char* loss) {
    return run_town({{"fusion", "counts"}, {"radio.loss", loss}}, registry).steps[4].field.mean[0];
  };
  CHECK_EQ(heard("0"), doctest::Approx(5 * 3));
  CHECK_EQ(heard("1"), doctest::Approx(0));
}

TEST_CASE("a user's fusion method is asked in batches, and no covariance is made up for it") {
  Registry registry;
  registry.add_fusion<BatchesOfPrior>("batches");
  CHECK_EQ(run_town({{"fusion", "batches"}}, registry).steps[4].field.mean[9], doctest::Approx(17));
  for (const char* policy : {"max-entropy", "variance-reduction"}) {
    CHECK_THROWS_WITH_AS(run_town({{"fusion", "batches"}, {"policy", policy}}, registry),
                         doctest::Contains("'batches' gives no covariances"), InputError);
  }
}

TEST_CASE("a policy gets the covariances that a user's fusion method gives") {
  Registry registry;
  registry.add_fusion<GivesCovariances>("given");
  registry.add<ChecksCovariances>("checks");
  // With no common mean, the prior's scale differs from road to road.
  run_town({{"fusion", "given"}, {"policy", "checks"}, {"model.mean", ""}}, registry);
}

TEST_CASE("a radio that reaches 1000 km gives what an unlimited one does, also to 70 cars") {
  // With nothing stated of the model, the cars learn all of it.
  Changes changes{{"fleet.agents", "70"}, {"fusion", "d2fas-district"}, {"model", "{}"}};
  const Run unlimited = run_town(changes);
  changes.emplace_back("radio.range", "1000km");
  const Run limited = run_town(changes);
  REQUIRE(limited.setup->prior->learning != nullptr);
  for (const char* figure : {"agent_rmse", "nlpd"}) {
    CHECK_EQ(limited[figure], doctest::Approx(unlimited[figure]).epsilon(1e-9));
  }
}

TEST_CASE("an infinite number in a policy's note arrives") {
  Registry registry;
  registry.add<SaysInfinity>("infinity");
  const std::vector<SegmentIndex> track = run_town({{"policy", "infinity"}}, registry).track(0);
  CHECK_NE(track[0], track[1]);
}

TEST_CASE("an observer is told of each step once the fleet has moved, also after a reset") {
  struct Paths final : Observer {
    std::vector<std::size_t> lengths;
    void on_step(const Simulation& simulation) override {
      lengths.push_back(simulation.snapshot().agents[0].path.size());
    }
  } paths;
  Simulation simulation(run_town({{"fleet.motion", "hop"}}).setup, {});
  simulation.add_observer(paths);
  simulation.observe();
  CHECK(paths.lengths.empty());
  simulation.act();
  simulation.reset(2);
  simulation.step();
  CHECK(paths.lengths == std::vector<std::size_t>{2, 2});
}

TEST_CASE("a trail that is overtaken on the radio still marks its segments") {
  PeerTable peers(10);
  peers.hear(std::make_shared<Message>(Message{1, 120, Trail{{120, 4}}, 9}));
  peers.hear(std::make_shared<Message>(Message{1, 60, Trail{{60, 3}, {60, 4}}, 2}));
  CHECK_EQ(peers.last_visit(3).time_s, 60);
  CHECK_EQ(peers.last_visit(4).time_s, 120);
}
