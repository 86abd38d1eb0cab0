#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/metrics/snapshot.hpp"
#include "sim/render/map/scene_info.hpp"

namespace roadsense {

struct StepTraffic;

enum class LayerKind {
  predicted,
  truth,
  uncertainty,
  error,
  last_visit,
  side_by_side,
  knowledge_age,
  blind_spots,
  volume
};

/// In the order of LayerKind, as the command line spells them.
inline constexpr std::array<std::string_view, 9> kLayerNames{
    "predicted",    "truth",         "uncertainty", "error", "last-visit",
    "side-by-side", "knowledge-age", "blind-spots", "volume"};

enum class Overlay { trails, walks, support, radio, groups };

/// In the order of Overlay.
inline constexpr std::array<std::string_view, 5> kOverlayNames{"trails", "walks", "support",
                                                               "radio", "groups"};

/// What the user has chosen to see.
struct ViewOptions {
  LayerKind layer = LayerKind::predicted;
  /// By Overlay.
  std::array<bool, kOverlayNames.size()> overlays{true};
  bool traffic_lights = false;
  /// The one that is followed. With none, the map is that of the first agent on the road.
  std::optional<AgentId> agent;
  std::optional<SegmentIndex> segment;
  std::optional<SegmentIndex> hovered;
  /// Show the best of all agents' maps, which none of them holds.
  bool best_map = false;
  bool light = false;
  /// Of streets and places.
  bool names = true;
  /// Of two runs, show one less the other, and not both side by side.
  bool difference = false;
  /// Segments to point out: a street that was found, or a route.
  std::vector<SegmentIndex> marked = {};

  bool shows(Overlay overlay) const { return overlays[static_cast<std::size_t>(overlay)]; }
};

/// One instant of a run.
struct Moment {
  std::shared_ptr<const Snapshot> now;
  /// How far the agents have come towards the next step, from 0 to 1.
  double phase = 0;
  /// That of `holder`, or null where none was kept.
  std::shared_ptr<const OwnMap> own_map;
  AgentId holder = 0;
  /// The steps just before this one, latest first, for trails.
  std::vector<std::shared_ptr<const Snapshot>> before;
  /// Null in an old replay.
  std::shared_ptr<const StepTraffic> traffic = {};
};

/// How many steps a trail reaches back.
inline constexpr std::size_t kTrailSteps = 6;

}  // namespace roadsense
