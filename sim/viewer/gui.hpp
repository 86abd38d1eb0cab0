#pragma once

#include <imgui.h>

#include <vector>

#include "sim/render/canvas/canvas.hpp"
#include "sim/viewer/window.hpp"

namespace roadsense {

/// Dear ImGui in a Window: its context, fonts, style and input.
class Gui {
 public:
  explicit Gui(Window& window);
  ~Gui();
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;

  void begin_frame(const Input& input, double elapsed_s, double ui_scale);
  /// Draws what the frame has gathered.
  void end_frame();

 private:
  void scale_to(double ui_scale);

  Window& window_;
  double ui_scale_ = 0;
};

/// Draws on one of Dear ImGui's lists, during a frame.
class GuiCanvas final : public Canvas {
 public:
  explicit GuiCanvas(ImDrawList& list) : list_(list) {}
  ~GuiCanvas() override;

  void fill(Box box, Colour colour, double corner_radius) override;
  void line(std::span<const Pixel> points, double width, Colour colour) override;
  void disc(Pixel centre, double radius, Colour colour) override;
  void convex_polygon(std::span<const Pixel> clockwise, Colour colour) override;
  void text(Pixel anchor, const std::string& words, const TextStyle& style) override;
  void slanted_text(Pixel centre, double radians, const std::string& words, const TextStyle& style,
                    Colour rim) override;
  double text_width(const std::string& words, const TextStyle& style) override;
  void clip(Box box) override;

 private:
  ImDrawList& list_;
  bool clipped_ = false;
};

/// The loaded font that is nearest to `style`.
ImFont* font_for(const TextStyle& style);

inline ImVec2 to_gui(Pixel p) { return {static_cast<float>(p.x), static_cast<float>(p.y)}; }
inline Pixel from_gui(ImVec2 v) { return {v.x, v.y}; }
inline ImColor to_gui(Colour c) { return {c.r, c.g, c.b, c.a}; }

}  // namespace roadsense
