#include "sim/render/chart/chart_series.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "sim/render/canvas/polyline.hpp"
#include "sim/render/canvas/svg_canvas.hpp"

namespace roadsense {
namespace {

using Look = Series::Look;

/// Okabe and Ito's colours, with a wine red for their yellow, which is lost on white.
constexpr std::array<Colour, kChartColours> kColours{{{0, 114, 178},
                                                      {213, 94, 0},
                                                      {0, 158, 115},
                                                      {204, 121, 167},
                                                      {0, 0, 0},
                                                      {230, 159, 0},
                                                      {86, 180, 233},
                                                      {136, 34, 85}}};
constexpr Colour kGrey{110, 116, 126};
constexpr Colour kDataGrey{176, 181, 190};
constexpr double kLineWidth = 1.8;

Colour colour_of(const Series& series) { return kColours.at(series.style % kChartColours); }

void draw_marker(Canvas& canvas, Pixel centre, const Series& series) {
  struct Shape {
    int corners;
    double turn;
    double radius;
  };
  constexpr std::array<Shape, 5> kShapes{
      {{16, 0, 4}, {4, 0.125, 5}, {3, 0, 5.5}, {4, 0, 5}, {3, 0.5, 5.5}}};
  const Shape shape = kShapes.at(series.style % kShapes.size());
  Polyline outline;
  for (int i = 0; i < shape.corners; ++i) {
    const double angle = 2 * std::numbers::pi * (shape.turn + 1.0 * i / shape.corners);
    outline.push_back(centre + Pixel{std::sin(angle), -std::cos(angle)} * shape.radius);
  }
  canvas.convex_polygon(outline, colour_of(series));
}

/// The runs of consecutive points whose `value` is a number.
std::vector<std::vector<ChartPoint>> stretches(const Series& series, double ChartPoint::*value) {
  std::vector<std::vector<ChartPoint>> runs(1);
  for (const ChartPoint& point : series.points) {
    if (std::isfinite(point.*value) && std::isfinite(point.x)) {
      runs.back().push_back(point);
    } else {
      runs.emplace_back();
    }
  }
  std::erase_if(runs, [](const auto& run) { return run.empty(); });
  return runs;
}

void draw_dashes(Canvas& canvas, const Polyline& line) {
  constexpr double kPeriod = 9;
  double length = 0;
  for (std::size_t i = 1; i < line.size(); ++i) length += (line[i] - line[i - 1]).length();
  const double dashes = std::ceil(length / kPeriod);
  for (int i = 0; i < dashes; ++i) {
    canvas.line(part_of(line, i / dashes, (i + 0.55) / dashes), 1.3, kGrey);
  }
}

/// Staggered by style, so that the markers of curves which coincide all show.
void draw_sparse_markers(Canvas& canvas, const Polyline& line, const Series& series) {
  constexpr double kSpacing = 130;
  double next_x = line.front().x + kSpacing * (series.style % kChartColours) / kChartColours;
  for (const Pixel point : line) {
    if (point.x < next_x && line.size() > 1) continue;
    draw_marker(canvas, point, series);
    next_x += kSpacing;
  }
}

void draw_stretch(Canvas& canvas, const std::vector<ChartPoint>& points, const Series& series,
                  const Placement& place) {
  Polyline line;
  for (const ChartPoint& point : points) line.push_back(place(point.x, point.y));
  if (series.look == Look::guide) return draw_dashes(canvas, line);
  if (series.look == Look::dots) {
    for (const Pixel dot : line) canvas.disc(dot, 3, kDataGrey);
    return;
  }
  if (line.size() > 1 && series.look != Look::scatter)
    canvas.line(line, kLineWidth, colour_of(series));
  if (series.look == Look::lone_curve && line.size() > 1) return;
  if (series.look == Look::curve) return draw_sparse_markers(canvas, line, series);
  for (const ChartPoint& point : points) {
    if (std::isfinite(point.low)) {
      canvas.line(std::array{place(point.x, point.low), place(point.x, point.high)}, kLineWidth,
                  colour_of(series));
    }
    draw_marker(canvas, place(point.x, point.y), series);
  }
}

void draw_place(Canvas& canvas, double x, double bottom) {
  canvas.line(std::array{Pixel{x, bottom}, Pixel{x, bottom - 11}}, 2.2, {0, 0, 0});
}

}  // namespace

void draw_band(Canvas& canvas, const Series& series, const Placement& place) {
  if (series.look != Look::curve && series.look != Look::lone_curve) return;
  for (const auto& points : stretches(series, &ChartPoint::low)) {
    Polyline outline;
    for (const ChartPoint& point : points) outline.push_back(place(point.x, point.high));
    for (auto p = points.rbegin(); p != points.rend(); ++p) outline.push_back(place(p->x, p->low));
    // Not convex, but only the window minds that, and charts go to files.
    canvas.convex_polygon(outline, colour_of(series).faded(0.11));
  }
}

void draw_series(Canvas& canvas, const Series& series, const Placement& place, Box plot) {
  if (series.look == Look::places) {
    for (const ChartPoint& p : series.points) draw_place(canvas, place(p.x, p.y).x, plot.bottom());
    return;
  }
  for (const auto& points : stretches(series, &ChartPoint::y)) {
    draw_stretch(canvas, points, series, place);
  }
}

void draw_notes(Canvas& canvas, const ChartPanel& panel, const Placement& place, Box plot) {
  constexpr double kSize = 11;
  std::vector<Box> taken;
  for (const Series& series : panel.series) {
    for (const ChartPoint& point : series.points) {
      if (point.note.empty() || !std::isfinite(point.x + point.y)) continue;
      const double width = guess_text_width(point.note, kSize);
      for (const Pixel corner : {Pixel{7, -15}, {7, 1}, {-7 - width, -15}, {-7 - width, 1}}) {
        const Pixel at = place(point.x, point.y) + corner;
        const Box box{at.x, at.y, width, 15};
        const auto meets = [&](Box other) {
          return box.x < other.right() && other.x < box.right() && box.y < other.bottom() &&
                 other.y < box.bottom();
        };
        if (!plot.holds(at) || !plot.holds({box.right(), box.bottom()}) ||
            std::ranges::any_of(taken, meets))
          continue;
        canvas.text({box.x, box.centre().y}, point.note, {kSize, colour_of(series)});
        taken.push_back(box);
        break;
      }
    }
  }
}

void draw_swatch(Canvas& canvas, const Series& series, Box box) {
  const Pixel middle = box.centre();
  const Polyline line{{box.x, middle.y}, {box.right(), middle.y}};
  if (series.look == Look::guide) return draw_dashes(canvas, line);
  if (series.look == Look::dots) return canvas.disc(middle, 3, kDataGrey);
  if (series.look == Look::places) return draw_place(canvas, middle.x, middle.y + 5);
  if (series.look != Look::scatter) canvas.line(line, kLineWidth, colour_of(series));
  if (series.look != Look::lone_curve) draw_marker(canvas, middle, series);
}

}  // namespace roadsense
