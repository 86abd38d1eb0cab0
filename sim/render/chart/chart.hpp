#pragma once

#include <limits>
#include <string>
#include <vector>

namespace roadsense {

/// A point, with an interval around `y` unless that is NaN. A NaN `y` breaks a line.
struct ChartPoint {
  double x = 0;
  double y = 0;
  double low = std::numeric_limits<double>::quiet_NaN();
  double high = std::numeric_limits<double>::quiet_NaN();
  /// Written beside it, if there is room.
  std::string note = {};
};

struct Series {
  enum class Look {
    /// A line, with its intervals as a band.
    curve,
    /// A curve with no rivals, and so with no markers to tell it by.
    lone_curve,
    /// A marker at each point, with its interval as a bar, and a line through them.
    markers,
    /// Likewise with no line, for points that follow in no order along the axis.
    scatter,
    /// Small grey dots, for raw data.
    dots,
    /// A dashed grey line to judge the others by.
    guide,
    /// Marks along the x axis; `y` is not used.
    places
  };

  /// Series with one label share a line of the legend, and an empty one gets none.
  std::string label;
  Look look = Look::curve;
  /// Chooses the colour and the marker's shape, so that nothing rests on colour alone.
  std::size_t style = 0;
  std::vector<ChartPoint> points;
};

/// The styles that differ in colour, also to the colour-blind.
inline constexpr std::size_t kChartColours = 8;

struct Axis {
  /// With the unit.
  std::string label;
  bool logarithmic = false;
  /// Round numbers if left empty.
  std::vector<double> ticks;
};

struct ChartPanel {
  std::string title;
  std::vector<Series> series;
};

/// Panels side by side, all on the same scales, over one legend.
struct Chart {
  std::string title;
  Axis x;
  Axis y;
  std::vector<ChartPanel> panels;
  /// If there are any, the chart lies on its side: `x` counts these rows from the top, from 0.
  std::vector<std::string> rows;
  int width = 1000;
  int panel_height = 280;
  /// A warning that must stay with the chart wherever it is pasted.
  std::string caveat;
  /// False for a paper, whose caption takes the title's place.
  bool titled = true;
};

std::string chart_svg(const Chart& chart);
std::string chart_pdf(const Chart& chart);
/// The bytes of a PNG file.
std::string chart_png(const Chart& chart);

}  // namespace roadsense
