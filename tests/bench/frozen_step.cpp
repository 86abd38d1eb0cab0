// One step's fusion and whole map, against refitting an exact GP on the same observations.
#include <Eigen/Cholesky>
#include <algorithm>

#include "core/fusion/fleet_beliefs.hpp"
#include "core/regression/linear.hpp"
#include "tests/bench/scenes.hpp"
#include "tests/bench/targets.hpp"

namespace roadsense::bench {
namespace {

using namespace fusion;

constexpr std::size_t kAgents = 8;
constexpr std::size_t kSteps = 120;
constexpr std::size_t kTimedSteps = 16;

using Step = std::vector<std::vector<Reading>>;

std::vector<Step> gather_readings(const std::shared_ptr<const Setup>& setup) {
  const Registry registry;
  Simulation simulation(setup, registry);
  std::vector<Step> steps;
  while (steps.size() < kSteps + kTimedSteps) {
    Step& step = steps.emplace_back(kAgents);
    simulation.step();
    for (const Observation& seen : simulation.snapshot().observations) {
      step[seen.agent].push_back(to_reading(*setup->prior, seen));
    }
  }
  return steps;
}

double refit_seconds(const Prior& prior, std::span<const Step> steps) {
  std::vector<Residual> readings;
  for (const Step& step : steps) {
    for (const auto& own : step) {
      for (const Reading& reading : own) readings.push_back(to_residual(prior, reading));
    }
  }
  const std::vector<SegmentIndex> seen = segments_of(readings);
  // The kernel's values are looked up, not worked out, so that only the algebra is timed.
  const Matrix prior_covariance = kernel_block(prior, seen, seen);
  const Matrix prior_cross = kernel_block(prior, seen, all_segments(prior.kernel->size()));
  return least_cpu_seconds(kTimedSteps, [&] {
    Matrix covariance = prior_covariance;
    Vector values(readings.size());
    for (Index i = 0; i < values.size(); ++i) {
      covariance(i, i) += readings[i].noise_variance;
      values[i] = readings[i].value;
    }
    const Eigen::LLT<Eigen::Ref<Matrix>> factor(covariance);
    const Matrix whitened = factor.matrixL().solve(prior_cross);
    const Vector mean = whitened.transpose() * factor.matrixL().solve(values);
    const Vector explained = whitened.colwise().squaredNorm();
    benchmark::DoNotOptimize(mean.sum() + explained.sum());
  });
}

/// Every agent adds a reading and summarises, all hear all, and the fleet's map is worked out.
double step_seconds(const Setup& setup, const char* method, std::span<const Step> steps) {
  const Network& network = setup.map->network;
  const auto fusion = built_in_fusion(method).make({network, *setup.prior, kAgents});
  std::vector<std::unique_ptr<FusionNode>> owned;
  std::vector<FusionNode*> nodes(kAgents);
  for (AgentId id = 0; id < kAgents; ++id)
    nodes[id] = owned.emplace_back(fusion->make_node(id)).get();
  std::vector<double> seconds;
  double time_s = 0;
  for (const Step& step : steps) {
    time_s += 1;
    seconds.push_back(cpu_seconds([&] {
      exchange_among_all(*fusion, nodes, step, time_s);
      const FleetBeliefs beliefs(nodes, all_segments(kAgents), network, *setup.prior, time_s,
                                 /*exact=*/true);
      benchmark::DoNotOptimize(beliefs.fleet_map().data());
    }));
  }
  return *std::min_element(seconds.end() - kTimedSteps, seconds.end());
}

void frozen_step() {
  // Hopping cars make one reading a step each, and the refit grows as the cube of the readings.
  // The default fusion would leave the prior with no support set.
  const auto setup = prepare("city", {{"traffic.model", "field"},
                                      {"fleet.motion", "hop"},
                                      {"fusion", "d2fas-plus"},
                                      {"traffic.freeze", "true"},
                                      {"model.memory", "forever"}});
  const std::vector<Step> steps = gather_readings(setup);
  const double refit = refit_seconds(*setup->prior, std::span(steps).first(kSteps));
  report("Frozen step: exact refit over d2fas", refit / step_seconds(*setup, "d2fas", steps),
         Bound::at_least, 60);
  report("Frozen step: exact refit over d2fas-plus",
         refit / step_seconds(*setup, "d2fas-plus", steps), Bound::at_least, 15);
}

const bool registered = add_case("frozen_step", frozen_step);

}  // namespace
}  // namespace roadsense::bench
