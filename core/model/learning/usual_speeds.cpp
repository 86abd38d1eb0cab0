#include "core/model/learning/usual_speeds.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <map>

#include "core/model/learning/marginal.hpp"
#include "core/model/tuning.hpp"

namespace roadsense {
namespace {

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

RoadKinds::Effects effects_on(SegmentIndex s, const Network& network, double free_flow_kmh) {
  const Segment& segment = network.segment(s);
  std::size_t next = 1;
  const auto among = [&next](std::size_t levels, double level) {
    next += levels;
    return static_cast<std::uint8_t>(next - levels + std::clamp(level, 0.0, levels - 1.0));
  };
  return {0,
          among(8, static_cast<int>(segment.road_class)),
          among(14, free_flow_kmh / 10 + 0.5),
          among(7, std::logb(segment.length_m / 6)),
          among(3, segment.lanes - 1),
          among(4, network.successors(s).size()),
          among(4, network.predecessors(s).size())};
}

}  // namespace

std::span<const RoadKinds::Effects> RoadKinds::of(const Network& network,
                                                  std::span<const double> free_flow_kmh) {
  std::call_once(found_, [&] {
    effects_.reserve(network.size());
    for (SegmentIndex s = 0; s < network.size(); ++s)
      effects_.push_back(effects_on(s, network, free_flow_kmh[s]));
  });
  return effects_;
}

void UsualSpeeds::learn_kinds(const Prior& prior, std::span<const Residual> residuals) {
  // Variances are in units of the process's.
  Eigen::MatrixXd precision = Eigen::MatrixXd::Identity(kEffects, kEffects) /
                              (kModel.learning.kind_share * kModel.learning.kind_share);
  precision(0, 0) = 1 / (kModel.learning.all_roads_share * kModel.learning.all_roads_share);
  Eigen::VectorXd information = Eigen::VectorXd::Zero(kEffects);
  for (const auto& [s, of] : tally(residuals)) {
    const double weight = 1 / (1 + of.noise_of_mean() / prior.kernel->variance(s));
    const RoadKinds::Effects& effects = kinds_[s];
    for (const std::size_t a : effects) {
      information[a] += weight * of.mean();
      for (const std::size_t b : effects) precision(a, b) += weight;
    }
  }
  Eigen::VectorXd::Map(effects_.data(), kEffects) =
      positive_definite_inverse(precision) * information;
}

void UsualSpeeds::learn_segments(const Prior& prior, std::span<const Residual> residuals) {
  for (const auto& [s, of] : tally(residuals)) {
    const double visits =
        std::min(of.count, 1 + (of.last_s - of.first_s) / (2 * prior.time_scale_s));
    const double uncertainty = 1 / visits + of.noise_of_mean() / prior.kernel->variance(s);
    const double offset =
        (of.mean() - at(s)) /
        (1 + uncertainty / (kModel.learning.segment_share * kModel.learning.segment_share));
    of_segment_.emplace(s, offset);
    maybe_read_[s % kFilterBits] = true;
  }
}

double UsualSpeeds::at(SegmentIndex s) const {
  const auto own = maybe_read_[s % kFilterBits] ? of_segment_.find(s) : of_segment_.end();
  double offset = own == of_segment_.end() ? 0 : own->second;
  for (const std::size_t effect : kinds_[s]) offset += effects_[effect];
  return offset;
}

}  // namespace roadsense
