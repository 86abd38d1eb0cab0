#pragma once

#include <Eigen/Core>
#include <array>
#include <cmath>
#include <vector>

#include "core/base/step_time.hpp"
#include "core/model/history/history.hpp"
#include "core/model/tuning.hpp"

// Recorded values by the time of day. Weights are counted in days of records.
namespace roadsense {

inline constexpr double kSlotSeconds = kDayS / kSlotsPerDay;

/// A row a segment and a column a time, which is how a SpeedGrid lies in memory.
using Series = Eigen::Map<const Eigen::ArrayXXf>;

/// Smoothed over the clock. A row a segment and a column a slot.
struct SlotTally {
  Eigen::ArrayXXf sum;
  Eigen::ArrayXXf days;

  SlotTally without(const SlotTally& part) const {
    return {(sum - part.sum).max(0), (days - part.days).max(0)};
  }
  float mean() const { return sum.cast<double>().sum() / days.cast<double>().sum(); }
};

/// The width of the smoothing over the clock, for each two hours of the day. A rush hour that comes
/// at the same time each day bears out far less than the few records of a night do.
using Smoothing = std::array<double, 12>;
Smoothing even_smoothing(double width_s);

/// Places the rows of a table on the clock.
class Calendar {
 public:
  /// A row counts half as much for each `half_life_s` that it lies before the last.
  Calendar(const CrossValidationResiduals& past, const Smoothing& smoothing,
           double half_life_s = HUGE_VAL);

  /// Of the table's rows from `first` up to `end`.
  SlotTally tally(const Eigen::Ref<const Eigen::ArrayXXf>& values, std::size_t first,
                  std::size_t end) const;
  /// The slots' values at the time of one of the table's rows.
  Eigen::ArrayXf at(const Eigen::ArrayXXf& slots, std::size_t row) const;
  /// The place in a Smoothing of that row.
  std::size_t part_of_day(std::size_t row) const;

 private:
  Eigen::ArrayXXf smooth(const Eigen::ArrayXXf& slots) const;

  std::vector<float> weights_;
  Eigen::MatrixXf blur_;
  std::vector<SlotBlend> slots_;
};

/// For each slot, the same time on the other kind of day.
Eigen::ArrayXXf other_kind(const Eigen::ArrayXXf& slots);

/// Each slot's mean, shrunk towards the other kind of day, the segment's mean and `overall_kmh`.
Eigen::ArrayXXf usual_speeds(const SlotTally& speeds, float overall_kmh, float any_day_weight);

/// Which rows of a history count, how the older ones fade, and how much the usual speed is
/// smoothed.
struct HistorySpan {
  std::size_t first_row = 0;
  double half_life_s = HUGE_VAL;
  Smoothing smoothing = even_smoothing(kModel.history.smoothing_s);
  /// What the mean of either kind of day weighs against that of one kind, in days.
  float any_day_weight = 1;
};

/// The one that would best have foretold the history's last days, each from the days before it.
/// With a week or less, it is the default. It needs no residuals in `past`.
HistorySpan choose_span(const CrossValidationResiduals& past);

}  // namespace roadsense
