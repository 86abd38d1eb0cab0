#include "core/fusion/fleet_beliefs.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/base/parallel.hpp"

namespace roadsense {

FleetBeliefs::FleetBeliefs(Fusion& fusion, std::vector<AgentId> live, const Network& network,
                           const Prior& prior, double time_s, bool exact)
    : live_(std::move(live)),
      everyone_answers_(exact || is_small_case(network.size(), live_.size())),
      fleet_map_(network.size(), kUnanswered) {
  const std::vector<const Belief*> beliefs = fusion.fuse(live_);
  std::unordered_map<const Belief*, std::size_t> place_of;
  for (const Belief* belief : beliefs) {
    const auto entry = place_of.try_emplace(belief, distinct_.size());
    if (entry.second) distinct_.push_back(belief);
    place_.push_back(entry.first->second);
  }

  if (live_.empty()) {
    for (SegmentIndex s = 0; s < network.size(); ++s)
      fleet_map_[s] = {0, prior.kernel->variance(s)};
  } else if (everyone_answers_ || distinct_.size() == 1) {
    maps_.resize(distinct_.size());
    parallel_for(maps_.size(),
                 [&](std::size_t i) { maps_[i] = whole_map(*distinct_[i], network.size()); });
    for (const Map& map : maps_) {
      for (std::size_t s = 0; s < map.size(); ++s) keep_surer(fleet_map_[s], map[s]);
    }
  } else {
    std::vector<std::span<const Reading>> readings;
    readings.reserve(live_.size());
    for (const AgentId agent : live_) readings.push_back(fusion.readings_of(agent));
    fleet_map_ =
        map_from_shares(beliefs, share_out(network, prior, readings, time_s), network.size());
  }
}

const Belief* FleetBeliefs::belief_of(AgentId agent) const {
  const auto found = std::lower_bound(live_.begin(), live_.end(), agent);
  if (found == live_.end() || *found != agent) return nullptr;
  return distinct_[place_[found - live_.begin()]];
}

const Map* FleetBeliefs::map_of(AgentId agent) const {
  if (maps_.empty() || belief_of(agent) == nullptr) return nullptr;
  return &maps_[place_[std::lower_bound(live_.begin(), live_.end(), agent) - live_.begin()]];
}

std::vector<std::vector<double>> FleetBeliefs::sample_means() const {
  constexpr std::size_t kSample = 4;
  std::vector<std::vector<double>> sample(everyone_answers_ ? live_.size()
                                                            : std::min(kSample, live_.size()));
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const std::size_t place = place_[i * live_.size() / sample.size()];
    if (maps_.empty()) {
      sample[i] = whole_means(*distinct_[place], fleet_map_.size());
    } else {
      for (const Estimate& estimate : maps_[place]) sample[i].push_back(estimate.mean);
    }
  }
  return sample;
}

}  // namespace roadsense
