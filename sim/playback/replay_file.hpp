#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

#include "sim/engine/observer.hpp"
#include "sim/playback/frame_history.hpp"
#include "sim/render/map/step_traffic.hpp"

// All that `view` needs to show a finished run, with none of the run's data files.
// docs/viewer.md gives the format.
namespace roadsense {

inline constexpr const char* kReplayFileName = "replay.cbor.gz";
inline constexpr const char* kReplayFormat = "roadsense-replay";
inline constexpr int kReplayVersion = 2;

/// Gathers a run's steps. When they outgrow the budget it keeps every second one, then every
/// fourth, and so on, and always the last.
class ReplayWriter final : public Observer {
 public:
  static constexpr std::size_t kDefaultBudgetBytes = std::size_t{48} << 20U;

  explicit ReplayWriter(SceneInfo scene_info, std::size_t budget_bytes = kDefaultBudgetBytes)
      : scene_info_(std::move(scene_info)), budget_(budget_bytes) {}

  void on_step(const Simulation& simulation) override;
  std::string bytes() const;

 private:
  struct Encoded {
    std::size_t step = 0;
    std::string bytes;
  };

  SceneInfo scene_info_;
  TrafficWatch traffic_;
  std::size_t budget_;
  std::size_t bytes_ = 0;
  std::size_t stride_ = 1;
  std::vector<Encoded> steps_;
};

struct Replay {
  SceneInfo scene_info;
  FrameHistory history;
};

/// Throws InputError if the file is damaged, or of a later version of the format.
Replay read_replay(const std::filesystem::path& file);

}  // namespace roadsense
