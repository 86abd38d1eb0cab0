#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/render/map/scene.hpp"

struct ImDrawData;

namespace roadsense {

/// A typed character, or one of the keys below.
using Key = char32_t;

namespace key {
inline constexpr Key kBackspace = 8;
inline constexpr Key kEnter = 13;
inline constexpr Key kEscape = 27;
inline constexpr Key kDelete = 127;
// From Unicode's private range.
inline constexpr Key kLeft = 0xE000;
inline constexpr Key kRight = 0xE001;
inline constexpr Key kHome = 0xE002;
inline constexpr Key kEnd = 0xE003;
inline constexpr Key kF1 = 0xE004;
}  // namespace key

struct Input {
  /// Empty outside the window.
  std::optional<Pixel> pointer;
  bool button_down = false;
  // The rest is since the last poll.
  double wheel = 0;
  std::vector<Key> keys;
  bool closed = false;
  bool anything = false;
};

/// False where opening a Window would abort the program.
bool has_display();

/// The window, its input and its drawing. This class and its helper are all that uses SFML.
class Window {
 public:
  Window(int width, int height);
  ~Window();

  Box area() const;
  void set_title(const std::string& title);
  /// Stops after a press or a release, so that a click between two frames is not lost.
  const Input& poll();

  /// Pixels of red, green, blue and alpha, row after row, that the panels are drawn from.
  void set_gui_texture(const unsigned char* pixels, int width, int height);
  void clear(Colour ground);
  /// Far cheaper than through the panels' texture, where the drawing is done in software.
  void fill(Box box, Colour opaque);
  /// With the basemap and the traffic. `layers_changed` says that the colours differ from those of
  /// the last call.
  void draw_roads(const Scene& scene, const std::vector<Layer>& layers,
                  const std::vector<Camera>& cameras, bool layers_changed);
  void draw_gui(const ImDrawData& gui);
  void show();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace roadsense
