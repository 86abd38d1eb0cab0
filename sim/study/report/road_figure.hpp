#pragma once

#include <map>
#include <optional>
#include <roadsense/network.hpp>
#include <span>
#include <string>
#include <vector>

#include "sim/render/map/layer.hpp"
#include "sim/render/map/map_picture.hpp"
#include "sim/render/map/marks.hpp"
#include "sim/render/map/street_names.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

/// What lies on the roads in one frame of a report's map.
struct FrameMarks {
  struct Sensor {
    Point at;
    std::size_t group = 0;
  };

  std::vector<Sensor> sensors = {};
  std::span<const SegmentIndex> closed = {};
  std::span<const SegmentIndex> incidents = {};
  /// Shown as it is at the start of its step.
  const TrafficView* traffic = nullptr;
};

/// The map of a report, with layers, a slider, zoom and names; assets/report_map.js draws it. It
/// stays within 9 MB on any network, by leaving out the minor roads and by having few frames.
class RoadFigure {
 public:
  /// `network` must outlive this object.
  explicit RoadFigure(const Network& network,
                      const std::shared_ptr<const Basemap>& basemap = nullptr);

  /// The longest and widest, if any has a name.
  const std::optional<Street>& main_street() const { return main_street_; }
  /// The frames and layers that follow are of one run. Layers of several runs that have the same
  /// title play side by side.
  void begin_reel(const std::string& name, std::span<const SensorGroup> groups = {});
  /// How many places the slider may have, if each has up to four layers.
  std::size_t most_frames() const;
  /// Opens the slider's next place.
  void add_frame(std::string label, const FrameMarks& marks = {});
  /// A layer either comes once in each frame, under one title, or once in all.
  void add(const Layer& layer, const std::string& unit);
  void add_pins(std::span<const MapPin> pins);

  /// For readers, if anything is left out; else empty.
  std::string omission() const;
  /// `period` is what the layers with no frames stand for.
  std::string html(const std::string& period, std::size_t first_frame,
                   const std::string& caveat) const;

 private:
  struct Codes {
    double least = 0;
    double most = 0;
    std::string base64;
  };

  struct Shown {
    /// Without its values.
    Layer layer;
    std::string unit;
    /// By reel.
    std::map<std::size_t, std::vector<Codes>> frames = {};
  };

  struct Reel {
    /// Members of its JSON object.
    std::string heading = R"("name":"","groups":[])";
    /// A JSON object each.
    std::vector<std::string> frames = {};
  };

  std::string place_text(Point point) const;
  std::string traffic_text(const TrafficView& view);

  const Network& network_;
  Point origin_;
  std::vector<SegmentIndex> roads_;
  /// Members of the data's JSON object.
  std::string geometry_;
  std::vector<Shown> layers_;
  std::vector<Reel> reels_{1};
  std::optional<Street> main_street_;
  bool lacks_buildings_ = false;
  bool lacks_vehicles_ = false;
  std::vector<std::string> pins_;
};

}  // namespace roadsense
