#include "sim/playback/frame_history.hpp"

#include <algorithm>
#include <limits>

#include "sim/render/map/step_traffic.hpp"

namespace roadsense {
namespace {

/// Charts and thinning walk all frames, and a timeline is fewer pixels wide than this.
constexpr std::size_t kMostFrames = 3000;

template <typename... T>
std::size_t bytes_of(const std::vector<T>&... vectors) {
  return ((vectors.size() * sizeof(T)) + ...);
}

std::size_t bytes_of(const Frame& frame) {
  const Snapshot& s = *frame.snapshot;
  std::size_t bytes =
      sizeof s + bytes_of(s.field.mean, s.field.sd, s.truth, s.last_visit_s, s.closed, s.agents,
                          s.observations, s.radio_links, s.scores, s.mean_age_s);
  for (const AgentState& agent : s.agents) bytes += bytes_of(agent.path, agent.walk);
  if (const auto& t = frame.traffic)
    bytes += bytes_of(t->view.stays, t->view.greens, t->volume_vph);
  const OwnMap* counted = nullptr;
  for (const auto& [agent, map] : frame.own_maps) {
    if (map.get() != counted) bytes += bytes_of(map->field.mean, map->field.sd, map->last_heard_s);
    counted = map.get();
  }
  return bytes;
}

}  // namespace

void FrameHistory::add(Frame frame) {
  if (!frames_.empty() && frames_.back().step() == frame.step()) {
    bytes_ -= bytes_of(frames_.back());
    frames_.pop_back();
  }
  bytes_ += bytes_of(frame);
  frames_.push_back(std::move(frame));
  while (frames_.size() > 2 && (bytes_ > budget_ || frames_.size() > kMostFrames)) forget_one();
}

void FrameHistory::clear() {
  frames_.clear();
  bytes_ = 0;
}

void FrameHistory::forget_one() {
  // The step whose loss leaves the smallest gap for its age.
  std::size_t spare = 1;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = 1; i + 1 < frames_.size(); ++i) {
    const double gap = frames_[i + 1].step() - frames_[i - 1].step();
    const double age = frames_.back().step() - frames_[i].step();
    if (gap / age >= least) continue;
    least = gap / age;
    spare = i;
  }
  bytes_ -= bytes_of(frames_[spare]);
  frames_.erase(frames_.begin() + static_cast<std::ptrdiff_t>(spare));
}

std::size_t FrameHistory::index_at(double step) const {
  const auto after =
      std::upper_bound(frames_.begin() + 1, frames_.end(), step,
                       [](double wanted, const Frame& frame) { return wanted < frame.step(); });
  return after - frames_.begin() - 1;
}

Moment FrameHistory::moment_at(double position, std::optional<AgentId> agent) const {
  const std::size_t index = index_at(position);
  const Frame& frame = frames_[index];
  Moment moment{frame.snapshot, std::clamp(position - frame.step(), 0.0, 1.0)};
  moment.traffic = frame.traffic;
  const auto own = agent ? frame.own_maps.find(*agent) : frame.own_maps.begin();
  if (own != frame.own_maps.end()) {
    moment.holder = own->first;
    moment.own_map = own->second;
  }
  for (std::size_t back = 1; back <= std::min(index, kTrailSteps); ++back) {
    if (frames_[index - back].step() + back != frame.step()) break;
    moment.before.push_back(frames_[index - back].snapshot);
  }
  return moment;
}

}  // namespace roadsense
