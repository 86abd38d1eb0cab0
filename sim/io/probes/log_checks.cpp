#include "sim/io/probes/log_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/quantile.hpp"
#include "core/road/matching/viterbi.hpp"
#include "sim/io/geo/pose_columns.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kFewestToJudge = 30;

/// Positions tell the speed too, so a wrong unit shows as a steady ratio between the two.
std::vector<double> ratios_to_positions(const std::vector<Fix>& fixes) {
  constexpr double kLongestLapseS = 15;
  constexpr double kClearMoveM = 40;
  double stated_m = 0;
  std::vector<double> ratios;
  for (std::size_t from = 0, i = 1; i < fixes.size(); ++i) {
    const double lapse_s = fixes[i].time_s - fixes[i - 1].time_s;
    // A 0 may stand for no reading.
    const bool moves = fixes[i].speed_kmh > 0 && fixes[i - 1].speed_kmh > 0;
    stated_m += moves ? lapse_s * (fixes[i].speed_kmh + fixes[i - 1].speed_kmh) / 2 / 3.6 : NAN;
    const bool is_unbroken = fixes[i].agent == fixes[from].agent &&
                             fixes[i].time_s - fixes[from].time_s <= 2 * kLongestLapseS;
    if (is_unbroken && fixes[i].time_s - fixes[from].time_s < 10) continue;
    const double moved_m = distance(fixes[from].point, fixes[i].point);
    if (is_unbroken && moved_m >= kClearMoveM && stated_m > 0) ratios.push_back(stated_m / moved_m);
    from = i;
    stated_m = 0;
  }
  return ratios;
}

/// In town a fleet may well be slow, so there only what looks like m/s is doubted.
std::string doubt_by_roads(const std::vector<Fix>& fixes, const Network& network, bool has_unit) {
  constexpr double kFastShare = 0.95;
  constexpr double kOpenRoadKmh = 80;
  std::vector<double> speeds;
  std::vector<double> on_open_roads;
  for (const Fix& fix : fixes) {
    if (!(fix.speed_kmh > 0)) continue;
    speeds.push_back(fix.speed_kmh);
    if (fix.segment == kNoSegment) continue;
    const double limit_kmh = network.segment(fix.segment).speed_limit_kmh.value_or(0);
    if (limit_kmh >= kOpenRoadKmh) on_open_roads.push_back(fix.speed_kmh / limit_kmh);
  }
  if (speeds.size() < kFewestToJudge) return "";
  const double fast_kmh = quantile(std::move(speeds), kFastShare);
  if (fast_kmh > 160) return fmt::format("speeds often reach {:.0f} km/h", fast_kmh);
  if (has_unit) return "";
  if (fast_kmh < 18) return fmt::format("speeds seldom pass {:.0f} km/h", fast_kmh);
  if (on_open_roads.size() < kFewestToJudge) return "";
  const double share = quantile(std::move(on_open_roads), kFastShare);
  return share < 0.72 ? fmt::format("speeds seldom pass {:.0f}% of the limit", 100 * share) : "";
}

/// Whether the fixes under one name often leap away, to come back to where an earlier one was.
bool mixes_vehicles(const std::vector<Fix>& fixes) {
  constexpr std::size_t kLookBack = 20;
  constexpr double kLeapM = 100;
  constexpr double kSoonS = 150;
  std::size_t leaps = 0;
  for (std::size_t i = 1; i < fixes.size(); ++i) {
    const auto is_recent = [&](std::size_t j) {
      return fixes[j].agent == fixes[i].agent &&
             std::abs(fixes[i].time_s - fixes[j].time_s) <= kSoonS;
    };
    const double step_m = distance(fixes[i - 1].point, fixes[i].point);
    if (!is_recent(i - 1) || fixes[i].starts_trip || !(step_m > kLeapM)) continue;
    bool is_leap = step_m > kLeapM + kTopSpeedMps * std::abs(fixes[i].time_s - fixes[i - 1].time_s);
    for (std::size_t j = i - 1; !is_leap && j > 0 && i - j < kLookBack && is_recent(j - 1); --j)
      is_leap = distance(fixes[j - 1].point, fixes[i].point) < step_m / 3;
    leaps += is_leap ? 1 : 0;
  }
  return leaps >= 4 && 8 * leaps >= fixes.size();
}

void check_unit(const ProbeLog& log, ProbeFile::Unit unit, const Network& network,
                const Warn& warn) {
  constexpr const char* kAdvice = "is the unit right? Set probes.unit to km/h, mph or m/s";
  const std::vector<double> ratios = ratios_to_positions(log.fixes);
  const double ratio = ratios.size() < kFewestToJudge ? 1 : median(ratios);
  std::string doubt;
  if (ratio > 0.72 && ratio < 1.45) {
    doubt = doubt_by_roads(log.fixes, network, unit != ProbeFile::Unit::nobody);
  } else {
    doubt = fmt::format("speeds are {:.0f}% of what the positions show", 100 * ratio);
    const bool is_steady = quantile(ratios, 0.75) < 1.4 * quantile(ratios, 0.25);
    if (is_steady && unit != ProbeFile::Unit::user) throw InputError(doubt + "; " + kAdvice);
  }
  if (!doubt.empty()) warn(fmt::format("{}: {}; {}", log.file.string(), doubt, kAdvice));
}

}  // namespace

void check_probe_log(const ProbeLog& log, const ProbeFile& file, const RoadMap& map,
                     const Warn& warn) {
  if (log.kind == ProbeLog::Kind::positions) {
    constexpr std::size_t kEnough = 1000;
    std::vector<Point> points;
    for (std::size_t i = 0; i < log.fixes.size(); i += 1 + log.fixes.size() / kEnough)
      points.push_back(log.fixes[i].point);
    if (!map.projection) refuse_degrees_as_metres(points);
    if (file.may_mix_vehicles && mixes_vehicles(log.fixes)) {
      throw InputError(
          "its positions are those of several vehicles; name the column that tells them apart with "
          "probes.columns.agent, or set that to none if each row is a speed on its own");
    }
  }
  check_unit(log, file.unit, map.network, warn);
}

}  // namespace roadsense
