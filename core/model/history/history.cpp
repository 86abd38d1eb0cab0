#include "core/model/history/history.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "core/base/quantile.hpp"
#include "core/base/step_time.hpp"
#include "core/model/history/calendar.hpp"
#include "core/model/tuning.hpp"

// Three days say little about any one quarter hour, so every estimate here is smoothed over the
// clock and shrunk towards a broader one. Weights are counted in days of records.
namespace roadsense {
namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXf;
using Eigen::Index;

/// The variance to expect of a segment from how congested it usually is: roads at free flow vary
/// little, and those at the edge of a queue most.
class PeerVariance {
 public:
  PeerVariance(const ArrayXXf& means, const ArrayXXf& squares, ArrayXf free_flow_kmh)
      : free_flow_kmh_(std::move(free_flow_kmh)) {
    Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(kLevels);
    Eigen::ArrayXd counts = sums;
    each_value(squares, [&](Index s, Index row) {
      const Index nearest = std::lround(level(s, means(s, row)));
      sums[nearest] += squares(s, row);
      counts[nearest] += 1;
    });
    overall_ = std::max<double>(sums.sum() / counts.sum(), kModel.history.least_variance);
    curve_ =
        ((sums + kModel.history.overall_count * overall_) / (counts + kModel.history.overall_count))
            .cast<float>();

    Eigen::ArrayXd seen =
        Eigen::ArrayXd::Constant(means.rows(), kModel.history.overall_count * overall_);
    Eigen::ArrayXd expected = seen;
    each_value(squares, [&](Index s, Index row) {
      seen[s] += squares(s, row);
      expected[s] += on_curve(s, means(s, row));
    });
    own_factor_ = (seen / expected).pow(kModel.history.own_factor_power).cast<float>();
  }

  float overall() const { return overall_; }

  ArrayXXf at(const ArrayXXf& means) const {
    return ArrayXXf::NullaryExpr(means.rows(), means.cols(), [&](Index s, Index slot) {
      return own_factor_[s] * on_curve(s, means(s, slot));
    });
  }

 private:
  static constexpr Index kLevels = 12;

  template <typename Take>
  static void each_value(const ArrayXXf& values, Take take) {
    for (Index row = 0; row < values.cols(); ++row) {
      for (Index s = 0; s < values.rows(); ++s) {
        if (!std::isnan(values(s, row))) take(s, row);
      }
    }
  }

  /// From 0 at free flow to the last level at a standstill, finest where most records lie.
  float level(Index s, float mean_kmh) const {
    return (kLevels - 1) * std::sqrt(std::clamp(1 - mean_kmh / free_flow_kmh_[s], 0.0F, 1.0F));
  }

  float on_curve(Index s, float mean_kmh) const {
    const float place = level(s, mean_kmh);
    const Index below = std::min<Index>(place, kLevels - 2);
    return std::lerp(curve_[below], curve_[below + 1], place - below);
  }

  ArrayXf free_flow_kmh_;
  float overall_ = 0;
  ArrayXf curve_;
  /// How much more each segment varies than its peers.
  ArrayXf own_factor_;
};

ArrayXXf usual_scales(const SlotTally& squares, const ArrayXXf& means, const PeerVariance& peers) {
  const ArrayXXf variance =
      (squares.sum + kModel.history.other_kind_share * other_kind(squares.sum) +
       kModel.history.peer_weight * peers.at(means)) /
      (squares.days + kModel.history.other_kind_share * other_kind(squares.days) +
       kModel.history.peer_weight);
  return (kModel.history.scale_power *
          (variance.max(kModel.history.least_variance) / peers.overall()).log())
      .exp();
}

SpeedGrid recorded_part(const SpeedGrid& table, std::size_t first) {
  const std::size_t rows = table.times_s.size();
  SpeedGrid part{.times_s = {table.times_s.begin() + first, table.times_s.end()},
                 .dated = table.dated};
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.segments.size(); ++column) {
    std::size_t row = first;
    while (row < rows && std::isnan(table.at(row, column))) ++row;
    if (row == rows) continue;
    columns.push_back(column);
    part.segments.push_back(table.segments[column]);
  }
  part.speeds_kmh.reserve((rows - first) * columns.size());
  for (std::size_t row = first; row < rows; ++row) {
    for (const std::size_t column : columns) part.speeds_kmh.push_back(table.at(row, column));
  }
  return part;
}

