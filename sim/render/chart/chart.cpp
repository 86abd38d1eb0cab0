#include "sim/render/chart/chart.hpp"

#include <algorithm>
#include <array>

#include "sim/render/canvas/picture.hpp"
#include "sim/render/canvas/svg_canvas.hpp"
#include "sim/render/chart/chart_scale.hpp"
#include "sim/render/chart/chart_series.hpp"

namespace roadsense {
namespace {

constexpr Colour kPaper{255, 255, 255};
constexpr Colour kInk{28, 32, 40};
constexpr Colour kQuietInk{85, 92, 104};
constexpr Colour kCaveat{150, 84, 0};
constexpr Colour kGrid{228, 231, 236};

constexpr double kTextSize = 13;
constexpr double kChartMargin = 16;
constexpr double kLine = 22;
constexpr double kSwatchWidth = 26;
constexpr double kNarrowestPanel = 300;

/// Cut in the middle, because long names tend to differ at their ends.
std::string shortened(const std::string& words, double width, double size = kTextSize) {
  const auto inside_character = [&](std::size_t i) { return (words[i] & 0xC0) == 0x80; };
  std::string shown = words;
  std::size_t head = words.size() / 2;
  std::size_t tail = head;
  while (guess_text_width(shown, size) > width && head > 0 && tail < words.size()) {
    do --head;
    while (head > 0 && inside_character(head));
    do ++tail;
    while (inside_character(tail));
    shown = words.substr(0, head) + "…" + words.substr(tail);
  }
  return shown;
}

std::vector<double> values_of(const Chart& chart, bool along_x) {
  std::vector<double> values;
  for (const ChartPanel& panel : chart.panels) {
    for (const Series& series : panel.series) {
      for (const ChartPoint& point : series.points) {
        if (along_x) {
          values.push_back(point.x);
        } else if (series.look != Series::Look::places) {
          values.insert(values.end(), {point.y, point.low, point.high});
        }
      }
    }
  }
  return values;
}

/// A chart with everything in its place.
class ChartLayout {
 public:
  explicit ChartLayout(const Chart& chart)
      : chart_(chart),
        sideways_(!chart.rows.empty()),
        columns_(std::clamp<std::size_t>(chart.panels.size(), 1, chart.width / kNarrowestPanel)),
        cell_width_((chart.width - kChartMargin) / columns_),
        plot_height_(sideways_ ? kLine * chart.rows.size() : chart.panel_height),
        across_(sideways_ ? chart.y : chart.x, values_of(chart, !sideways_),
                static_cast<int>(cell_width_ / 110) + 2),
        up_(chart.y, values_of(chart, false), 6) {
    for (const Tick& tick : side_ticks()) {
      side_width_ = std::max(side_width_, guess_text_width(tick.label, kTextSize) + 8);
    }
    lay_legend_out();
  }

  int height() const { return static_cast<int>(height_); }

  void draw(Canvas& canvas) const {
    canvas.fill({0, 0, 1.0 * chart_.width, height_}, kPaper, 0);
    if (chart_.titled)
      canvas.text({kChartMargin, kLine},
                  shortened(chart_.title, chart_.width - 2 * kChartMargin, 16),
                  {.size = 16, .colour = kInk, .bold = true});
    for (std::size_t p = 0; p < chart_.panels.size(); ++p) draw_panel(canvas, p);
    for (const LegendEntry& entry : legend_) {
      draw_swatch(canvas, *entry.series, {entry.at.x, entry.at.y, kSwatchWidth, 0});
      canvas.text(entry.at + Pixel{kSwatchWidth + 6, 0}, entry.label, {kTextSize, kInk});
    }
    if (chart_.caveat.empty()) return;
    canvas.text({kChartMargin, height_ - 0.6 * kLine}, chart_.caveat, {kTextSize - 1, kCaveat});
  }

 private:
  struct LegendEntry {
    const Series* series = nullptr;
    std::string label;
    Pixel at;
  };

  /// The rows' names, or else the numbers of the y axis.
  std::vector<Tick> side_ticks() const {
    if (!sideways_) return up_.ticks();
    std::vector<Tick> ticks;
    for (const std::string& row : chart_.rows) {
      ticks.push_back({1.0 * ticks.size(), shortened(row, cell_width_ / 2)});
    }
    return ticks;
  }

  /// Room for the panel's title and, written level above the plot, the y axis's label.
  double headroom() const {
    const bool titled = !chart_.panels.empty() && !chart_.panels.front().title.empty();
    return (titled ? kLine : 0) + (sideways_ ? 0 : kLine) + 4;
  }

  double cell_height() const { return headroom() + plot_height_ + 2.4 * kLine; }

  Pixel cell_corner(std::size_t panel) const {
    const std::size_t row = panel / columns_;
    return {kChartMargin + cell_width_ * (panel % columns_),
            (chart_.titled ? 1.8 : 0.4) * kLine + cell_height() * row};
  }

