#include "core/planning/placement/detector_maps.hpp"

#include <cmath>

#include "core/regression/kalman_filter.hpp"

namespace roadsense {

struct DetectorMaps::State {
  Matrix to_targets;
  /// Of the sites' covariance. Its top left corner is that of the first few sites.
  Matrix cholesky;
  std::vector<fusion::KalmanFilter> filters;
};

DetectorMaps::DetectorMaps(const Prior& prior, std::span<const SegmentIndex> sites,
                           std::span<const std::size_t> counts,
                           std::span<const SegmentIndex> targets) {
  Matrix among_sites = fusion::kernel_block(prior, sites, sites);
  among_sites.diagonal().array() = among_sites.diagonal().array() * (1 + 1e-7) + 1e-12;
  state_ = std::make_unique<State>(
      State{fusion::kernel_block(prior, targets, sites), cholesky(among_sites)});
  for (const std::size_t count : counts) {
    state_->filters.emplace_back(prior, std::vector(sites.begin(), sites.begin() + count), 0);
  }
}

DetectorMaps::~DetectorMaps() = default;

void DetectorMaps::observe(double lapse_s, std::span<const Residual> readings) {
  for (fusion::KalmanFilter& filter : state_->filters) {
    filter.predict(filter.time_s() + lapse_s);
    std::vector<Residual> taken;
    std::vector<SegmentIndex> places;
    for (SegmentIndex place = 0; place < filter.mean().size(); ++place) {
      if (std::isnan(readings[place].value)) continue;
      taken.emplace_back(readings[place]).time_s = filter.time_s();
      places.push_back(place);
    }
    if (!taken.empty()) filter.correct(taken, places);
  }
}

std::vector<double> DetectorMaps::means(std::size_t map) const {
  Vector weights = state_->filters[map].mean();
  const auto factor = state_->cholesky.topLeftCorner(weights.size(), weights.size());
  solve_lower(factor, weights);
  solve_lower_transposed(factor, weights);
  return fusion::to_list(state_->to_targets.leftCols(weights.size()) * weights);
}

}  // namespace roadsense
