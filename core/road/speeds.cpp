#include "core/road/speeds.hpp"

#include <algorithm>
#include <cmath>
#include <roadsense/error.hpp>
#include <string>

#include "core/base/quantile.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kMostSpeedsInGrid = 2'000'000'000;

std::size_t rows_begun_by(const SpeedTable& table, double time_s) {
  return std::ranges::upper_bound(table.times_s, time_s) - table.times_s.begin();
}

double held_until_s(const SpeedTable& table, std::size_t row, std::optional<std::size_t> next_row,
                    double interval_s) {
  const double from_s = table.times_s[row];
  const double next_s = next_row ? table.times_s[*next_row] : table.end_s;
  return next_s - from_s <= 1.5 * interval_s ? next_s : from_s + interval_s;
}

double row_end_s(const SpeedTable& table, std::size_t row) {
  const bool is_last = row + 1 == table.times_s.size();
  return held_until_s(table, row, is_last ? std::nullopt : std::optional(row + 1),
                      table.interval_s);
}

double value_end_s(const SpeedTable& table, const Detector& detector,
                   const SpeedSeries::Latest& latest) {
  if (detector.interval_s == 0) return row_end_s(table, latest.value.row);
  return held_until_s(table, latest.value.row, latest.next_row, detector.interval_s);
}

}  // namespace

void SpeedSeries::append(Value value) {
  const auto count = static_cast<std::uint32_t>(speeds_kmh_.size());
  if (runs_.empty() || value.row != runs_.back().first_row + (count - runs_.back().first_value))
    runs_.push_back({value.row, count});
  speeds_kmh_.push_back(value.kmh);
}

std::vector<SpeedSeries::Value> SpeedSeries::values() const {
  std::vector<Value> values;
  values.reserve(speeds_kmh_.size());
  auto run = runs_.begin();
  for (std::uint32_t i = 0; i < speeds_kmh_.size(); ++i) {
    if (run + 1 != runs_.end() && run[1].first_value == i) ++run;
    values.push_back({run->first_row + (i - run->first_value), speeds_kmh_[i]});
  }
  return values;
}

std::optional<SpeedSeries::Latest> SpeedSeries::latest(std::size_t rows) const {
  const auto later =
      std::ranges::partition_point(runs_, [&](const Run& run) { return run.first_row < rows; });
  if (later == runs_.begin()) return std::nullopt;
  const Run& run = later[-1];
  const bool is_last = later == runs_.end();
  const std::size_t length = (is_last ? speeds_kmh_.size() : later->first_value) - run.first_value;
  const auto step = static_cast<std::uint32_t>(std::min(rows - run.first_row, length) - 1);
  Latest latest{{run.first_row + step, speeds_kmh_[run.first_value + step]}};
  if (step + 1 < length) {
    latest.next_row = latest.value.row + 1;
  } else if (!is_last) {
    latest.next_row = later->first_row;
  }
  return latest;
}

std::vector<float> SpeedTable::speeds_at(double time_s, double ended_by_s) const {
  const std::size_t rows = rows_begun_by(*this, time_s);
  std::vector<double> sums(segments.size());
  std::vector<double> weights(segments.size());
  for (const Detector& detector : detectors) {
    const auto latest = detector.series.latest(rows);
    if (!latest) continue;
    const double until_s = value_end_s(*this, detector, *latest);
    if (until_s <= time_s || until_s > ended_by_s) continue;
    for (const auto& [column, share] : detector.columns) {
      sums[column] += share * latest->value.kmh;
      weights[column] += share;
    }
  }
  std::vector<float> speeds(segments.size(), NAN);
  for (std::size_t column = 0; column < speeds.size(); ++column) {
    if (weights[column] > 0) speeds[column] = static_cast<float>(sums[column] / weights[column]);
  }
  return speeds;
}

std::vector<double> SpeedTable::sample_times_s() const {
  std::vector<double> intervals_s;
  for (const Detector& detector : detectors) intervals_s.push_back(detector.interval_s);
  // A little under the interval, so that a report that comes early is not passed over.
  const double step_s = intervals_s.empty() ? 0 : 0.9 * median(std::move(intervals_s));
  std::vector<double> samples_s;
  for (const double time_s : times_s) {
    if (samples_s.empty() || time_s - samples_s.back() >= step_s) samples_s.push_back(time_s);
  }
  return samples_s;
}

SpeedGrid SpeedTable::grid_before(double time_s) const {
  SpeedGrid grid{.times_s = sample_times_s(), .dated = dated, .segments = segments};
  std::erase_if(grid.times_s, [&](double sample_s) {
    return row_end_s(*this, rows_begun_by(*this, sample_s) - 1) > time_s;
  });
  if (grid.times_s.size() * segments.size() > kMostSpeedsInGrid) {
    throw InputError("the history's times by segments come to more than the limit of " +
                     std::to_string(kMostSpeedsInGrid));
  }
  grid.speeds_kmh.reserve(grid.times_s.size() * segments.size());
  for (const double sample_s : grid.times_s) {
    const std::vector<float> row = speeds_at(sample_s, time_s);
    grid.speeds_kmh.insert(grid.speeds_kmh.end(), row.begin(), row.end());
  }
  return grid;
}

double SpeedTable::missing_share() const {
  const std::vector<double> samples_s = sample_times_s();
  std::size_t missing = 0;
  for (const double time_s : samples_s)
    missing += std::ranges::count_if(speeds_at(time_s), [](float kmh) { return std::isnan(kmh); });
  return static_cast<double>(missing) / static_cast<double>(samples_s.size() * segments.size());
}

bool SpeedTable::has_value_in(double from_s, double to_s) const {
  const std::size_t rows = std::max<std::size_t>(
      std::ranges::lower_bound(times_s, to_s) - times_s.begin(), rows_begun_by(*this, from_s));
  return std::ranges::any_of(detectors, [&](const Detector& detector) {
    const auto latest = detector.series.latest(rows);
    return latest && (times_s[latest->value.row] >= from_s ||
                      value_end_s(*this, detector, *latest) > (from_s + to_s) / 2);
  });
}

}  // namespace roadsense
