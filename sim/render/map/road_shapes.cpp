#include "sim/render/map/road_shapes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace roadsense {
namespace {

constexpr double kLaneWidthM = 3;

double weight_of(const Segment& segment) {
  constexpr std::array kByClass{2.0, 1.9, 1.7, 1.4, 1.15, 0.9, 0.7};
  if (segment.road_class != RoadClass::unknown) {
    return kByClass[static_cast<std::size_t>(segment.road_class)];
  }
  // Detectors stand on main roads.
  if (segment.shape.size() == 1) return 2;
  return std::clamp(0.7 + 0.3 * segment.lanes, 1.0, 2.0);
}

/// From a segment's shape to the middle of its line on the screen.
double offset_for(double width) { return 0.62 * width; }

}  // namespace

RoadShapes::RoadShapes(const Network& network, std::shared_ptr<const Basemap> basemap)
    : network_(network),
      surroundings_(std::move(basemap)),
      lines_(network),
      extent_{network.midpoint(0), network.midpoint(0)} {
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    weights_.push_back(weight_of(network.segment(s)));
    for (RoadLines::Line& line : lines_.of(s)) add_stroke(s, std::move(line));
  }
  streets_ = streets_of(network, weights_);
  std::stable_sort(strokes_.begin(), strokes_.end(), [&](const Stroke& a, const Stroke& b) {
    return weights_[a.segment] < weights_[b.segment];
  });
  for (const Stroke& stroke : strokes_) {
    typical_length_m_ += distance(stroke.extent.south_west, stroke.extent.north_east);
  }
  typical_length_m_ /= static_cast<double>(strokes_.size());
}

void RoadShapes::add_stroke(SegmentIndex s, std::vector<Point> points) {
  Extent extent{points[0], points[0]};
  for (const Point point : points) {
    extent.include(point);
    extent_.include(point);
  }
  strokes_.push_back({s, std::move(points), extent});
}

double RoadShapes::width_of(SegmentIndex s, const Camera& camera) const {
  // Roads thin out as blocks shrink on the screen, and take their true width from close up.
  const double block = typical_length_m_ * camera.pixels_per_m / camera.ui_scale;
  const double side_street = std::clamp(0.38 * std::sqrt(block), 0.5, 5.0) * camera.ui_scale;
  return weights_[s] * std::max(side_street, kLaneWidthM * camera.pixels_per_m);
}

void RoadShapes::project(std::span<const Point> points, double width, const Camera& camera,
                         Polyline& scratch, Polyline& line, double further) {
  // Detail finer than the line's width cannot be seen, and would loop when moved sideways.
  const double least_step = std::max(width, 2.0);
  const Pixel last = camera.to_screen(points.back());
  scratch.assign(1, camera.to_screen(points[0]));
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    const Pixel next = camera.to_screen(points[i]);
    if (std::min((next - scratch.back()).length(), (next - last).length()) >= least_step) {
      scratch.push_back(next);
    }
  }
  // A line needs a direction, even that of a lone detector.
  scratch.push_back(last == scratch.back() ? last + Pixel{0.1, 0} : last);

  line.resize(scratch.size());
  for (std::size_t i = 0; i < line.size(); ++i) {
    line[i] = scratch[i] + right_of_corner(scratch, i) * (offset_for(width) + further);
  }
}

void RoadShapes::for_each_line(const Camera& camera, const Visit& visit) const {
  const Extent visible = camera.visible(2 * width_of(strokes_.back().segment, camera));
  Polyline scratch;
  Polyline line;
  for (const Stroke& stroke : strokes_) {
    if (!stroke.extent.meets(visible)) continue;
    const double width = width_of(stroke.segment, camera);
    project(stroke.points, width, camera, scratch, line);
    visit(stroke.segment, line, width);
  }
}

std::vector<Polyline> RoadShapes::lines_of(SegmentIndex s, const Camera& camera) const {
  std::vector<Polyline> lines;
  Polyline scratch;
  for (const RoadLines::Line& points : lines_.of(s)) {
    project(points, width_of(s, camera), camera, scratch, lines.emplace_back());
  }
  return lines;
}

Polyline RoadShapes::route(std::span<const SegmentIndex> path, double start_share, double end_share,
                           const Camera& camera, std::optional<double> aside) const {
  Polyline whole;
  Polyline scratch;
  Polyline line;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const std::vector<Point>& shape = network_.segment(path[i]).shape;
    if (shape.size() == 1) {
      whole.push_back(middle_of(path[i], camera));
      continue;
    }
    const double width = width_of(path[i], camera);
    project(shape, width, camera, scratch, line, aside ? width / 2 + *aside : 0);
    const Polyline part =
        part_of(line, i == 0 ? start_share : 0, i + 1 == path.size() ? end_share : 1);
    whole.insert(whole.end(), part.begin(), part.end());
  }
  return whole;
}

Pixel RoadShapes::middle_of(SegmentIndex s, const Camera& camera) const {
  if (network_.segment(s).shape.size() > 1) return route({&s, 1}, 0.5, 0.5, camera)[0];
  const double heading = network_.heading(s) * std::numbers::pi / 180;
  return camera.to_screen(network_.midpoint(s)) +
         Pixel{std::cos(heading), std::sin(heading)} * offset_for(width_of(s, camera));
}

std::optional<SegmentIndex> RoadShapes::segment_at(Pixel pointer, const Camera& camera) const {
  double reach = 6 * camera.ui_scale;
  Camera around = camera;
  around.centre = camera.to_ground(pointer);
  around.pane = {pointer.x - reach, pointer.y - reach, 2 * reach, 2 * reach};
  std::optional<SegmentIndex> nearest;
  for_each_line(around, [&](SegmentIndex s, std::span<const Pixel> line, double width) {
    const double gap = distance_to(line, pointer) - width / 2;
    if (gap > reach) return;
    reach = gap;
    nearest = s;
  });
  return nearest;
}

}  // namespace roadsense
