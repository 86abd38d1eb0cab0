#include <algorithm>
#include <array>
#include <numeric>

#include "core/model/history/calendar.hpp"

// Holidays end and roadworks begin, so old weeks may mislead; and the more days there are, the
// sharper a rush hour they can show.
namespace roadsense {
namespace {

constexpr std::size_t kWeek = 7;
constexpr std::array kHalfLivesInDays{HUGE_VAL, 28.0, 14.0, 7.0, 3.5};
/// What is older than so many half-lives is left out.
constexpr double kHalfLivesKept = 4;
constexpr std::array kSmoothingsS{kModel.history.smoothing_s, 20 * 60.0, 10 * 60.0, 5 * 60.0};
constexpr std::array kAnyDayWeights{1.0F, 0.25F};
constexpr Eigen::Index kMostSegments = 128;

/// An even sample of the segments.
Eigen::ArrayXXf sample_of(const SpeedGrid& table) {
  const Series all(table.speeds_kmh.data(), std::ssize(table.segments), std::ssize(table.times_s));
  const Eigen::Index stride = (all.rows() + kMostSegments - 1) / kMostSegments;
  return all(Eigen::seq(0, Eigen::indexing::last, stride), Eigen::indexing::all);
}

/// The squared errors with which the days before them foretell the last days, by part of the day.
class Hindcast {
 public:
  Hindcast(const CrossValidationResiduals& past, const Eigen::ArrayXXf& speeds, double width_s)
      : periods_(past.periods), speeds_(speeds), calendar_(past, even_smoothing(width_s)) {
    for (std::size_t day = 0; day + 1 < periods_.size(); ++day)
      days_.push_back(calendar_.tally(speeds, periods_[day], periods_[day + 1]));
  }

  Smoothing errors(double half_life_days, float any_day_weight) const {
    const auto kept = static_cast<float>(std::exp2(-1 / half_life_days));
    SlotTally known = days_.front();
    Smoothing squares{};
    for (std::size_t day = 1; day < days_.size(); ++day) {
      if (day >= std::max(days_.size() - kWeek, kWeek)) {
        const Eigen::ArrayXXf usual = usual_speeds(known, known.mean(), any_day_weight);
        for (std::size_t row = periods_[day]; row < periods_[day + 1]; ++row) {
          const Eigen::ArrayXf errors = speeds_.col(row) - calendar_.at(usual, row);
          squares[calendar_.part_of_day(row)] += errors.isNaN().select(0, errors.square()).sum();
        }
      }
      known = {kept * known.sum + days_[day].sum, kept * known.days + days_[day].days};
    }
    return squares;
  }

 private:
  const std::vector<std::size_t>& periods_;
  const Eigen::ArrayXXf& speeds_;
  Calendar calendar_;
  std::vector<SlotTally> days_;
};

}  // namespace

HistorySpan choose_span(const CrossValidationResiduals& past) {
  const std::size_t days = past.periods.size() - 1;
  HistorySpan best;
  if (days <= kWeek) return best;
  const Eigen::ArrayXXf speeds = sample_of(past.speeds);
  std::vector<Hindcast> hindcasts;
  hindcasts.reserve(kSmoothingsS.size());
  for (const double width_s : kSmoothingsS) hindcasts.emplace_back(past, speeds, width_s);
  double least = HUGE_VAL;
  for (const double half_life : kHalfLivesInDays) {
    for (const float any_day_weight : kAnyDayWeights) {
      const auto span =
          static_cast<std::size_t>(std::min<double>(kHalfLivesKept * half_life, days));
      HistorySpan tried{past.periods[days - span], half_life * kDayS, {}, any_day_weight};
      Smoothing lowest = even_smoothing(HUGE_VAL);
      for (std::size_t width = 0; width < kSmoothingsS.size(); ++width) {
        const Smoothing errors = hindcasts[width].errors(half_life, any_day_weight);
        for (std::size_t part = 0; part < errors.size(); ++part) {
          if (errors[part] >= lowest[part]) continue;
          lowest[part] = errors[part];
          tried.smoothing[part] = kSmoothingsS[width];
        }
      }
      const double error = std::accumulate(lowest.begin(), lowest.end(), 0.0);
      if (error >= least) continue;
      least = error;
      best = tried;
    }
  }
  return best;
}

}  // namespace roadsense
