#include "sim/io/speeds/speed_checks.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/base/quantile.hpp"
#include "core/road/matching/viterbi.hpp"
#include "sim/io/geo/projection.hpp"
#include "sim/io/table/usual_names.hpp"
#include "sim/io/text/clock.hpp"
#include "sim/io/text/data_units.hpp"
#include "sim/io/text/text.hpp"
#include "sim/io/text/units.hpp"

namespace roadsense {
namespace {

/// Some roads are always free, so the fastest speeds tell the unit even in a rush hour.
constexpr double kFastShare = 0.95;
constexpr std::size_t kFewestToJudge = 30;

bool is_where_mph_is_used(const RoadMap& map) {
  return map.projection && map.projection->to_earth(map.network.midpoint(0)).is_where_mph_is_used();
}

/// From a column beside the speeds. One named `unit` may as well hold the numbers of vehicles.
std::optional<double> unit_in_own_column(const Table& table) {
  const Column column = find_column(table.header(), usual_names::kSpeedUnit);
  const std::vector<std::string> cells =
      column ? table.sample(*column) : std::vector<std::string>{};
  const std::optional<double> unit = cells.empty() ? std::nullopt : speed_unit_kmh(cells.front());
  const auto is_another = [&](const std::string& cell) { return speed_unit_kmh(cell) != unit; };
  if (std::ranges::none_of(cells, is_another)) return unit;
  throw table.error("its rows have speeds in different units; convert them to one, and set unit");
}

}  // namespace

std::optional<MeasureColumn> choose_speed_column(const Table& table, const TableOptions& options) {
  const Column column = options.columns.speed.empty()
                            ? find_speed_column(table.header())
                            : choose_column(table, options.columns.speed, "");
  if (!column) return std::nullopt;
  const std::optional<double> unit =
      options.unit_kmh ? options.unit_kmh : speed_unit_of(table, *column);
  return MeasureColumn{*column, unit ? unit : unit_in_own_column(table)};
}

double SpeedScreen::checked(double speed_kmh, std::size_t line) {
  if (std::isnan(speed_kmh)) return NAN;
  const bool is_possible = speed_kmh <= kTopSpeedMps * kKmhInMetrePerSecond;
  impossible_.attempt([&] {
    if (is_possible) return;
    throw BadRow(file_, line,
                 fmt::format("{:.4g} km/h is no road speed; check the unit, or if the number marks "
                             "a gap, set missing to it",
                             speed_kmh));
  });
  return is_possible ? speed_kmh : NAN;
}

SpeedCells::SpeedCells(const Table& table, const TableOptions& options,
                       std::optional<double> header_unit_kmh)
    : table_(table),
      screen_(table.path()),
      missing_(options.missing),
      unit_kmh_(options.unit_kmh ? options.unit_kmh : header_unit_kmh) {}

double SpeedCells::read(std::size_t column, std::optional<double> own_unit_kmh) {
  const std::optional<double> value = table_.optional_number(column);
  if (!value || value == missing_) return NAN;
  return screen_.checked(*value * own_unit_kmh.value_or(unit_kmh_.value_or(1)), table_.row().line);
}

double SpeedCells::read_travel_time(std::size_t column, double unit_s, double length_m) {
  const std::string text = table_.text(column);
  // With one colon, it could be hours or minutes.
  const auto clock_s = std::ranges::count(text, ':') == 2 ? parse_time_of_day(text) : std::nullopt;
  const double time = clock_s ? *clock_s : table_.optional_number(column).value_or(0);
  if (time <= 0 || time == missing_) return NAN;
  const double speed_kmh = kKmhInMetrePerSecond * length_m / (clock_s ? time : time * unit_s);
  return screen_.checked(speed_kmh, table_.row().line);
}

void SpeedCells::note(SegmentIndex segment, double speed_kmh) {
  constexpr std::size_t kLargestSample = 30'000;
  if (std::isnan(speed_kmh)) return;
  zeros_ += speed_kmh == 0 ? 1 : 0;
  if (count_++ % stride_ != 0 || speed_kmh <= 0) return;
  sample_.push_back({.segment = segment, .speed_kmh = speed_kmh});
  if (sample_.size() < kLargestSample) return;
  for (std::size_t i = 0; i < kLargestSample / 3; ++i) sample_[i] = sample_[3 * i];
  sample_.resize(kLargestSample / 3);
  stride_ = 3 * stride_ + 2;  // no multiple of the last, so as not to fall in step with the columns
}

std::string SpeedCells::doubt_about_unit(const RoadMap& map, bool is_stated) const {
  if (!is_stated && is_where_mph_is_used(map))
    return "the speeds are taken as km/h, though signs here are in mph";
  std::vector<double> speeds;
  std::vector<double> shares_of_limit;
  for (const Observation& seen : sample_) {
    speeds.push_back(seen.speed_kmh);
    if (const auto limit = map.network.segment(seen.segment).speed_limit_kmh) {
      shares_of_limit.push_back(seen.speed_kmh / *limit);
    }
  }
  if (speeds.size() < kFewestToJudge) return "";
  const double fast_kmh = quantile(std::move(speeds), kFastShare);
  if (fast_kmh > 160) return fmt::format("speeds often reach {:.0f} km/h", fast_kmh);
  if (is_stated) return "";
  if (shares_of_limit.size() >= kFewestToJudge) {
    const double share = quantile(std::move(shares_of_limit), kFastShare);
    return share < 0.72 ? fmt::format("speeds seldom pass {:.0f}% of the limit", 100 * share) : "";
  }
  return fast_kmh < 36 ? fmt::format("speeds seldom pass {:.0f} km/h", fast_kmh) : "";
}

void SpeedCells::warn_of_unit(const RoadMap& map, bool has_own_units, const Warn& warn) const {
  const std::string doubt = doubt_about_unit(map, has_own_units || unit_kmh_);
  if (doubt.empty()) return;
  warn(fmt::format("{}: {}; is the unit right? Set unit to km/h, mph or m/s",
                   table_.path().string(), doubt));
}

void SpeedCells::warn_of_zeros(const Warn& warn) const {
  if (missing_ || zeros_ * 50 <= count_) return;
  warn(fmt::format(
      "{}: {} of {} speeds are 0 and count as standing traffic; if 0 marks a gap, set missing to 0",
      table_.path().string(), zeros_, count_));
}

}  // namespace roadsense