  void lay_legend_out() {
    const std::size_t last = std::max<std::size_t>(chart_.panels.size(), 1) - 1;
    Pixel at{kChartMargin, cell_corner(last).y + cell_height() + kLine / 3};
    for (const ChartPanel& panel : chart_.panels) {
      for (const Series& series : panel.series) {
        const auto same = [&](const LegendEntry& e) { return e.series->label == series.label; };
        if (series.label.empty() || std::any_of(legend_.begin(), legend_.end(), same)) continue;
        const std::string label = shortened(series.label, chart_.width - 5 * kChartMargin);
        const double width = kSwatchWidth + guess_text_width(label, kTextSize) + kLine;
        if (at.x > kChartMargin && at.x + width > chart_.width) at = {kChartMargin, at.y + kLine};
        legend_.push_back({&series, label, at});
        at.x += width;
      }
    }
    height_ = std::ceil(at.y + (legend_.empty() ? 0 : kLine) + (chart_.caveat.empty() ? 0 : kLine));
  }

  double across(double value, Box plot) const { return plot.x + across_.share(value) * plot.width; }
  double down(double value, Box plot) const {
    return sideways_ ? plot.y + (value + 0.5) * kLine
                     : plot.bottom() - up_.share(value) * plot.height;
  }

  void draw_axes(Canvas& canvas, Box plot) const {
    for (const Tick& tick : side_ticks()) {
      const double y = down(tick.value, plot);
      canvas.line(std::array{Pixel{plot.x, y}, Pixel{plot.right(), y}}, 1, kGrid);
      canvas.text({plot.x - 8, y}, tick.label, {kTextSize, kQuietInk, Align::right});
    }
    double free_from = 0;
    for (const Tick& tick : across_.ticks()) {
      const double x = across(tick.value, plot);
      const double half_width = guess_text_width(tick.label, kTextSize) / 2;
      canvas.line(std::array{Pixel{x, plot.y}, Pixel{x, plot.bottom()}}, 1, kGrid);
      if (x - half_width < free_from || x + half_width > plot.right() + 2 * kChartMargin) continue;
      canvas.text({x, plot.bottom() + 13}, tick.label, {kTextSize, kQuietInk, Align::centre});
      free_from = x + half_width + 6;
    }
    canvas.line(std::array{Pixel{plot.x, plot.bottom()}, Pixel{plot.right(), plot.bottom()}}, 1,
                kQuietInk);
    canvas.text({plot.centre().x, plot.bottom() + 13 + kLine},
                shortened((sideways_ ? chart_.y : chart_.x).label, plot.width),
                {kTextSize, kInk, Align::centre});
  }

  /// Bars that would hide each other stand side by side, by this many pixels.
  double sidestep(const ChartPanel& panel, const Series& series, Box plot) const {
    constexpr double kApart = 5;
    const auto has_bar_near = [&](const ChartPoint& own) {
      return [&, own](const ChartPoint& point) {
        return point.low <= own.high && own.low <= point.high &&
               std::abs(across(point.x, plot) - across(own.x, plot)) < kApart / 2;
      };
    };
    if (sideways_ || (series.look != Series::Look::markers && series.look != Series::Look::scatter))
      return 0;
    double shift = 0;
    for (const Series& other : panel.series) {
      const auto hidden = [&](const ChartPoint& own) {
        return std::any_of(other.points.begin(), other.points.end(), has_bar_near(own));
      };
      if (&other != &series && std::any_of(series.points.begin(), series.points.end(), hidden)) {
        shift += &other < &series ? kApart / 2 : -kApart / 2;
      }
    }
    return std::clamp(shift, -kChartMargin, kChartMargin);
  }

  void draw_panel(Canvas& canvas, std::size_t index) const {
    const ChartPanel& panel = chart_.panels[index];
    const Pixel corner = cell_corner(index);
    const double room = cell_width_ - 2 * kChartMargin;
    const Box plot{corner.x + side_width_, corner.y + headroom(), room - side_width_, plot_height_};
    if (!panel.title.empty()) {
      canvas.text(corner + Pixel{0, 8}, shortened(panel.title, room),
                  {.size = kTextSize, .colour = kInk, .bold = true});
    }
    if (!sideways_) {
      canvas.text({corner.x, plot.y - 18}, shortened(chart_.y.label, room), {kTextSize, kInk});
    }
    draw_axes(canvas, plot);
    const Placement place = [&](double x, double y) {
      return sideways_ ? Pixel{across(y, plot), down(x, plot)}
                       : Pixel{across(x, plot), down(y, plot)};
    };
    for (const Series& series : panel.series) draw_band(canvas, series, place);
    for (const Series& series : panel.series) {
      const Pixel aside{sidestep(panel, series, plot), 0};
      draw_series(
          canvas, series, [&](double x, double y) { return place(x, y) + aside; }, plot);
    }
    draw_notes(canvas, panel, place, plot);
  }

  const Chart& chart_;
  bool sideways_;
  std::size_t columns_;
  double cell_width_;
  double plot_height_;
  ChartScale across_;
  ChartScale up_;
  double side_width_ = 0;
  std::vector<LegendEntry> legend_;
  double height_ = 0;
};

}  // namespace

std::string chart_svg(const Chart& chart) {
  const ChartLayout layout(chart);
  SvgCanvas canvas(chart.width, layout.height(), chart.title);
  layout.draw(canvas);
  return canvas.svg();
}

std::string chart_pdf(const Chart& chart) {
  const ChartLayout layout(chart);
  Picture picture(chart.width, layout.height(), Picture::Medium::pdf);
  layout.draw(picture);
  return picture.pdf();
}

std::string chart_png(const Chart& chart) {
  const ChartLayout layout(chart);
  Picture picture(chart.width, layout.height());
  layout.draw(picture);
  return picture.png();
}

}  // namespace roadsense
