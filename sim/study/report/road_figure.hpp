#pragma once

#include <roadsense/network.hpp>
#include <span>
#include <string>
#include <vector>

#include "sim/render/map/layer.hpp"
#include "sim/render/map/map_picture.hpp"

namespace roadsense {

/// The map of a report, with layers, a slider, zoom and names; assets/report_map.js draws it. It
/// stays within 9 MB on any network, by leaving out the minor roads and by having few frames.
class RoadFigure {
 public:
  /// `network` must outlive this object.
  explicit RoadFigure(const Network& network);

  /// How many places the slider may have, if each has up to four layers.
  std::size_t most_frames() const;
  /// Opens the slider's next place.
  void add_frame(std::string label, std::span<const Point> cars = {});
  /// A layer either comes once in each frame, under one title, or once in all.
  void add(const Layer& layer, const std::string& unit);
  void add_pins(std::span<const MapPin> pins);

  /// For readers, if roads are left out; else empty.
  std::string omission() const;
  /// `period` is what the layers with no frames stand for.
  std::string html(const std::string& period, std::size_t first_frame, const std::string& caveat) const;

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
    std::vector<Codes> frames;
  };

  std::string place_text(Point point) const;

  const Network& network_;
  Point origin_;
  std::vector<SegmentIndex> roads_;
  /// Members of the data's JSON object.
  std::string geometry_;
  std::vector<Shown> layers_;
  std::vector<std::string> labels_;
  std::vector<std::string> cars_;
  std::vector<std::string> pins_;
};

}  // namespace roadsense
