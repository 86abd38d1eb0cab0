#pragma once

#include <functional>

#include "sim/render/canvas/canvas.hpp"
#include "sim/render/chart/chart.hpp"

namespace roadsense {

/// Where a chart's (x, y) lies on the canvas.
using Placement = std::function<Pixel(double x, double y)>;

/// Bands go under every line of a panel, so they are drawn apart.
void draw_band(Canvas& canvas, const Series& series, const Placement& place);
void draw_series(Canvas& canvas, const Series& series, const Placement& place, Box plot);
/// Those of the points, each where it covers no other.
void draw_notes(Canvas& canvas, const ChartPanel& panel, const Placement& place, Box plot);
/// What stands for the series in a legend: a short stretch of it.
void draw_swatch(Canvas& canvas, const Series& series, Box box);

}  // namespace roadsense
