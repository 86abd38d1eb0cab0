#include "core/model/learning/usual_speeds.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <map>

#include "core/model/learning/marginal.hpp"
#include "core/model/tuning.hpp"

namespace roadsense {
namespace {

constexpr double kLeastSpread = 0.25;

struct SegmentTally {
  double count = 0;
  double sum = 0;
  double noise = 0;
  double first_s = kForever;
  double last_s = -kForever;

  double mean() const { return sum / count; }
  double noise_of_mean() const { return noise / (count * count); }
};

std::map<SegmentIndex, SegmentTally> tally(std::span<const Residual> residuals) {
  std::map<SegmentIndex, SegmentTally> tallies;
  for (const Residual& residual : residuals) {
    SegmentTally& of = tallies[residual.segment];
    of = {of.count + 1, of.sum + residual.value, of.noise + residual.noise_variance,
          std::min(of.first_s, residual.time_s), std::max(of.last_s, residual.time_s)};
  }
  return tallies;
}

/// That of an unknown control, which is held at 0. It stands in where there are no junctions.
constexpr std::uint8_t kNoEffect = 1 + 8 + 14 + 7 + 3 + 4 + 4;

RoadKinds::Effects effects_on(SegmentIndex s, const Network& network, const Prior& common) {
  const Segment& segment = network.segment(s);
  const Approach approach = common.approaches.empty() ? Approach() : common.approaches[s];
  std::size_t next = 1;
  const auto among = [&next](std::size_t levels, double level) {
    next += levels;
    return static_cast<std::uint8_t>(next - levels + std::clamp(level, 0.0, levels - 1.0));
  };
  // A junction's delay slows a short road most.
  const int length = segment.length_m < 40 ? 0 : segment.length_m < 120 ? 1 : 2;
  const auto by_length = [&](std::size_t levels, int level) {
    return common.approaches.empty() ? kNoEffect : among(3 * levels, 3 * level + length);
  };
  const PriorMoments usual = common.profile->at(s, 0);
  return {
      {0, among(8, static_cast<int>(segment.road_class)),
       among(14, common.free_flow_kmh[s] / 10 + 0.5), among(7, std::logb(segment.length_m / 6)),
       among(3, segment.lanes - 1), among(4, network.successors(s).size()),
       among(4, network.predecessors(s).size()), by_length(6, static_cast<int>(approach.control)),
       by_length(3, approach.to_signal_m < 40    ? 0
                    : approach.to_signal_m < 120 ? 1
                                                 : 2),
       by_length(2, approach.goes_straight_on ? 1 : 0),
       by_length(2, approach.comes_straight_in ? 1 : 0)},
      static_cast<float>((kModel.guess.usual_share * common.free_flow_kmh[s] - usual.mean_kmh) /
                         usual.scale)};
}

}  // namespace

std::span<const RoadKinds::Effects> RoadKinds::of(const Network& network, const Prior& common) {
  std::call_once(found_, [&] {
    effects_.reserve(network.size());
    for (SegmentIndex s = 0; s < network.size(); ++s)
      effects_.push_back(effects_on(s, network, common));
  });
  return effects_;
}

void UsualSpeeds::learn_kinds(const Prior& prior, std::span<const Residual> residuals) {
  constexpr std::size_t kDelay = kEffects - 1;
  const auto tallies = tally(residuals);
  // Variances are in units of the process's. `spread` is that of segments about their kinds.
  const auto regress = [&](double spread) {
    Eigen::MatrixXd precision =
        Eigen::MatrixXd::Identity(kEffects, kEffects) / std::pow(kModel.learning.kind_share, 2);
    precision(0, 0) = 1 / std::pow(kModel.learning.all_roads_share, 2);
    precision(kDelay, kDelay) =
        prior.kernel->variance(0) / std::pow(kModel.learning.delay_share, 2);
    precision(kNoEffect, kNoEffect) = 1e12;
    Eigen::VectorXd information = Eigen::VectorXd::Zero(kEffects);
    for (const auto& [s, of] : tallies) {
      const double weight = 1 / (spread + of.noise_of_mean() / prior.kernel->variance(s));
      const RoadKinds::Effects& effects = kinds_[s];
      for (const std::size_t a : effects.kinds) {
        information[a] += weight * of.mean();
        for (const std::size_t b : effects.kinds) precision(a, b) += weight;
        precision(kDelay, a) = precision(a, kDelay) += weight * effects.delay;
      }
      information[kDelay] += weight * effects.delay * of.mean();
      precision(kDelay, kDelay) += weight * effects.delay * effects.delay;
    }
    Eigen::VectorXf::Map(effects_.data(), kEffects) =
        precision.llt().solve(information).cast<float>();
  };
  regress(1);
  // Where the kinds leave less than the prior feared, each segment says the more of its kind.
  double left = 0;
  for (const auto& [s, of] : tallies)
    left += std::pow(of.mean() - at(s), 2) / prior.kernel->variance(s) /
            static_cast<double>(tallies.size());
  if (left < 1) regress(std::max(left, kLeastSpread));
}

void UsualSpeeds::learn_segments(const Prior& prior, std::span<const Residual> residuals) {
  for (const auto& [s, of] : tally(residuals)) {
    const double visits =
        std::min(of.count, 1 + (of.last_s - of.first_s) / (2 * prior.time_scale_s));
    const double uncertainty = 1 / visits + of.noise_of_mean() / prior.kernel->variance(s);
    const double offset =
        (of.mean() - at(s)) / (1 + uncertainty / std::pow(kModel.learning.segment_share, 2));
    of_read_.push_back(static_cast<float>(at(s) + offset));
    read_.add(s);
  }
}

double UsualSpeeds::at(SegmentIndex s) const {
  if (const auto number = read_.find(s)) return of_read_[*number];
  float offset = 0;
  for (const std::size_t effect : kinds_[s].kinds) offset += effects_[effect];
  return offset + kinds_[s].delay * effects_.back();
}

}  // namespace roadsense
