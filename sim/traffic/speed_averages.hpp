#pragma once

#include <deque>
#include <span>
#include <vector>

#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

/// Each segment's distance over time, of all its vehicles in the last while (Edie's definition).
class SpeedAverages {
 public:
  /// It will be asked at multiples of `step_s`. Where vehicles drove less than a segment's length,
  /// the rest counts at its `empty_kmh`. The network and those speeds must outlive it.
  SpeedAverages(const Network& network, std::span<const double> empty_kmh, double period_s,
                double step_s)
      : network_(network), empty_kmh_(empty_kmh), period_s_(period_s), step_s_(step_s) {}

  /// When it next needs the totals, which is where a period begins.
  double next_note_s() const { return static_cast<double>(notes_) * step_s_ - period_s_; }
  void note(TrafficTotals totals);
  /// Over the period that ends at `time_s`, when the totals are `now`.
  void fill(double time_s, const TrafficTotals& now, std::span<double> speeds_kmh);

 private:
  const Network& network_;
  std::span<const double> empty_kmh_;
  double period_s_;
  double step_s_;
  std::size_t notes_ = 0;
  /// The last few notes.
  std::deque<TrafficTotals> earlier_;
};

}  // namespace roadsense
