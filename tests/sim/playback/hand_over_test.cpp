// Also built with ThreadSanitizer, as the test `races`.
#include <doctest/doctest.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <atomic>
#include <roadsense/fusion.hpp>
#include <roadsense/random.hpp>
#include <semaphore>

#include "sim/playback/player.hpp"
#include "sim/scenario/load.hpp"
#include "tests/support/paths.hpp"

using namespace roadsense;

namespace {

/// Holds up, counts and breaks the steps of a run, across the threads.
struct Controls final : Observer {
  explicit Controls(std::ptrdiff_t steps = 1'000'000) : permits(steps) {}

  void on_step(const Simulation& simulation) override {
    ++steps_begun;
    permits.acquire();
    if (simulation.snapshot().step == failing_step) throw std::runtime_error("out of luck");
  }

  // ThreadSanitizer cannot see how oneTBB's own threads take turns.
  tbb::global_control one_thread{tbb::global_control::max_allowed_parallelism, 1};
  /// Each step takes one.
  std::counting_semaphore<> permits;
  std::atomic<std::size_t> steps_begun = 0;
  std::size_t failing_step = 1'000'000;
};

/// Gives the time as every segment's speed, and its own agent's first segment as the variance.
class Clock final : public Fusion {
 public:
  explicit Clock(const PriorView& /*prior*/) {}
  void sense(const Reading& reading) override { first_ = first_.value_or(reading.segment); }
  Estimate estimate(SegmentIndex /*s*/, double time_s) const override {
    return {time_s, 1 + first_.value_or(0)};
  }

 private:
  std::optional<double> first_;
};

/// A run of 50 steps whose map holds the step's number.
Player counting(Controls& controls) {
  return Player([&controls] {
    Registry registry;
    registry.add_fusion<Clock>("clock");
    Simulation simulation(test::source_dir() / "tests/sim/playback/town.yaml",
                          {{"time", "{duration: 50s, step: 1s}"},
                           {"fusion", "clock"},
                           {"policy", "random"},
                           {"fleet", "{start: [s0, s100, s50], motion: hop}"}},
                          registry);
    simulation.add_observer(controls);
    return simulation;
  });
}

void settle(Player& player) {
  while (!player.settle()) {
  }
}

void go_to(Player& player, double step) {
  player.seek(step);
  settle(player);
}

/// Does what a user might, at once and in any order.
void fidget(Player& player, Random& random) {
  const double dice = random.uniform();
  if (dice < 0.1) player.set_playing(!player.playing());
  if (dice > 0.1 && dice < 0.2) player.seek(random.uniform() * (player.newest_step() + 3.0));
  if (dice > 0.2 && dice < 0.3) player.step_forward();
  if (dice > 0.3 && dice < 0.35) player.step_back();
  if (dice > 0.35 && dice < 0.6) player.follow(static_cast<AgentId>(4 * random.uniform()));
  if (dice > 0.6 && dice < 0.62) player.restart();
  if (dice > 0.8) player.settle();
  player.tick(0.1);
}

std::vector<double> values_of(const std::vector<Figure>& figures) {
  std::vector<double> values;
  values.reserve(figures.size());
  for (const Figure& figure : figures)
    values.push_back(std::isnan(figure.value) ? -1 : figure.value);
  return values;
}

}  // namespace

TEST_CASE("a step that does not end holds up nothing that the window calls") {
  Controls controls(3);
  Player player = counting(controls);
  player.seek(10);
  while (controls.steps_begun < 4) player.settle();

  player.intervene({0, event::Blackout{}});
  player.follow(1);
  player.seek(1);
  player.tick(0.1);
  CHECK(player.newest_step() == 2);
  CHECK(player.moment().now->field.mean[0] == doctest::Approx(1));
  CHECK(player.experiments_pending());

  controls.permits.release(100);
  settle(player);
  REQUIRE(player.experiments().size() == 1);
  CHECK(player.experiments()[0].at_s == 4);
}

TEST_CASE("a paused run is simulated no further, and presses of the step key add up") {
  Controls controls;
  Player player = counting(controls);
  settle(player);
  player.tick(100);
  settle(player);
  CHECK(controls.steps_begun == 1);
  for (int press = 0; press < 3; ++press) player.step_forward();
  settle(player);
  CHECK(player.shown_step() == 3);
  CHECK(controls.steps_begun == 4);
  player.step_back();
  settle(player);
  CHECK(player.shown_step() == 2);
}

