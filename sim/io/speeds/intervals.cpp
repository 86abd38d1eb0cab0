#include "sim/io/speeds/intervals.hpp"

#include <algorithm>
#include <vector>

#include "core/base/quantile.hpp"

namespace roadsense {
namespace {

constexpr double kSnapshotHoldsS = 3600;
/// With fewer, a detector's gaps do not show its own rhythm.
constexpr std::size_t kFewestGaps = 8;

std::vector<double> gaps_between(const std::vector<double>& times_s) {
  std::vector<double> gaps;
  for (std::size_t i = 1; i < times_s.size(); ++i) gaps.push_back(times_s[i] - times_s[i - 1]);
  return gaps;
}

std::vector<double> gaps_of(const Detector& detector, const SpeedTable& table) {
  std::vector<double> times_s;
  for (const SpeedSeries::Value& value : detector.series.values())
    times_s.push_back(table.times_s[value.row]);
  return gaps_between(times_s);
}

std::vector<double> gaps_of_some_detectors(const SpeedTable& table) {
  std::vector<double> all;
  for (std::size_t d = 0; d < table.detectors.size(); d += 1 + table.detectors.size() / 100) {
    const std::vector<double> gaps = gaps_of(table.detectors[d], table);
    all.insert(all.end(), gaps.begin(), gaps.end());
  }
  return all;
}

bool is_steady(const std::vector<double>& gaps, double low_share, double high_share) {
  return quantile(gaps, high_share) <= 1.25 * quantile(gaps, low_share);
}

/// Even rows, of which detectors often have two running, are periods that all of them share. A
/// detector that lacks a row then saw nothing in that period.
bool are_shared_periods(const std::vector<double>& row_gaps,
                        const std::vector<double>& detector_gaps) {
  if (!is_steady(row_gaps, 0.1, 0.5)) return false;
  // One value of each detector, seconds apart, is a snapshot.
  if (detector_gaps.empty()) return median(row_gaps) >= 60;
  return quantile(detector_gaps, 0.05) < 1.5 * median(row_gaps);
}

/// Somewhat above the median where gaps vary, so that only an unusual one counts as an outage.
double usual_gap_s(const std::vector<double>& gaps) {
  return gaps.empty() ? kSnapshotHoldsS : std::min(quantile(gaps, 0.75), 1.25 * median(gaps));
}

}  // namespace

void find_intervals(SpeedTable& table, std::optional<double> stated_s) {
  const std::vector<double> row_gaps = gaps_between(table.times_s);
  const std::vector<double> detector_gaps = gaps_of_some_detectors(table);
  const double row_gap_s = row_gaps.empty() ? kSnapshotHoldsS : median(row_gaps);
  const bool has_shared_clock =
      row_gaps.empty() || stated_s == row_gap_s || are_shared_periods(row_gaps, detector_gaps);
  const double common_s = stated_s.value_or(has_shared_clock ? 0 : usual_gap_s(detector_gaps));
  table.interval_s = stated_s.value_or(row_gap_s);
  table.end_s = table.times_s.back() + (has_shared_clock ? table.interval_s : common_s);

  for (Detector& detector : table.detectors) {
    detector.interval_s = has_shared_clock ? 0 : common_s;
    const std::vector<double> gaps = gaps_of(detector, table);
    if (stated_s || gaps.size() < kFewestGaps) continue;
    const bool is_steadily_slower = median(gaps) > 1.5 * row_gap_s && is_steady(gaps, 0.1, 0.75);
    if (!has_shared_clock || is_steadily_slower) detector.interval_s = usual_gap_s(gaps);
  }
}

}  // namespace roadsense
