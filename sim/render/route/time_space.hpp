#pragma once

#include <array>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sim/metrics/snapshot.hpp"
#include "sim/render/map/camera.hpp"
#include "sim/render/map/scene_info.hpp"

namespace roadsense {

/// The true and the mapped speeds along a route through a run, with the tracks of the probes.
class TimeSpace {
 public:
  /// A point of a track.
  struct Fix {
    double time_s = 0;
    double along_m = 0;
  };

  /// `scene_info` must outlive this object.
  TimeSpace(const SceneInfo& scene_info, std::vector<SegmentIndex> route);

  /// They hold from this step until the next that is added. Times must rise.
  void add_speeds(const Snapshot& step, std::span<const double> mapped_kmh);
  void add_tracks(const Snapshot& step);

  const std::vector<std::vector<Fix>>& tracks() const { return tracks_; }
  /// Its streets and its length.
  std::string title() const;
  /// Two panels in the camera's pane, in its theme. A line marks `now_s`.
  void draw(Canvas& canvas, const Camera& camera, Palette palette,
            std::optional<double> now_s = {}) const;

 private:
  struct Column {
    double time_s = 0;
    /// The truth and then the map, by row, as a percentage of free flow.
    std::array<std::vector<double>, 2> speeds;
  };

  /// Segments that are drawn as one, since each would be too thin to see.
  struct Row {
    std::size_t first = 0;
    std::size_t end = 0;
  };

  Pixel place(Fix fix, Box plot) const;
  void draw_panel(Canvas& canvas, std::size_t panel, Box plot, const Camera& camera,
                  Palette palette) const;
  void draw_axes(Canvas& canvas, Box plot, const Camera& camera) const;

  const SceneInfo& scene_info_;
  std::vector<SegmentIndex> route_;
  /// Where each of its segments starts, and then where the last ends.
  std::vector<double> starts_m_{0};
  std::unordered_map<SegmentIndex, std::size_t> place_on_route_;
  std::vector<Row> rows_;
  std::vector<Column> columns_;
  double end_s_ = 0;
  std::vector<std::vector<Fix>> tracks_;
  std::map<AgentId, std::size_t> last_track_;
};

}  // namespace roadsense
