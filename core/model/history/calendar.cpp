#include "core/model/history/calendar.hpp"

#include <cmath>

#include "core/base/step_time.hpp"
#include "core/model/tuning.hpp"

namespace roadsense {
namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXf;

}  // namespace

SlotBlend::SlotBlend(double clock_s, bool dated) {
  const double day = std::floor(clock_s / kDayS);
  // Day 0 was a Thursday, so days 2 and 3 were a weekend.
  const double weekday = day - 7 * std::floor(day / 7);
  const std::size_t kind = dated && (weekday == 2 || weekday == 3) ? kSlotsPerDay : 0;
  const double place = (clock_s - day * kDayS) / kSlotSeconds + 0.5;
  const auto next = static_cast<std::size_t>(place);
  before = kind + (next + kSlotsPerDay - 1) % kSlotsPerDay;
  after = kind + next % kSlotsPerDay;
  share_after = static_cast<float>(place - next);
}

Smoothing even_smoothing(double width_s) {
  Smoothing smoothing;
  smoothing.fill(width_s);
  return smoothing;
}

std::size_t Calendar::part_of_day(std::size_t row) const {
  return slots_[row].before % kSlotsPerDay * Smoothing().size() / kSlotsPerDay;
}

Calendar::Calendar(const CrossValidationResiduals& past, const Smoothing& smoothing,
                   double half_life_s)
    : blur_(kSlotsPerDay, kSlotsPerDay) {
  blur_ =
      Eigen::MatrixXf::NullaryExpr(kSlotsPerDay, kSlotsPerDay, [&](Eigen::Index i, Eigen::Index j) {
        const double apart = std::remainder((i - j) * kSlotSeconds, kDayS) /
                             smoothing[j * smoothing.size() / kSlotsPerDay];
        return std::abs(apart) > 4 ? 0 : static_cast<float>(std::exp(-apart * apart / 2));
      });
  for (auto column : blur_.colwise()) column /= column.sum();
  for (const double time_s : past.speeds.times_s) {
    weights_.push_back(
        static_cast<float>(past.interval_s / kSlotSeconds *
                           std::exp2((time_s - past.speeds.times_s.back()) / half_life_s)));
    slots_.emplace_back(time_s + past.interval_s / 2, past.speeds.dated);
  }
}

ArrayXXf Calendar::smooth(const ArrayXXf& slots) const {
  Eigen::MatrixXf smoothed(slots.rows(), kSlots);
  smoothed << slots.leftCols(kSlotsPerDay).matrix() * blur_,
      slots.rightCols(kSlotsPerDay).matrix() * blur_;
  return smoothed;
}

SlotTally Calendar::tally(const Eigen::Ref<const ArrayXXf>& values, std::size_t first,
                          std::size_t end) const {
  SlotTally tally{ArrayXXf::Zero(values.rows(), kSlots), ArrayXXf::Zero(values.rows(), kSlots)};
  for (std::size_t row = first; row < end; ++row) {
    const ArrayXf days = weights_[row] * (!values.col(row).isNaN()).cast<float>();
    const ArrayXf sum = (days > 0).select(weights_[row] * values.col(row), 0);
    const SlotBlend& slot = slots_[row];
    tally.sum.col(slot.before) += (1 - slot.share_after) * sum;
    tally.sum.col(slot.after) += slot.share_after * sum;
    tally.days.col(slot.before) += (1 - slot.share_after) * days;
    tally.days.col(slot.after) += slot.share_after * days;
  }
  return {smooth(tally.sum), smooth(tally.days)};
}

ArrayXf Calendar::at(const ArrayXXf& slots, std::size_t row) const {
  const SlotBlend& slot = slots_[row];
  return (1 - slot.share_after) * slots.col(slot.before) + slot.share_after * slots.col(slot.after);
}

ArrayXXf other_kind(const ArrayXXf& slots) {
  ArrayXXf swapped(slots.rows(), kSlots);
  swapped << slots.rightCols(kSlotsPerDay), slots.leftCols(kSlotsPerDay);
  return swapped;
}

ArrayXXf usual_speeds(const SlotTally& speeds, float overall_kmh, float any_day_weight) {
  const ArrayXf any_hour =
      (speeds.sum.rowwise().sum() + kModel.history.overall_weight * overall_kmh) /
      (speeds.days.rowwise().sum() + kModel.history.overall_weight);
  const ArrayXXf any_day = ((speeds.sum + other_kind(speeds.sum)).colwise() +
                            kModel.history.any_hour_weight * any_hour) /
                           (speeds.days + other_kind(speeds.days) + kModel.history.any_hour_weight);
  return (speeds.sum + any_day_weight * any_day) / (speeds.days + any_day_weight);
}

}  // namespace roadsense
