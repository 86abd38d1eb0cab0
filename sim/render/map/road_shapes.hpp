#pragma once

#include <functional>
#include <optional>
#include <roadsense/network.hpp>
#include <vector>

#include "sim/io/geo/road_lines.hpp"
#include "sim/render/canvas/polyline.hpp"
#include "sim/render/map/basemap_shapes.hpp"
#include "sim/render/map/camera.hpp"
#include "sim/render/map/street_names.hpp"

namespace roadsense {

/// Where the roads of a network lie on the screen. Each segment keeps to the right of its shape,
/// so that two directions run side by side at any zoom.
class RoadShapes {
 public:
  /// One of a segment's RoadLines.
  struct Stroke {
    SegmentIndex segment = 0;
    std::vector<Point> points;
    Extent extent;
  };
  using Visit = std::function<void(SegmentIndex, std::span<const Pixel> line, double width)>;

  /// `network` must outlive this object.
  explicit RoadShapes(const Network& network, std::shared_ptr<const Basemap> basemap = nullptr);

  const Network& network() const { return network_; }
  const BasemapShapes& surroundings() const { return surroundings_; }
  const Extent& extent() const { return extent_; }
  double typical_length_m() const { return typical_length_m_; }
  /// Minor roads first.
  std::span<const Stroke> strokes() const { return strokes_; }
  std::span<const Street> streets() const { return streets_; }
  /// The segment's width relative to a side street's.
  double weight(SegmentIndex s) const { return weights_[s]; }

  /// Visits the lines that `camera` sees, minor roads first. A segment may have several.
  void for_each_line(const Camera& camera, const Visit& visit) const;
  std::vector<Polyline> lines_of(SegmentIndex s, const Camera& camera) const;
  double width_of(SegmentIndex s, const Camera& camera) const;
  /// Along consecutive segments, from a share of the first to a share of the last. With `aside`, it
  /// runs so many pixels beyond their outer edge.
  Polyline route(std::span<const SegmentIndex> path, double start_share, double end_share,
                 const Camera& camera, std::optional<double> aside = {}) const;
  /// Halfway along the segment as it is drawn.
  Pixel middle_of(SegmentIndex s, const Camera& camera) const;
  /// The nearest segment, if one lies within a pointer's reach.
  std::optional<SegmentIndex> segment_at(Pixel pointer, const Camera& camera) const;

 private:
  void add_stroke(SegmentIndex s, std::vector<Point> points);
  /// Fills `line`. Both it and `scratch` are reused, since a frame has many lines.
  static void project(std::span<const Point> points, double width, const Camera& camera,
                      Polyline& scratch, Polyline& line, double further = 0);

  const Network& network_;
  BasemapShapes surroundings_;
  RoadLines lines_;
  std::vector<double> weights_;
  std::vector<Stroke> strokes_;
  std::vector<Street> streets_;
  Extent extent_;
  double typical_length_m_ = 0;
};

}  // namespace roadsense
