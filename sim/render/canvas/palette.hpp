#pragma once

#include <cstddef>
#include <cstdint>

namespace roadsense {

struct Colour {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 255;

  constexpr Colour faded(double opacity) const {
    return {r, g, b, static_cast<std::uint8_t>(a * opacity)};
  }
  bool operator==(const Colour&) const = default;
};

/// All but `traffic_lights` stay readable without telling red from green.
enum class Palette {
  /// Red through pale yellow to blue.
  congestion,
  traffic_lights,
  /// Dim to bright.
  amount,
  /// Orange through grey to violet, for values on both sides of zero.
  difference,
  /// Bright to dim.
  freshness,
  /// Calm to alarming.
  neglect
};

/// One of a few colours that differ well, for groups of agents.
Colour group_colour(std::size_t group);

/// The colours of the window.
namespace theme {
inline constexpr Colour kGround{15, 19, 28};
inline constexpr Colour kCard{25, 31, 44};
inline constexpr Colour kRule{52, 61, 80};
inline constexpr Colour kText{232, 236, 244};
inline constexpr Colour kQuietText{150, 161, 182};
inline constexpr Colour kNoValue{50, 56, 68};
inline constexpr Colour kAgent{255, 255, 255};
inline constexpr Colour kAccent{94, 234, 212};
inline constexpr Colour kSupport{240, 170, 255};
inline constexpr Colour kClosed{226, 44, 60};
inline constexpr Colour kIncident{255, 200, 40};
}  // namespace theme

/// What a map is drawn in, beside its palette.
struct Theme {
  Colour ground;
  Colour text;
  Colour quiet_text;
  Colour no_value;
  /// For a lack of a value that is itself the finding.
  Colour alarm;
  Colour agent;
  Colour accent;
  Colour support;
  bool light = false;
};

inline constexpr Theme kDarkTheme{theme::kGround,  theme::kText,   theme::kQuietText,
                                  theme::kNoValue, {255, 72, 160}, theme::kAgent,
                                  theme::kAccent,  theme::kSupport};
/// For paper.
inline constexpr Theme kLightTheme{{255, 255, 255}, {28, 32, 40},   {85, 92, 104},
                                   {222, 225, 231}, {136, 16, 104}, {28, 32, 40},
                                   {0, 128, 116},   {160, 50, 190}, true};

/// The colour at `share` of the way through the palette. Shares beyond 0 and 1 get the ends.
Colour colour_at(Palette palette, double share, const Theme& on = kDarkTheme);

}  // namespace roadsense
