#include "sim/study/placement/plan_check.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <roadsense/random.hpp>
#include <utility>

#include "core/base/parallel.hpp"
#include "core/base/step_time.hpp"
#include "core/fusion/fleet_map.hpp"
#include "core/planning/placement/detector_maps.hpp"
#include "sim/setup/traffic_setup.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kMostTargets = 20'000;
/// Detectors times targets times steps, beyond which only some steps are scored.
constexpr double kMostScoredPairs = 4e7;
constexpr std::size_t kLeastScoredSteps = 20;

std::vector<SegmentIndex> drawn(std::vector<SegmentIndex> from, std::size_t count, Random random) {
  count = std::min(count, from.size());
  for (std::size_t i = 0; i < count; ++i) {
    std::swap(from[i], from[i + random.below(from.size() - i)]);
  }
  return {from.begin(), from.begin() + static_cast<std::ptrdiff_t>(count)};
}

/// Every count up to 12, and then fewer and fewer.
std::vector<std::size_t> counts_up_to(std::size_t last) {
  std::vector<std::size_t> counts;
  for (std::size_t count = 0; count < last; count += count < 12 ? 1 : count / 3) {
    counts.push_back(count);
  }
  counts.push_back(last);
  return counts;
}

/// What one step offers to every choice of sites.
struct Step {
  const TrafficSource& traffic;
  double time_s = 0;
  std::span<const double> truth_kmh;
  /// By target; empty if the step is not scored.
  std::vector<PriorMoments> moments;
};

/// One choice of sites, and the squared errors of its maps so far.
class Trial {
 public:
  Trial(const Setup& setup, std::vector<SegmentIndex> sites, std::span<const std::size_t> counts,
        std::span<const SegmentIndex> targets)
      : setup_(setup),
        sites_(std::move(sites)),
        targets_(targets),
        maps_(*setup.prior, sites_, counts, targets),
        squared_(counts.size()) {}

  void take(const Step& step) {
    const Prior& prior = *setup_.prior;
    std::vector<Residual> readings;
    readings.reserve(sites_.size());
    for (const SegmentIndex s : sites_) {
      const double speed_kmh =
          step.traffic.detector_kmh(s) + best_sensor_noise_kmh(setup_.scenario) * noise_.normal();
      readings.push_back(to_residual(prior, {step.time_s, s, speed_kmh < 0 ? 0 : speed_kmh,
                                             prior.noise_sd_kmh * prior.noise_sd_kmh}));
    }
    maps_.observe(setup_.scenario.time.step_s, readings);
    for (std::size_t map = 0; map < squared_.size() && !step.moments.empty(); ++map) {
      const std::vector<double> means = maps_.means(map);
      for (std::size_t i = 0; i < targets_.size(); ++i) {
        const double error = speed_of(step.moments[i], means[i]) - step.truth_kmh[targets_[i]];
        if (!std::isnan(error)) squared_[map] += setup_.weights[targets_[i]] * error * error;
      }
    }
  }

  double rmse_kmh(std::size_t map, double weights) const {
    return std::sqrt(squared_[map] / weights);
  }

 private:
  const Setup& setup_;
  std::vector<SegmentIndex> sites_;
  std::span<const SegmentIndex> targets_;
  DetectorMaps maps_;
  Random noise_{setup_.scenario.seed, "detector noise"};
  std::vector<double> squared_;
};

struct PriorErrors {
  double weights = 0;
  double squared = 0;
};

PriorErrors run_through_period(const Setup& setup, std::deque<Trial>& trials,
                               std::span<const SegmentIndex> targets, std::size_t detectors) {
  const TimeOptions& time = setup.scenario.time;
  const auto steps =
      static_cast<std::size_t>(steps_before(time.duration_s.value_or(0), time.step_s));
  const auto affordable = static_cast<std::size_t>(kMostScoredPairs / detectors / targets.size());
  const std::size_t stride = 1 + steps / std::max(affordable, kLeastScoredSteps);
  const auto truth = make_traffic(setup);
  PriorErrors prior;
  for (std::size_t number = 0; number < steps; ++number) {
    Step step{*truth, static_cast<double>(number) * time.step_s};
    step.truth_kmh = truth->advance_to(step.time_s);
    const bool scored =
        has_reached(step.time_s, time.warmup_s) && (steps - 1 - number) % stride == 0;
    for (const SegmentIndex s : scored ? targets : targets.first(0)) {
      step.moments.push_back(setup.prior->profile->at(s, step.time_s));
      const double error = speed_of(step.moments.back(), 0) - step.truth_kmh[s];
      if (std::isnan(error)) continue;
      prior.weights += setup.weights[s];
      prior.squared += setup.weights[s] * error * error;
    }
    parallel_for(trials.size(), [&](std::size_t i) { trials[i].take(step); });
  }
  return prior;
}

}  // namespace

bool has_truth_for_model(const Setup& setup) {
  const ModelOptions& model = setup.scenario.model;
  return setup.recorded || (!model.history && model.file.empty());
}

std::optional<PlanCheck> check_plan(const Setup& setup, const DetectorPlan& plan) {
  const std::size_t detectors = plan.existing.size() + plan.sites.size();
  if (!has_truth_for_model(setup) || detectors > kMostCheckedDetectors) return {};
  const std::uint64_t seed = setup.scenario.seed;
  std::vector<SegmentIndex> targets =
      setup.recorded ? setup.recorded->segments : all_segments(setup.map->network.size());
  targets = drawn(std::move(targets), kMostTargets, Random(seed, "scored segments"));
  std::sort(targets.begin(), targets.end());
  std::vector<std::size_t> counts = counts_up_to(plan.sites.size());
  for (std::size_t& count : counts) count += plan.existing.size();

  PlanCheck check{.random_choices = detectors <= 30 ? 40U : 10U, .scored_segments = targets.size()};
  std::deque<Trial> trials;
  for (std::size_t i = 0; i <= check.random_choices; ++i) {
    std::vector<SegmentIndex> sites =
        i == 0 ? plan.sites : drawn(plan.candidates, plan.sites.size(), Random(seed, "sites", i));
    sites.insert(sites.begin(), plan.existing.begin(), plan.existing.end());
    trials.emplace_back(setup, std::move(sites), counts, targets);
  }
  const PriorErrors prior = run_through_period(setup, trials, targets, detectors);
  if (prior.weights == 0) return {};

  check.prior_rmse_kmh = std::sqrt(prior.squared / prior.weights);
  for (std::size_t map = 0; map < counts.size(); ++map) {
    PlanCheck::Row row{counts[map] - plan.existing.size(), trials[0].rmse_kmh(map, prior.weights),
                       0, kForever, 0};
    for (std::size_t i = 1; i < trials.size(); ++i) {
      const double rmse_kmh = trials[i].rmse_kmh(map, prior.weights);
      row.random_rmse_kmh += rmse_kmh / static_cast<double>(check.random_choices);
      row.random_low_kmh = std::min(row.random_low_kmh, rmse_kmh);
      row.random_high_kmh = std::max(row.random_high_kmh, rmse_kmh);
    }
    check.rows.push_back(row);
  }
  return check;
}

}  // namespace roadsense
