#include "core/fusion/district/district_support.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/model/tuning.hpp"

namespace roadsense::fusion {

void SupportChooser::add_citywide(std::size_t district, std::vector<SegmentIndex>& segments) const {
  std::call_once(sampled_, [&] { citywide_ = held_.citywide_sample(); });
  for (const SegmentIndex s : citywide_) {
    if (segments.size() == districts_.most_entries()) return;
    if (!districts_.is_source(district, s)) segments.push_back(s);
  }
}

DistrictSupport SupportChooser::choose(std::size_t district) const {
  const Districts::Sources& sources = districts_.sources(district);
  const double rate = 1 / model_.prior().time_scale_s;
  std::vector<double> times_s(sources.segments.size());
  held_.newest_on(sources.segments, times_s);
  // Their scores, negated so that the best come first.
  std::vector<std::pair<double, SegmentIndex>> candidates;
  candidates.reserve(times_s.size());
  for (std::size_t i = 0; i < times_s.size(); ++i) {
    if (std::isinf(times_s[i])) continue;
    candidates.emplace_back(-sources.log_relevances[i] - 2 * rate * times_s[i],
                            sources.segments[i]);
  }
  if (const std::size_t most = districts_.most_entries(); candidates.size() > most) {
    std::nth_element(candidates.begin(), candidates.begin() + static_cast<std::ptrdiff_t>(most),
                     candidates.end());
    candidates.resize(most);
  }

  DistrictSupport support;
  support.segments.reserve(candidates.size());
  for (const auto& candidate : candidates) support.segments.push_back(candidate.second);
  add_citywide(district, support.segments);
  if (support.segments.empty()) return support;
  times_s.resize(support.segments.size());
  held_.newest_on(support.segments, times_s);
  support.oldest_s =
      std::ranges::max(times_s) - kModel.age.forgotten_after * model_.prior().time_scale_s;
  return support;
}

std::vector<Residual> SupportChooser::residuals(const DistrictSupport& support) const {
  std::vector<Residual> residuals = held_.residuals_of(support.segments, support.oldest_s, model_);
  // A full order, so that the same data give the same bits however they were found.
  std::ranges::sort(residuals, {}, [](const Residual& r) {
    return std::tie(r.time_s, r.segment, r.value, r.noise_variance);
  });
  return residuals;
}

}  // namespace roadsense::fusion
