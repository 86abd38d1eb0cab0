#include "core/planning/placement/coverage.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "core/base/parallel.hpp"
#include "core/road/graph_search.hpp"

namespace roadsense {

void Coverage::add(std::span<const ReadingRate> readings, double copies) {
  for (const ReadingRate& rate : readings) {
    rates_[rate.segment] += copies * rate.per_second;
    information_[rate.segment] += copies * rate.per_second / rate.noise_variance;
  }
}

CoverageModel::CoverageModel(const Network& network, const Kernel& kernel, double time_scale_s)
    : time_scale_s_(time_scale_s), neighbourhoods_(network.size()) {
  parallel_each(network.size(), [&](SegmentIndex s) {
    std::vector<SegmentIndex> near = nearest_by_links(network, s, kNear);
    near.resize(std::min<std::size_t>(near.size(), kNear));
    std::vector<double> covariance(near.size() * near.size());
    kernel.fill(near, near, covariance);
    neighbourhoods_[s] = {std::move(near), {covariance.begin(), covariance.end()}};
  });
}

double CoverageModel::own_share(const ReadingRate& readings) const {
  constexpr double kLargestShare = 0.999;
  const double variance = neighbourhoods_[readings.segment].covariance.front();
  if (variance <= 0) return 0;
  // At rest, the variance P grows as fast as readings take it away:
  // 2 (variance - P) / time_scale = rate P^2 / (P + noise).
  const double leading = readings.per_second * time_scale_s_ + 2;
  const double excess = variance - readings.noise_variance;
  const double left =
      (excess + std::sqrt(excess * excess + 2 * leading * variance * readings.noise_variance)) /
      leading;
  return std::clamp(1 - left / variance, 0.0, kLargestShare);
}

std::vector<double> CoverageModel::variances(const Coverage& coverage) const {
  // Of the one reading that would tell as much as all of a segment's do; infinite if it has none.
  std::vector<double> noises(neighbourhoods_.size(), HUGE_VAL);
  for (SegmentIndex s = 0; s < noises.size(); ++s) {
    const double rate = coverage.rates_[s];
    const double share = rate > 0 ? own_share({s, rate, rate / coverage.information_[s]}) : 0;
    if (share > 0) noises[s] = neighbourhoods_[s].covariance.front() * (1 - share) / share;
  }
  std::vector<double> left(noises.size());
  parallel_each(left.size(), [&](SegmentIndex s) {
    const Neighbourhood& near = neighbourhoods_[s];
    const std::size_t size = near.segments.size();
    Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, kNear, kNear> among(kNear, kNear);
    Eigen::Matrix<double, Eigen::Dynamic, 1, 0, kNear, 1> cross(kNear);
    std::array<std::size_t, kNear> read{};
    Eigen::Index count = 0;
    for (std::size_t i = 0; i < size; ++i) {
      if (std::isinf(noises[near.segments[i]])) continue;
      read[count] = i;
      for (Eigen::Index j = 0; j <= count; ++j)
        among(count, j) = near.covariance[i * size + read[j]];
      among(count, count) += noises[near.segments[i]];
      cross[count++] = near.covariance[i];
    }
    left[s] = near.covariance.front();
    if (count == 0) return;
    const Eigen::LLT<decltype(among)> factor(among.topLeftCorner(count, count));
    cross.conservativeResize(count);
    factor.matrixL().solveInPlace(cross);
    left[s] = std::max(left[s] - cross.squaredNorm(), 0.0);
  });
  return left;
}

}  // namespace roadsense
