#pragma once

#include <string>

#include "sim/render/canvas/canvas.hpp"

namespace roadsense {

/// A canvas that becomes an SVG drawing, in which text stays text.
class SvgCanvas final : public Canvas {
 public:
  /// `title` is what a screen reader says of the drawing.
  SvgCanvas(int width, int height, const std::string& title);

  void fill(Box box, Colour colour, double corner_radius) override;
  void line(std::span<const Pixel> points, double width, Colour colour) override;
  void disc(Pixel centre, double radius, Colour colour) override;
  void convex_polygon(std::span<const Pixel> clockwise, Colour colour) override;
  void text(Pixel anchor, const std::string& words, const TextStyle& style) override;
  void fill_rings(std::span<const Polyline> rings, Colour colour) override;
  void slanted_text(Pixel centre, double radians, const std::string& words, const TextStyle& style,
                    Colour rim) override;
  /// A generous guess, since the reader's machine chooses the font.
  double text_width(const std::string& words, const TextStyle& style) override;
  void clip(Box box) override;

  /// Fit to be a file, or to stand inside an HTML page.
  std::string svg() const;

 private:
  std::string markup_;
  bool clipped_ = false;
};

/// As SvgCanvas::text_width, for laying a drawing out before there is a canvas.
double guess_text_width(const std::string& words, double size);

}  // namespace roadsense
