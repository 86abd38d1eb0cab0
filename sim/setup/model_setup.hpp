#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/base/warn.hpp"
#include "core/model/prior.hpp"
#include "sim/io/geo/road_map.hpp"
#include "sim/scenario/model_file.hpp"
#include "sim/scenario/scenario.hpp"

namespace roadsense {

/// What a model may be made from, beside its options.
struct ModelContext {
  const RoadMap& map;
  /// The traffic file, or null. Only rows before `start` are ever read.
  const SpeedTable* traffic = nullptr;
  /// What the prior's times count from.
  Instant start;
  /// Of the fleet's best sensor.
  double sensor_noise_kmh = 3;
  /// The truth is held as it is at `start`: so is the profile, and memory defaults to forever.
  bool frozen = false;
  /// The fusion method lets its agents learn while they drive.
  bool can_learn = false;
  /// It works through one support set for the whole network.
  bool has_support = false;
  /// Earlier days of simulated traffic, for `model.history: true`. Empty where there can be none.
  std::function<SpeedGrid()> simulate_history = {};
};

struct PreparedModel {
  std::shared_ptr<const Prior> prior;
  /// With what was learned or derived filled in. Preparing these gives the very same prior.
  ModelOptions options;
  bool has_history = false;
  /// Of a model from a file.
  std::optional<DataSpan> span;
};

PreparedModel prepare_model(const ModelOptions& options, const ModelContext& context,
                            const Warn& warn);

inline constexpr std::size_t kShortestWindow = 30;

/// How many readings an agent should keep, for a scenario whose kernel is settled.
std::size_t derive_window(const Scenario& scenario, std::size_t segments);

}  // namespace roadsense
