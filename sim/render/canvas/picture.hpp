#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "sim/render/canvas/canvas.hpp"

namespace roadsense {

/// A canvas in memory, which needs no display.
class Picture final : public Canvas {
 public:
  enum class Medium { pixels, pdf };

  Picture(int width, int height, Medium medium = Medium::pixels);
  ~Picture() override;

  void fill(Box box, Colour colour, double corner_radius) override;
  void line(std::span<const Pixel> points, double width, Colour colour) override;
  void disc(Pixel centre, double radius, Colour colour) override;
  void convex_polygon(std::span<const Pixel> clockwise, Colour colour) override;
  void fill_rings(std::span<const Polyline> rings, Colour colour) override;
  void text(Pixel anchor, const std::string& words, const TextStyle& style) override;
  void slanted_text(Pixel centre, double radians, const std::string& words, const TextStyle& style,
                    Colour rim) override;
  double text_width(const std::string& words, const TextStyle& style) override;
  void clip(Box box) override;

  /// Of Medium::pdf, on which it ends the drawing. The rest is of Medium::pixels.
  std::string pdf();

  Box area() const;
  /// Row after row, each pixel a 32-bit 0xXXRRGGBB in the machine's byte order.
  std::string_view pixels() const;
  Colour colour_at(Pixel pixel) const;
  std::string png() const;

 private:
  struct Cairo;
  std::unique_ptr<Cairo> cairo_;
};

}  // namespace roadsense
