#pragma once

#include <algorithm>
#include <limits>

#include "core/road/speeds.hpp"
#include "sim/traffic/speed_field.hpp"

namespace roadsense {

/// The table must outlive this.
class RecordedTraffic final : public SpeedField {
 public:
  explicit RecordedTraffic(const SpeedTable& table) : table_(table) {}

  void speeds_at(double clock_s, std::span<double> speeds_kmh) override {
    std::fill(speeds_kmh.begin(), speeds_kmh.end(), std::numeric_limits<double>::quiet_NaN());
    // A step's time is a product of decimals, and may fall a rounding short of its row.
    const std::vector<float> recorded = table_.speeds_at(clock_s + 1e-6);
    for (std::size_t column = 0; column < table_.segments.size(); ++column) {
      speeds_kmh[table_.segments[column]] = recorded[column];
    }
  }

 private:
  const SpeedTable& table_;
};

}  // namespace roadsense
