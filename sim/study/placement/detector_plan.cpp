#include "sim/study/placement/detector_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "core/base/parallel.hpp"
#include "core/model/residual.hpp"
#include "core/planning/placement/site_selection.hpp"
#include "core/regression/belief.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

/// Detectors times segments: the choice holds four bytes for each pair.
constexpr std::size_t kMostPairs = 1'000'000'000;
constexpr int kTimesOfPeriod = 12;

std::vector<SegmentIndex> each_once(std::vector<SegmentIndex> segments) {
  std::sort(segments.begin(), segments.end());
  segments.erase(std::unique(segments.begin(), segments.end()), segments.end());
  return segments;
}

SiteProblem sites_of(const DetectorRequest& request, std::size_t segments) {
  SiteProblem problem{.existing = each_once(request.existing), .count = request.count};
  std::ranges::set_difference(
      request.candidates ? each_once(*request.candidates) : all_segments(segments),
      problem.existing, std::back_inserter(problem.candidates));
  if (problem.count > problem.candidates.size()) {
    throw InputError(fmt::format("--count {}: there is room for only {}", problem.count,
                                 counted(problem.candidates.size(), "more detector")));
  }
  if (problem.count + problem.existing.size() > kMostPairs / segments) {
    throw InputError(fmt::format(
        "a plan on {} segments has room for {} detectors, existing ones included; lower --count, "
        "or cut the network with network.bbox",
        segments, kMostPairs / segments));
  }
  return problem;
}

}  // namespace

std::vector<UsualSpread> usual_spreads(const Setup& setup) {
  const TimeOptions& time = setup.scenario.time;
  const double end_s = time.duration_s.value_or(0);
  std::vector<UsualSpread> spreads(setup.map->network.size());
  parallel_runs(spreads.size(), 4096, [&](std::size_t first, std::size_t count) {
    for (std::size_t s = first; s < first + count; ++s) {
      for (int i = 0; i < kTimesOfPeriod; ++i) {
        const PriorMoments at = setup.prior->profile->at(
            s, std::lerp(std::min(time.warmup_s, end_s), end_s, (i + 0.5) / kTimesOfPeriod));
        spreads[s].squared_scale += at.scale * at.scale / kTimesOfPeriod;
        spreads[s].flicker_variance += at.nugget_sd_kmh * at.nugget_sd_kmh / kTimesOfPeriod;
      }
    }
  });
  return spreads;
}

DetectorPlan plan_detectors(const Setup& setup, const DetectorRequest& request) {
  const Network& network = setup.map->network;
  const Prior& prior = *setup.prior;
  const TimeOptions& time = setup.scenario.time;
  SiteProblem problem = sites_of(request, network.size());
  const std::vector<UsualSpread> spreads = usual_spreads(setup);
  const double readings = std::max(time.duration_s.value_or(0) / time.step_s, 1.0);
  double weights = 0;
  double flicker = 0;
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    const UsualSpread& spread = spreads[s];
    // A road with no traffic has no speed, either to read or to be wrong about.
    const double chance = setup.reading_chance[s];
    const double weight = setup.weights[s] * chance;
    const double noise = prior.noise_sd_kmh * prior.noise_sd_kmh + spread.flicker_variance;
    problem.weights.push_back(weight * spread.squared_scale);
    problem.own_shares.push_back(chance * share_removed(prior.kernel->variance(s),
                                                        noise / spread.squared_scale,
                                                        persistence(prior, time.step_s), readings));
    weights += weight;
    flicker += weight * spread.flicker_variance;
  }

  SiteChoice choice = choose_sites(network, *prior.kernel, problem);
  DetectorPlan plan{std::move(problem.existing), std::move(problem.candidates),
                    std::move(choice.sites)};
  for (const double remaining : choice.remaining) {
    plan.rmse_kmh.push_back(std::sqrt((remaining + flicker) / weights));
  }
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    const auto sd_kmh = [&](double variance) {
      return std::sqrt(spreads[s].squared_scale * variance + spreads[s].flicker_variance);
    };
    plan.prior_sd_kmh.push_back(sd_kmh(prior.kernel->variance(s)));
    plan.sd_kmh.push_back(sd_kmh(choice.variances[s]));
  }
  return plan;
}

}  // namespace roadsense
