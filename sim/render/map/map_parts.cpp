#include "sim/render/map/map_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace roadsense {
namespace {

// In pixels at a UI scale of 1.
constexpr double kMargin = 14;
constexpr double kPadding = 12;
constexpr double kCorner = 8;
constexpr double kHeadingHeight = 58;
constexpr double kLegendHeight = 70;
constexpr double kLegendWidth = 250;

/// Keeps text readable where roads run under it.
Colour backdrop(const Camera& camera) { return camera.theme->ground.faded(0.86); }

bool road_under(const RoadShapes& roads, Camera camera, Box box) {
  camera.centre = camera.to_ground(box.centre());
  camera.pane = box;
  bool found = false;
  roads.for_each_line(camera, [&](SegmentIndex, std::span<const Pixel> line, double) {
    for (const Pixel point : line) found = found || box.holds(point);
  });
  return found;
}

}  // namespace

void draw_colour_bar(Canvas& canvas, const Layer& layer, Box bar, const Camera& camera) {
  const double ui = camera.ui_scale;
  constexpr double kStripe = 3;
  for (double x = std::round(bar.x); x < bar.right(); x += kStripe) {
    canvas.fill({x, std::round(bar.y), kStripe, std::round(bar.height)},
                colour_at(layer.palette, (x - bar.x) / bar.width, *camera.theme), 0);
  }
  const int parts = fmt::format("{:e}", layer.high - layer.low).starts_with("3.00") ? 3 : 4;
  for (int tick = 0; tick <= parts; ++tick) {
    const double value = std::lerp(layer.low, layer.high, 1.0 * tick / parts);
    const Align align = tick == 0 ? Align::left : tick == parts ? Align::right : Align::centre;
    const char* sign = value < 0 ? "−" : layer.low < 0 && value > 0 ? "+" : "";
    canvas.text({bar.x + bar.width * tick / parts, bar.bottom() + 12 * ui},
                fmt::format("{}{:g}", sign, std::abs(value)),
                {12 * ui, camera.theme->quiet_text, align});
  }
}

std::array<Box, 4> card_corners(Box pane, double ui_scale) {
  const double top = (kMargin + kHeadingHeight) * ui_scale;
  const double bottom = (kMargin + kLegendHeight) * ui_scale;
  const double wide = (kMargin + kLegendWidth + 2 * kPadding) * ui_scale;
  return {{{pane.x, pane.y, wide, top},
           {pane.right() - 0.6 * wide, pane.y, 0.6 * wide, top},
           {pane.x, pane.bottom() - bottom, wide, bottom},
           {pane.right() - wide / 2, pane.bottom() - top, wide / 2, top}}};
}

Camera fitted_camera(const RoadShapes& roads, Box pane, double ui_scale) {
  Camera camera{.pane = pane, .ui_scale = ui_scale};
  const double side = 2 * kMargin * ui_scale;
  const std::array<Box, 4> corners = card_corners(pane, ui_scale);
  const double top = corners[0].height;
  const double bottom = corners[2].height;
  // Most cities are round, and leave the corners free even when they fill the pane.
  for (const double share : {0.0, 0.5, 1.0}) {
    const double above = side + share * (top + 4 * ui_scale - side);
    const double below = side + share * (bottom + 8 * ui_scale - side);
    camera.fit(roads.extent(),
               {pane.x + side, pane.y + above, pane.width - 2 * side, pane.height - above - below});
    const auto covers = [&](Box corner) { return road_under(roads, camera, corner); };
    if (std::none_of(corners.begin(), corners.end(), covers)) break;
  }
  return camera;
}

double ui_scale_for(Box area) {
  return std::max(0.8, std::min(area.width / 1280, area.height / 720));
}

void draw_roads(Surface& surface, const RoadShapes& roads, const Layer& layer,
                const Camera& camera) {
  roads.surroundings().draw(surface, camera);
  roads.for_each_line(camera, [&](SegmentIndex s, std::span<const Pixel> line, double width) {
    surface.line(line, width, layer.colour_of(layer.values[s], *camera.theme));
  });
}

void draw_heading(Canvas& canvas, const std::string& title, const std::string& subtitle, Align side,
                  const Camera& camera) {
  const double ui = camera.ui_scale;
  const TextStyle large{20 * ui, camera.theme->text, side, true};
  const TextStyle small{13 * ui, camera.theme->quiet_text, side};
  const double width =
      std::max(canvas.text_width(title, large), canvas.text_width(subtitle, small)) +
      2 * kPadding * ui;
  const bool left = side == Align::left;
  const Box card{left ? camera.pane.x + kMargin * ui : camera.pane.right() - kMargin * ui - width,
                 camera.pane.y + kMargin * ui, width,
                 (subtitle.empty() ? 40 : kHeadingHeight) * ui};
  canvas.fill(card, backdrop(camera), kCorner * ui);
  const double x = left ? card.x + kPadding * ui : card.right() - kPadding * ui;
  canvas.text({x, card.y + 19 * ui}, title, large);
  canvas.text({x, card.y + 42 * ui}, subtitle, small);
}

