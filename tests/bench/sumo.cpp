// SUMO beside the fleet: what the coupling costs, and the truth against SUMO's own edgeData.
#include <sys/resource.h>

#include <cmath>
#include <numeric>

#include "core/base/quantile.hpp"
#include "sim/io/network/formats/sumo_config.hpp"
#include "sim/scenario/load.hpp"
#include "sim/setup/setup.hpp"
#include "sim/sumo/sumo_traffic.hpp"
#include "tests/bench/targets.hpp"
#include "tests/support/edge_data.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace roadsense::bench {
namespace {

constexpr double kSumoRunS = 1200;
constexpr double kSumoStepS = 15;
const TrafficDay kSumoDay{.seed = 42, .step_s = kSumoStepS};

double cpu_seconds_with_children(const std::function<void()>& work) {
  const auto of_children = [] {
    rusage used{};
    getrusage(RUSAGE_CHILDREN, &used);
    return static_cast<double>(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           1e-6 * static_cast<double>(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
  };
  const double before = of_children();
  const double own = cpu_seconds(work);
  return own + of_children() - before;
}

void sumo_alone(const SumoPlan& plan, std::vector<std::string> words) {
  words.insert(words.begin(), {"sumo", "-c", plan.config, "--seed", std::to_string(kSumoDay.seed),
                               "--end", std::to_string(kSumoRunS), "--no-step-log"});
  const test::Outcome outcome = test::run_program(words);
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
}

/// The cars turn at random, so that no planning is timed.
void sumo_with_cars(const SumoPlan& plan, std::size_t cars) {
  const Network& network = *plan.network;
  const auto traffic = make_sumo_traffic(plan, kSumoDay);
  Random random(1, "cars");
  std::vector<TrafficSource::Driver> drivers(cars);
  for (AgentId id = 0; id < cars; ++id) {
    RoadPosition& at = drivers[id].position;
    drivers[id] = {id,
                   {static_cast<SegmentIndex>(random.below(network.size()))},
                   [&](double /*after_s*/) -> std::optional<NextRoad> {
                     const auto next = network.successors(at.segment);
                     if (next.empty()) return {};
                     return NextRoad{at.segment = next[random.below(next.size())]};
                   },
                   [&](const Drive& drive) {
                     at = drive.position;
                     if (!drive.passages)
                       at = {static_cast<SegmentIndex>(random.below(network.size()))};
                   }};
  }
  for (int step = 1; step * kSumoStepS <= kSumoRunS; ++step) {
    traffic->begin_step(kSumoStepS);
    traffic->drive_together(drivers);
    traffic->advance_to(step * kSumoStepS);
  }
}

void sumo_coupling() {
  const Scenario scenario = load_scenario(test::source_dir() / "scenarios/bologna/scenario.yaml",
                                          {{"time.start", "0s"}}, Registry());
  const auto setup = SetupCache().prepare(scenario, [](const std::string&) {});
  const SumoPlan& plan = *setup->sumo_plan;
  double alone_s = HUGE_VAL;
  double no_fleet_s = HUGE_VAL;
  double fleet_s = HUGE_VAL;
  const auto keep_least = [](double& least_s, const std::function<void()>& work) {
    least_s = std::min(least_s, cpu_seconds_with_children(work));
  };
  // In turns, so that a busy spell of the machine strikes all three.
  for (int round = 0; round < 4; ++round) {
    keep_least(alone_s, [&] { sumo_alone(plan, {}); });
    keep_least(no_fleet_s, [&] { sumo_with_cars(plan, 0); });
    keep_least(fleet_s, [&] { sumo_with_cars(plan, 8); });
  }
  report("Bologna: coupled SUMO's time over its own, with no fleet", no_fleet_s / alone_s,
         Bound::at_most, 1.25);
  report("Bologna: coupled SUMO's time over its own, with 8 cars", fleet_s / alone_s,
         Bound::at_most, 1.25);

  const test::Scratch scratch;
  std::string files = scratch.write(
      "speeds.add.xml",
      R"(<additional><edgeData id="e" file="speeds.xml" period="300"/></additional>)");
  for (const auto& file : SumoConfig(plan.config).files()) {
    if (file.string().ends_with(".add.xml")) files += ',' + file.string();
  }
  sumo_alone(plan, {"--additional-files", files, "--precision", "4"});
  std::vector<double> gaps = test::gaps_to_edge_data(*make_sumo_traffic(plan, kSumoDay),
                                                     *plan.network, scratch / "speeds.xml");
  report("Bologna: the truth against edgeData in km/h, mean",
         std::reduce(gaps.begin(), gaps.end()) / static_cast<double>(gaps.size()), Bound::at_most,
         0.5);
  report("Bologna: the truth against edgeData in km/h, 99th percentile", quantile(gaps, 0.99),
         Bound::at_most, 0.5);
  report("Bologna: the truth against edgeData in km/h, largest", std::ranges::max(gaps),
         Bound::at_most, 0.5);
}

const bool sumo_registered = add_case("sumo_coupling", sumo_coupling);

}  // namespace
}  // namespace roadsense::bench
