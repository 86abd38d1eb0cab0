
#include <algorithm>
#include <array>
#include <limits>

#include "core/model/history/calendar.hpp"

// Holidays end and roadworks begin, so old weeks may mislead; and the more days there are, the
// sharper a rush hour they can show.
namespace roadsense {
namespace {

constexpr std::size_t kWeek = 7;
constexpr std::size_t kAllDays = std::numeric_limits<std::size_t>::max();
constexpr std::array kSpansInDays{kAllDays, 8 * kWeek, 4 * kWeek, 3 * kWeek, 2 * kWeek};
constexpr std::array kSmoothingsS{HistorySpan{}.smoothing_s, 20 * 60.0, 10 * 60.0, 5 * 60.0};
constexpr std::array kAnyDayWeights{HistorySpan{}.any_day_weight, 0.25F};
constexpr Eigen::Index kMostSegments = 128;

/// An even sample of the segments.
Eigen::ArrayXXf sample_of(const SpeedGrid& table) {
  const Series all(table.speeds_kmh.data(), std::ssize(table.segments), std::ssize(table.times_s));
  const Eigen::Index stride = (all.rows() + kMostSegments - 1) / kMostSegments;
  return all(Eigen::seq(0, Eigen::indexing::last, stride), Eigen::indexing::all);
}

/// For each day, the tally of all before it.
std::vector<SlotTally> tallies_before(const Calendar& calendar, const Eigen::ArrayXXf& speeds,
                                      const std::vector<std::size_t>& periods) {
  std::vector<SlotTally> before{calendar.tally(speeds, 0, 0)};
  for (std::size_t day = 0; day + 1 < periods.size(); ++day) {
    const SlotTally own = calendar.tally(speeds, periods[day], periods[day + 1]);
    before.push_back({before.back().sum + own.sum, before.back().days + own.days});
  }
  return before;
}

}  // namespace

HistorySpan choose_span(const CrossValidationResiduals& past) {
  const std::size_t days = past.periods.size() - 1;
  HistorySpan best;
  if (days <= kWeek) return best;
  const Eigen::ArrayXXf speeds = sample_of(past.speeds);
  double least = std::numeric_limits<double>::infinity();
  for (const double smoothing_s : kSmoothingsS) {
    const Calendar calendar(past, smoothing_s);
    const std::vector<SlotTally> before = tallies_before(calendar, speeds, past.periods);
    const auto error_with = [&](std::size_t span, float any_day_weight) {
      double squares = 0;
      for (std::size_t day = std::max(days - kWeek, kWeek); day < days; ++day) {
        const SlotTally known = before[day].without(before[day - std::min(span, day)]);
        const Eigen::ArrayXXf usual = usual_speeds(known, before.back().mean(), any_day_weight);
        for (std::size_t row = past.periods[day]; row < past.periods[day + 1]; ++row) {
          const Eigen::ArrayXf errors = speeds.col(row) - calendar.at(usual, row);
          squares += errors.isNaN().select(0, errors.square()).sum();
        }
      }
      return squares;
    };
    for (const std::size_t span : kSpansInDays) {
      for (const float any_day_weight : kAnyDayWeights) {
        const double error = error_with(span, any_day_weight);
        if (error >= least) continue;
        least = error;
        best = {past.periods[days - std::min(span, days)], smoothing_s, any_day_weight};
      }
    }
  }
  return best;
}

}  // namespace roadsense