double usual_interval_s(const std::vector<double>& times_s) {
  std::vector<double> gaps;
  for (std::size_t row = 1; row < times_s.size(); ++row) {
    gaps.push_back(times_s[row] - times_s[row - 1]);
  }
  return gaps.empty() ? kSlotSeconds : std::clamp(quantile(gaps, 0.5), 1.0, 3600.0);
}

std::vector<std::size_t> periods_of(const std::vector<double>& times_s, double interval_s) {
  const double length_s = std::min(kDayS, times_s.size() * interval_s / 3);
  std::vector<std::size_t> periods{0};
  for (std::size_t row = 1; row < times_s.size(); ++row) {
    if (times_s[row] - times_s[periods.back()] >= length_s) periods.push_back(row);
  }
  periods.push_back(times_s.size());
  return periods;
}

CrossValidationResiduals in_periods(SpeedGrid speeds) {
  CrossValidationResiduals past{std::move(speeds)};
  past.interval_s = usual_interval_s(past.speeds.times_s);
  past.periods = periods_of(past.speeds.times_s, past.interval_s);
  return past;
}

ArrayXf free_flow_of(const Series& speeds) {
  ArrayXf free_flow(speeds.rows());
  for (Index s = 0; s < speeds.rows(); ++s) {
    std::vector<double> known;
    for (const float speed : speeds.row(s)) {
      if (!std::isnan(speed)) known.push_back(speed);
    }
    free_flow[s] = std::max(quantile(known, kModel.history.free_flow_quantile), 1.0);
  }
  return free_flow;
}

std::vector<float> numbers_of(const ArrayXXf& values) {
  return {values.data(), values.data() + values.size()};
}

}  // namespace

std::optional<StudiedHistory> study_history(const SpeedGrid& table, std::optional<double> mean_kmh,
                                            HistoryUse use) {
  SpeedGrid recorded = recorded_part(table, 0);
  if (recorded.segments.empty()) return std::nullopt;
  CrossValidationResiduals past = in_periods(std::move(recorded));
  const HistorySpan span = use == HistoryUse::best_span ? choose_span(past) : HistorySpan{};
  if (span.first_row > 0) past = in_periods(recorded_part(table, span.first_row));
  const std::size_t rows = past.speeds.times_s.size();
  const Calendar calendar(past, span.smoothing, span.half_life_s);
  const Series speeds(past.speeds.speeds_kmh.data(), past.speeds.segments.size(), rows);

  const SlotTally all_speeds = calendar.tally(speeds, 0, rows);
  const float overall_kmh = all_speeds.mean();
  const auto means_without = [&](std::size_t first, std::size_t end) -> ArrayXXf {
    if (mean_kmh) return ArrayXXf::Constant(speeds.rows(), kSlots, *mean_kmh);
    return usual_speeds(all_speeds.without(calendar.tally(speeds, first, end)), overall_kmh,
                        span.any_day_weight);
  };
  const auto period_by_period = [&](const auto& slots_without) {
    ArrayXXf values(speeds.rows(), rows);
    for (std::size_t p = 0; p + 1 < past.periods.size(); ++p) {
      const ArrayXXf slots = slots_without(past.periods[p], past.periods[p + 1]);
      for (std::size_t row = past.periods[p]; row < past.periods[p + 1]; ++row) {
        values.col(row) = calendar.at(slots, row);
      }
    }
    return values;
  };

  const ArrayXXf means = period_by_period(means_without);
  const ArrayXXf squares = (speeds - means).square();
  const ArrayXf free_flow = free_flow_of(speeds);
  const PeerVariance peers(means, squares, free_flow);
  const SlotTally all_squares = calendar.tally(squares, 0, rows);
  const auto scales_without = [&](std::size_t first, std::size_t end) {
    return usual_scales(all_squares.without(calendar.tally(squares, first, end)),
                        means_without(first, end), peers);
  };
  const ArrayXXf scales = period_by_period(scales_without);
  past.residuals = numbers_of((speeds - means) / scales);
  past.scales = numbers_of(scales);

  History history{past.speeds.segments, numbers_of(free_flow), numbers_of(means_without(0, 0)),
                  numbers_of(scales_without(0, 0)), std::sqrt(peers.overall())};
  return StudiedHistory{std::move(history), std::move(past)};
}

}  // namespace roadsense