TEST_CASE("playing stops at the end, and starts again from the first step") {
  Controls controls;
  Player player = counting(controls);
  player.set_steps_per_s(1000);
  player.set_playing(true);
  while (player.playing()) {
    player.tick(0.1);
    player.settle();
  }
  CHECK(player.shown_step() == 49);
  CHECK(player.at_end());
  CHECK_FALSE(player.accepts_experiments());
  player.set_playing(true);
  player.tick(0);
  CHECK(player.shown_step() == 0);
  CHECK(controls.steps_begun == 50);
}

TEST_CASE("a followed agent's own map arrives while the run is paused") {
  Controls controls;
  Player player = counting(controls);
  go_to(player, 5);
  player.follow(1);
  settle(player);
  const double sd_of_second = player.moment().own_map->field.sd[0];
  CHECK(player.moment().holder == 1);
  player.follow({});
  settle(player);
  CHECK(player.moment().holder == 0);
  CHECK(player.moment().own_map->field.sd[0] < sd_of_second);
  CHECK(controls.steps_begun == 6);
}

TEST_CASE("a refused experiment is reported, and a restart forgets the others") {
  Controls controls;
  Player player = counting(controls);
  go_to(player, 5);
  player.intervene({0, event::Fail{7}});
  player.intervene({0, event::Blackout{}});
  settle(player);
  const std::vector<std::string> refusals = player.take_refusals();
  REQUIRE(refusals.size() == 1);
  CHECK(refusals[0].c_str() == doctest::Contains("there is no agent 7"));
  CHECK(player.experiments().size() == 1);
  player.restart();
  settle(player);
  CHECK(player.experiments().empty());
  CHECK(player.newest_step() == 0);
}

TEST_CASE("what stops the simulation is thrown on the window's thread") {
  Controls controls;
  controls.failing_step = 3;
  Player player = counting(controls);
  CHECK_THROWS_WITH(go_to(player, 10), "out of luck");
}

TEST_CASE("whatever the user does, each shown step is whole and none is lost") {
  Controls controls;
  Player player = counting(controls);
  Random random(1, "fidgeting");
  for (int act = 0; act < 3000; ++act) {
    fidget(player, random);
    if (act % 7 == 0 && player.accepts_experiments()) player.intervene({0, event::Blackout{}});
    if (!player.ready()) continue;
    const Moment moment = player.moment();
    const auto [least, most] = std::ranges::minmax(moment.now->field.mean);
    REQUIRE(least == doctest::Approx(moment.now->step));
    REQUIRE(most == doctest::Approx(moment.now->step));
    REQUIRE(player.history().frames().size() == player.newest_step() + 1);
  }
  go_to(player, 49);
  CHECK(player.history().frames().size() == 50);
  CHECK_FALSE(player.experiments_pending());
}

TEST_CASE("watching changes no figure of any step") {
  // ThreadSanitizer cannot see how oneTBB's own threads take turns.
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  const Registry registry;
  for (const char* fusion : {"d2fas-plus", "d2fas", "full"}) {
    CAPTURE(fusion);
    const Scenario scenario = load_scenario(test::source_dir() / "tests/sim/playback/town.yaml",
                                            {{"fusion", fusion}}, registry);
    const auto setup = SetupCache().prepare(scenario, [](const std::string&) {});
    Player player(simulations_of(setup, registry));
    Random random(2, "fidgeting");
    for (int act = 0; act < 150; ++act) fidget(player, random);
    player.set_playing(false);
    go_to(player, 19);

    Simulation unwatched(setup, registry);
    REQUIRE(player.history().frames().size() == 20);
    for (const Frame& frame : player.history().frames()) {
      unwatched.step();
      const Snapshot& expected = unwatched.snapshot();
      CHECK(frame.snapshot->field.mean == expected.field.mean);
      CHECK(frame.snapshot->field.sd == expected.field.sd);
      CHECK(values_of(frame.snapshot->scores) == values_of(expected.scores));
    }
    CHECK(values_of(player.summary().value().figures) == values_of(unwatched.outcome().figures));
  }
}
