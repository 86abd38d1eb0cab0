#pragma once

#include <span>
#include <vector>

#include "sim/traffic/queue.hpp"

namespace roadsense {

/// Speeds that are a function of the time alone: a recording, or a formula.
class SpeedField {
 public:
  virtual ~SpeedField() = default;

  /// Fills in every segment's speed in km/h, NaN where it is unknown, at a time on the traffic's
  /// own clock. Times never go back.
  virtual void speeds_at(double clock_s, std::span<double> speeds_kmh) = 0;
  /// Whether a queue forms behind a closed road. A recording stays as it was measured.
  virtual bool reacts_to_closures() const { return false; }
  /// Those in its speeds that began after the one time, and by the other, which is the present.
  virtual std::vector<Queue> incidents_between(double /*after_s*/, double /*until_s*/) const {
    return {};
  }
};

}  // namespace roadsense