void draw_caveat(Canvas& canvas, const std::string& caveat, bool under_heading,
                 const Camera& camera) {
  if (caveat.empty()) return;
  const double ui = camera.ui_scale;
  const TextStyle style{12 * ui, {48, 30, 0}, Align::centre, true};
  const double width = canvas.text_width(caveat, style) + 18 * ui;
  const Box label{camera.pane.right() - kMargin * ui - width,
                  camera.pane.y + (kMargin + (under_heading ? kHeadingHeight + 4 : 8)) * ui, width,
                  22 * ui};
  canvas.fill(label, {255, 206, 112}, 5 * ui);
  canvas.text(label.centre(), caveat, style);
}

void draw_legend(Canvas& canvas, const Layer& layer, const Camera& camera) {
  const double ui = camera.ui_scale;
  const TextStyle label{13 * ui, camera.theme->text};
  const bool gaps = std::any_of(layer.values.begin(), layer.values.end(),
                                [](double value) { return std::isnan(value); });
  const double width = std::max(kLegendWidth * ui, canvas.text_width(layer.legend, label));
  const double gap_width = gaps ? 48 * ui : 0;
  const Box card{camera.pane.x + kMargin * ui,
                 camera.pane.bottom() - (kMargin + kLegendHeight) * ui, width + 2 * kPadding * ui,
                 kLegendHeight * ui};
  canvas.fill(card, backdrop(camera), kCorner * ui);
  const Box bar{card.x + kPadding * ui, card.y + 31 * ui, width - gap_width - (gaps ? 14 * ui : 0),
                9 * ui};
  canvas.text({bar.x, card.y + 16 * ui}, layer.legend, label);
  draw_colour_bar(canvas, layer, bar, camera);
  if (!gaps) return;
  const Box swatch{bar.x + width - gap_width, std::round(bar.y), gap_width, std::round(bar.height)};
  canvas.fill(swatch, layer.colour_of(std::nan(""), *camera.theme), 0);
  canvas.text({swatch.centre().x, bar.bottom() + 12 * ui}, layer.no_value,
              {12 * ui, camera.theme->quiet_text, Align::centre});
}

void draw_key(Canvas& canvas, std::span<const KeyEntry> entries, const Camera& camera) {
  if (entries.empty()) return;
  const double ui = camera.ui_scale;
  const TextStyle style{12 * ui, camera.theme->text};
  const double row = 21 * ui;
  // The entries flow like words, in the width of the legend.
  std::vector<Pixel> places;
  Pixel next;
  double width = 0;
  for (const KeyEntry& entry : entries) {
    const double own = canvas.text_width(entry.label, style) + 21 * ui;
    if (next.x > 0 && next.x + own > kLegendWidth * ui) next = {0, next.y + row};
    places.push_back(next);
    width = std::max(width, next.x + own);
    next.x += own + 12 * ui;
  }
  const double height = next.y + row + 8 * ui;
  const Box card{camera.pane.x + kMargin * ui,
                 camera.pane.bottom() - (kMargin + kLegendHeight + 4) * ui - height,
                 width + 2 * kPadding * ui, height};
  canvas.fill(card, backdrop(camera), kCorner * ui);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Pixel at = places[i] + Pixel{card.x + (kPadding + 7) * ui, card.y + 4 * ui + row / 2};
    entries[i].draw_symbol(at);
    canvas.text(at + Pixel{14 * ui, 0}, entries[i].label, style);
  }
}

void draw_scale_bar(Canvas& canvas, const std::string& credit, const Camera& camera) {
  const double ui = camera.ui_scale;
  if (!credit.empty()) {
    const TextStyle style{11 * ui, camera.theme->quiet_text, Align::right};
    const double width = canvas.text_width(credit, style) + 12 * ui;
    canvas.fill({camera.pane.right() - width, camera.pane.bottom() - 16 * ui, width, 16 * ui},
                backdrop(camera), 0);
    canvas.text({camera.pane.right() - 6 * ui, camera.pane.bottom() - 8 * ui}, credit, style);
  }
  const double most_m = 120 * ui / camera.pixels_per_m;
  const double decade = std::pow(10, std::floor(std::log10(most_m)));
  const double metres = decade * (most_m >= 5 * decade ? 5 : most_m >= 2 * decade ? 2 : 1);
  const double length = metres * camera.pixels_per_m;
  const Pixel end{std::round(camera.pane.right() - (kMargin + kPadding) * ui),
                  std::round(camera.pane.bottom() - (kMargin + (credit.empty() ? 14 : 18)) * ui)};
  canvas.fill(
      {end.x - length - kPadding * ui, end.y - 26 * ui, length + 2 * kPadding * ui, 40 * ui},
      backdrop(camera), kCorner * ui);
  const Pixel start = end - Pixel{length, 0};
  const Pixel tick{0, -5 * ui};
  canvas.line(std::array{start + tick, start, end, end + tick}, 1.5 * ui, camera.theme->quiet_text);
  canvas.text({end.x - length / 2, end.y - 12 * ui},
              metres < 1000 ? fmt::format("{:g} m", metres) : fmt::format("{:g} km", metres / 1000),
              {12 * ui, camera.theme->quiet_text, Align::centre});
}

}  // namespace roadsense
