#include "sim/engine/learning/rewards.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/engine/learning/turns.hpp"

namespace roadsense {
namespace {

Walk segments_around(const AgentView& agent, const Walk& walk, std::size_t count) {
  const Network& network = agent.network();
  Walk found;
  if (count >= network.size()) {
    found.resize(network.size());
    std::iota(found.begin(), found.end(), 0);
    return found;
  }
  // A driving car reads the segment that it is on when it leaves it.
  if (agent.drives() || walk.empty()) found.push_back(agent.segment());
  add_new(walk, network.size(), found);
  for (const SegmentIndex s : Walk(found)) add_new(agent.footprint(s), network.size(), found);
  for (std::size_t i = 0; i < found.size() && found.size() < count; ++i) {
    add_new(network.successors(found[i]), count, found);
    add_new(network.predecessors(found[i]), count, found);
  }
  return found;
}

}  // namespace

EarlierBelief::EarlierBelief(const AgentView& agent, const Walk& walk, std::size_t count)
    : segments_(segments_around(agent, walk, count)) {
  agent.prefetch(segments_);
  for (const SegmentIndex s : segments_) {
    means_.push_back(agent.mean(s));
    variances_.push_back(agent.variance(s));
  }
}

EarlierBelief::Removed EarlierBelief::removed_by(const AgentView& now,
                                                 std::vector<CreditedReading> readings) const {
  const std::size_t size = segments_.size();
  std::stable_partition(readings.begin(), readings.end(),
                        [&](const CreditedReading& reading) { return reading.agent != now.id(); });
  Walk read(readings.size());
  std::ranges::transform(readings, read.begin(), &CreditedReading::segment);
  std::vector<double> shrinkage(size);
  for (std::size_t i = 0; i < size; ++i) {
    const double prior = now.prior_variance(segments_[i]);
    if (prior > 0) shrinkage[i] = std::sqrt(variances_[i] / prior);
  }

  // It becomes the Cholesky factor, a column for each reading.
  std::vector<double> factor = now.prior_covariance(segments_, read);
  Removed removed{std::vector<double>(size), std::vector<double>(size)};
  for (std::size_t j = 0; j < readings.size(); ++j) {
    const std::size_t at = std::ranges::find(segments_, read[j]) - segments_.begin();
    const std::span<double> column(&factor[j * size], size);
    for (std::size_t i = 0; i < size; ++i) column[i] *= shrinkage[i] * shrinkage[at];
    for (std::size_t k = 0; k < j; ++k) {
      for (std::size_t i = 0; i < size; ++i)
        column[i] -= factor[k * size + i] * factor[k * size + at];
    }
    // Keeps a repeated reading with no noise from dividing rounding by rounding.
    constexpr double kLeastNoise = 1e-6;
    const double sd =
        std::sqrt(std::max(column[at], 0.0) + std::max(readings[j].noise_variance, kLeastNoise));
    for (std::size_t i = 0; i < size; ++i) {
      column[i] /= sd;
      removed.by_all[i] += column[i] * column[i];
      if (readings[j].agent == now.id()) removed.by_agent[i] += column[i] * column[i];
    }
  }
  return removed;
}

Reward EarlierBelief::reward(const AgentView& now, std::span<const CreditedReading> readings,
                             std::span<const double> truth) const {
  std::vector<CreditedReading> near;
  for (const CreditedReading& reading : readings) {
    if (std::ranges::find(segments_, reading.segment) != segments_.end()) near.push_back(reading);
  }
  if (std::ranges::count(near, now.id(), &CreditedReading::agent) == 0) return {};
  const Removed own = removed_by(now, near);
  // Each learner is credited after those of lower ids, so that the team's sum counts nothing twice.
  const std::size_t later = std::erase_if(near, [&](const CreditedReading& reading) {
    return reading.by_learner && reading.agent > now.id();
  });
  const std::vector<double> in_team = later == 0 ? own.by_agent : removed_by(now, near).by_agent;

  if (!truth.empty()) now.prefetch(segments_);
  Reward earned;
  for (std::size_t i = 0; i < segments_.size(); ++i) {
    const SegmentIndex s = segments_[i];
    earned.variance += now.weight(s) * own.by_agent[i];
    earned.team += now.weight(s) * in_team[i];
    if (truth.empty() || std::isnan(truth[s]) || own.by_agent[i] == 0) continue;
    earned.error += now.weight(s) * own.by_agent[i] / own.by_all[i] *
                    (std::pow(means_[i] - truth[s], 2) - std::pow(now.mean(s) - truth[s], 2));
  }
  return earned;
}

}  // namespace roadsense
