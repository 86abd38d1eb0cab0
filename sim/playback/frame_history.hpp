#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "sim/render/map/view_options.hpp"

namespace roadsense {

/// One step as it is kept for showing. What it points to never changes, so threads may share it.
struct Frame {
  std::shared_ptr<const Snapshot> snapshot;
  /// Those of a few agents. Agents that know the same may share one.
  std::map<AgentId, std::shared_ptr<const OwnMap>> own_maps;
  /// Null in an old replay.
  std::shared_ptr<const StepTraffic> traffic = {};

  std::size_t step() const { return snapshot->step; }
};

/// The past of a run, in bounded memory. When it is full it forgets steps, the older the more, but
/// never the first or the newest.
class FrameHistory {
 public:
  static constexpr std::size_t kDefaultBudgetBytes = std::size_t{256} << 20U;

  explicit FrameHistory(std::size_t budget_bytes = kDefaultBudgetBytes) : budget_(budget_bytes) {}

  /// Adds the newest step, or replaces it.
  void add(Frame frame);
  void clear();

  /// In rising order of steps.
  const std::deque<Frame>& frames() const { return frames_; }
  std::size_t bytes() const { return bytes_; }
  /// Of the latest kept step that is not after `step`. There must be a frame.
  std::size_t index_at(double step) const;
  /// `position` counts steps, and its fraction is how far the agents have come. With no `agent`,
  /// the moment has the first own map that was kept.
  Moment moment_at(double position, std::optional<AgentId> agent) const;

 private:
  void forget_one();

  std::size_t budget_;
  std::size_t bytes_ = 0;
  std::deque<Frame> frames_;
};

}  // namespace roadsense
