#include "core/model/learning/usual_speeds.hpp"

#include <algorithm>
#include <cmath>

#include "core/algebra/dense.hpp"
#include "core/model/tuning.hpp"

namespace roadsense {
namespace {

constexpr double kLeastSpread = 0.25;

struct SegmentTally {
  SegmentIndex segment = 0;
  double count = 0;
  double sum = 0;
  double noise = 0;
  double first_s = kForever;
  double last_s = -kForever;

  double mean() const { return sum / count; }
  double noise_of_mean() const { return noise / (count * count); }
};

std::vector<SegmentTally> tally(std::span<const Residual> residuals) {
  SegmentNumbers numbers;
  std::vector<SegmentTally> tallies;
  for (const Residual& residual : residuals) {
    const auto [number, is_new] = numbers.add(residual.segment);
    if (is_new) tallies.emplace_back();
    SegmentTally& of = tallies[number];
    of = {residual.segment,
          of.count + 1,
          of.sum + residual.value,
          of.noise + residual.noise_variance,
          std::min(of.first_s, residual.time_s),
          std::max(of.last_s, residual.time_s)};
  }
  return tallies;
}

RoadKinds::Effects effects_on(SegmentIndex s, const Network& network, const Prior& common) {
  const Segment& segment = network.segment(s);
  RoadKinds::Effects effects;
  std::size_t next = 0;
  const auto among = [&](std::size_t levels, double level) {
    effects.numbers[effects.count++] =
        static_cast<std::uint8_t>(next + std::clamp(level, 0.0, levels - 1.0));
    next += levels;
  };
  among(1, 0);
  among(8, static_cast<int>(segment.road_class));
  among(14, common.free_flow_kmh[s] / 10 + 0.5);
  among(7, std::logb(segment.length_m / 6));
  among(3, segment.lanes - 1);
  among(4, network.successors(s).size());
  among(4, network.predecessors(s).size());
  const PriorMoments usual = common.profile->at(s, 0);
  effects.delay = static_cast<float>(
      (kModel.guess.usual_share * common.free_flow_kmh[s] - usual.mean_kmh) / usual.scale);
  if (common.approaches.empty()) return effects;

  // A junction's delay slows a short road most.
  const auto shortness = [](double metres) { return metres < 40 ? 0 : metres < 120 ? 1 : 2; };
  const auto by_length = [&](std::size_t levels, int level) {
    among(3 * levels, 3 * level + shortness(segment.length_m));
  };
  const Approach& approach = common.approaches[s];
  by_length(6, static_cast<int>(approach.control));
  by_length(3, shortness(approach.to_signal_m));
  by_length(2, approach.goes_straight_on ? 1 : 0);
  by_length(2, approach.comes_straight_in ? 1 : 0);
  return effects;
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
    Matrix precision =
        Matrix::Identity(kEffects, kEffects) / std::pow(kModel.learning.kind_share, 2);
    precision(0, 0) = 1 / std::pow(kModel.learning.all_roads_share, 2);
    precision(kDelay, kDelay) =
        prior.kernel->variance(0) / std::pow(kModel.learning.delay_share, 2);
    Vector information = Vector::Zero(kEffects);
    for (const SegmentTally& of : tallies) {
      const double weight = 1 / (spread + of.noise_of_mean() / prior.kernel->variance(of.segment));
      const RoadKinds::Effects& effects = kinds_[of.segment];
      const auto kinds = effects.kinds();
      for (std::size_t i = 0; i < kinds.size(); ++i) {
        information[kinds[i]] += weight * of.mean();
        for (const std::size_t later : kinds.subspan(i)) precision(later, kinds[i]) += weight;
        precision(kDelay, kinds[i]) += weight * effects.delay;
      }
      information[kDelay] += weight * effects.delay * of.mean();
      precision(kDelay, kDelay) += weight * effects.delay * effects.delay;
    }
    factorise(precision);
    solve_lower(precision, information);
    solve_lower_transposed(precision, information);
    Eigen::VectorXf::Map(effects_.data(), kEffects) = information.cast<float>();
  };
  regress(1);
  // Where the kinds leave less than the prior feared, each segment says the more of its kind.
  double left = 0;
  for (const SegmentTally& of : tallies)
    left += std::pow(of.mean() - at(of.segment), 2) / prior.kernel->variance(of.segment) /
            static_cast<double>(tallies.size());
  if (left < 1) regress(std::max(left, kLeastSpread));
}

void UsualSpeeds::learn_segments(const Prior& prior, std::span<const Residual> residuals) {
  for (const SegmentTally& of : tally(residuals)) {
    const SegmentIndex s = of.segment;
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
  for (const std::size_t effect : kinds_[s].kinds()) offset += effects_[effect];
  return offset + kinds_[s].delay * effects_.back();
}

}  // namespace roadsense
