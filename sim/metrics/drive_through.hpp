#pragma once

#include <span>
#include <vector>

#include "core/road/speeds.hpp"

namespace roadsense {

/// A car that drives a route in traffic that is known only by its speeds. It goes at the speed of
/// each moment, so a standstill of a minute costs it a minute.
class DriveThrough {
 public:
  struct Road {
    SegmentIndex segment = 0;
    double length_m = 0;
    /// At the start. It takes this wherever the truth is unknown.
    double time_s = 0;
    /// Its truth was known at the start.
    bool is_known = false;
  };

  explicit DriveThrough(std::vector<Road> route) : route_(std::move(route)) {}

  void drive(std::span<const double> truth_kmh, double for_s);
  bool has_arrived() const { return place_ == route_.size(); }
  double time_s() const { return time_s_; }
  /// The part of that on known roads.
  double known_s() const { return known_s_; }

 private:
  std::vector<Road> route_;
  std::size_t place_ = 0;
  /// Of the road there.
  double share_left_ = 1;
  double time_s_ = 0;
  double known_s_ = 0;
};

}  // namespace roadsense
