#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "sim/render/canvas/palette.hpp"

namespace roadsense {

/// Pixels right and down from the top left corner.
struct Pixel {
  double x = 0;
  double y = 0;

  Pixel operator+(Pixel other) const { return {x + other.x, y + other.y}; }
  Pixel operator-(Pixel other) const { return {x - other.x, y - other.y}; }
  Pixel operator*(double factor) const { return {x * factor, y * factor}; }
  double dot(Pixel other) const { return x * other.x + y * other.y; }
  double length() const { return std::sqrt(dot(*this)); }
  /// A quarter turn clockwise on the screen.
  Pixel to_the_right() const { return {-y, x}; }
  bool operator==(const Pixel&) const = default;
};

struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  double right() const { return x + width; }
  double bottom() const { return y + height; }
  Pixel centre() const { return {x + width / 2, y + height / 2}; }
  bool holds(Pixel p) const { return p.x >= x && p.x < right() && p.y >= y && p.y < bottom(); }
  bool operator==(const Box&) const = default;
};

enum class Align { left, centre, right };

struct TextStyle {
  /// The font's size in pixels.
  double size = 13;
  Colour colour = theme::kText;
  Align align = Align::left;
  bool bold = false;
};

/// The font of pictures and of the window, as fontconfig knows it.
inline constexpr const char* kFontFamily = "Roboto";

using Polyline = std::vector<Pixel>;

/// What takes shapes alone, as the window's vertex buffers do.
class Surface {
 public:
  virtual ~Surface() = default;

  virtual void line(std::span<const Pixel> points, double width, Colour colour) = 0;
  virtual void convex_polygon(std::span<const Pixel> clockwise, Colour colour) = 0;
  /// What lies inside an odd number of the rings. Unless overridden, it is cut into trapezoids.
  virtual void fill_rings(std::span<const Polyline> rings, Colour colour);
};

/// What maps are drawn on: a picture in memory, a drawing, or the window.
class Canvas : public Surface {
 public:
  virtual void fill(Box box, Colour colour, double corner_radius) = 0;
  virtual void disc(Pixel centre, double radius, Colour colour) = 0;
  /// `anchor.y` is the middle of the line of text.
  virtual void text(Pixel anchor, const std::string& words, const TextStyle& style) = 0;
  /// Centred, turned clockwise, and with a rim that keeps it readable over lines.
  virtual void slanted_text(Pixel centre, double radians, const std::string& words,
                            const TextStyle& style, Colour rim) = 0;
  virtual double text_width(const std::string& words, const TextStyle& style) = 0;
  /// Until the next call, nothing is drawn outside `box`.
  virtual void clip(Box box) = 0;
};

}  // namespace roadsense
