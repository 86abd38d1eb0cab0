#include "core/model/residual.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/model/tuning.hpp"

namespace roadsense {

Reading to_reading(const Prior& prior, const Observation& observation) {
  // As for the model's own noise: below a thousandth of the prior's spread, digits are lost.
  const double least = 1e-6 * prior.kernel->variance(observation.segment);
  const double stated = observation.noise_kmh * observation.noise_kmh;
  return {observation.time_s, observation.segment, observation.speed_kmh,
          std::isnan(stated) ? prior.noise_sd_kmh * prior.noise_sd_kmh : std::max(stated, least)};
}

double crossing_variance(const Prior& prior, SegmentIndex s, double time_s, double speed_kmh) {
  const double relative = std::pow(kModel.junctions.driver_spread, 2) +
                          (prior.approaches.empty() ? 0 : prior.approaches[s].crossing_variance);
  const double usual_kmh = prior.profile->at(s, time_s).mean_kmh;
  return kModel.junctions.crossing_share * relative * usual_kmh *
         std::max(speed_kmh, kModel.junctions.slowest_share * usual_kmh);
}

Residual to_residual(const PriorMoments& moments, const Reading& reading) {
  const double noise = reading.noise_variance + moments.nugget_sd_kmh * moments.nugget_sd_kmh;
  return {reading.time_s, reading.segment, (reading.speed_kmh - moments.mean_kmh) / moments.scale,
          noise / (moments.scale * moments.scale)};
}

std::vector<SegmentIndex> segments_of(std::span<const Residual> readings) {
  std::vector<SegmentIndex> segments;
  segments.reserve(readings.size());
  for (const Residual& reading : readings) segments.push_back(reading.segment);
  return segments;
}

void ResidualWindow::add(Residual reading, const Removing& removing) {
  const auto remove = [&](std::size_t place) {
    removing(place);
    readings_.erase(readings_.begin() + static_cast<std::ptrdiff_t>(place));
  };
  const bool frozen = prior_->time_scale_s == kForever;
  const auto repeat = std::find_if(readings_.begin(), readings_.end(), [&](const Residual& kept) {
    return kept.segment == reading.segment && (frozen || kept.time_s == reading.time_s);
  });
  if (repeat != readings_.end()) {
    const double weight =
        repeat->noise_variance / (repeat->noise_variance + reading.noise_variance);
    reading.value = repeat->value + weight * (reading.value - repeat->value);
    reading.noise_variance *= weight;
    remove(repeat - readings_.begin());
  } else if (!frozen && readings_.size() >= retention_.window) {
    remove(least_useful(reading.segment));
  }
  while (!readings_.empty() && reading.time_s - readings_.front().time_s >
                                   kModel.age.forgotten_after * prior_->time_scale_s) {
    remove(0);
  }
  readings_.push_back(reading);
}

std::size_t ResidualWindow::least_useful(SegmentIndex incoming) const {
  if (!retention_.superseded_first) return 0;
  std::unordered_set<SegmentIndex> newer{incoming};
  std::size_t oldest_superseded = 0;
  for (std::size_t place = readings_.size(); place-- > 0;) {
    if (!newer.insert(readings_[place].segment).second) oldest_superseded = place;
  }
  // A fresh repeat still has more utility than a sole reading from long ago.
  return oldest_superseded < readings_.size() / 2 ? oldest_superseded : 0;
}

}  // namespace roadsense
