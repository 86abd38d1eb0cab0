#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <roadsense/network.hpp>
#include <roadsense/random.hpp>
#include <vector>

namespace roadsense {

/// Bends a plan into a city: blocks grow towards the outskirts, and streets wind.
class Terrain {
 public:
  static constexpr double kBlockM = 190;

  Terrain(double radius, Random& random) : radius_(radius) {
    // Amplitudes go with wavelengths, so the ground stretches but never folds.
    for (const double wavelength : {3.1 * radius, 1.9 * radius, 13.0, 8.5}) {
      const double along = 2 * std::numbers::pi * random.uniform();
      waves_.push_back({{std::cos(along), std::sin(along)},
                        wavelength,
                        2 * std::numbers::pi * random.uniform()});
    }
  }

  Point place(Point plan) const {
    const double outskirts = std::min(distance(plan, {}) / radius_, 1.0);
    Point p = plan;
    for (const Wave& wave : waves_) {
      const double phase =
          2 * std::numbers::pi * (plan.x * wave.along.x + plan.y * wave.along.y) / wave.length;
      const double sway = 0.021 * wave.length * std::sin(phase + wave.phase);
      p.x -= sway * wave.along.y;
      p.y += sway * wave.along.x;
    }
    const double scale = kBlockM * (0.84 + 0.2 * outskirts * outskirts);
    constexpr double kTilt = 0.21;
    constexpr double kWidening = 1.25;
    return {kWidening * scale * (p.x * std::cos(kTilt) - p.y * std::sin(kTilt)),
            scale * (p.x * std::sin(kTilt) + p.y * std::cos(kTilt))};
  }

 private:
  struct Wave {
    Point along;
    double length = 0;
    double phase = 0;
  };
  double radius_;
  std::vector<Wave> waves_;
};

}  // namespace roadsense
