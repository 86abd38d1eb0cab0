#include "sim/io/probes/probe_log.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cctype>
#include <roadsense/error.hpp>
#include <set>
#include <string_view>

#include "core/base/quantile.hpp"
#include "sim/io/probes/formats/probe_formats.hpp"
#include "sim/io/text/input_file.hpp"
#include "sim/io/text/text.hpp"
#include "sim/io/text/xml.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kFewestToJudge = 30;

ProbeLog read_any_format(const ProbeSource& source) {
  const std::string root = xml_root(source.file);
  if (root.empty()) return read_probe_table(source);
  if (root == "gpx") return read_gpx(source);
  if (root == "fcd-export") return read_sumo_fcd(source);
  throw InputError("holds <" + root +
                   ">, and probe records are a table, <gpx>, or SUMO's <fcd-export>");
}

/// Positions tell the speed too, so a wrong unit shows as a steady ratio between the two.
std::string doubt_by_positions(const std::vector<Fix>& fixes) {
  constexpr double kLongestLapseS = 15;
  constexpr double kClearMoveM = 40;
  double stated_m = 0;
  std::vector<double> ratios;
  for (std::size_t from = 0, i = 1; i < fixes.size(); ++i) {
    const double lapse_s = fixes[i].time_s - fixes[i - 1].time_s;
    stated_m += lapse_s * (fixes[i].speed_kmh + fixes[i - 1].speed_kmh) / 2 / 3.6;
    const bool is_unbroken = fixes[i].agent == fixes[from].agent &&
                             fixes[i].time_s - fixes[from].time_s <= 2 * kLongestLapseS;
    if (is_unbroken && fixes[i].time_s - fixes[from].time_s < 10) continue;
    const double moved_m = distance(fixes[from].point, fixes[i].point);
    if (is_unbroken && moved_m >= kClearMoveM && stated_m > 0) ratios.push_back(stated_m / moved_m);
    from = i;
    stated_m = 0;
  }
  if (ratios.size() < kFewestToJudge) return "";
  const double ratio = median(std::move(ratios));
  if (ratio > 0.72 && ratio < 1.45) return "";
  return fmt::format("speeds are {:.0f}% of what the positions show", 100 * ratio);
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

bool is_of_type(std::string_view own, std::string_view wanted) {
  if (!own.starts_with(wanted)) return false;
  // SUMO marks a vehicle's own copy of its type with an @.
  return own.size() == wanted.size() || own[wanted.size()] == '@' ||
         (std::isdigit(static_cast<unsigned char>(own[wanted.size()])) != 0 &&
          std::isdigit(static_cast<unsigned char>(wanted.back())) == 0);
}

InputError no_such_type(const ProbeLog& log, const std::string& type) {
  std::set<std::string> known;
  for (const ProbeVehicle& vehicle : log.vehicles) {
    if (!vehicle.type.empty() && known.size() < 20) known.insert(in_quotes(vehicle.type));
  }
  return {log.file, 0,
          fmt::format("has no vehicle of the type {}; {}", in_quotes(type),
                      known.empty() ? "it has no column 'type'"
                                    : fmt::format("its types are {}", fmt::join(known, ", ")))};
}

}  // namespace

bool ProbeVehicle::is_bus() const {
  const std::string lower = lower_case(type);
  const auto names_a_bus = [](std::string_view word) {
    return word.ends_with("bus") || is_one_of(word, {"buses", "coach", "shuttle", "tram"});
  };
  return std::ranges::any_of(split(lower, " _-.@0123456789"), names_a_bus);
}

void ProbeLog::count_from(double zero_s) {
  for (Fix& fix : fixes) fix.time_s -= zero_s;
  first_s -= zero_s;
  last_s -= zero_s;
}

ProbeLog read_probe_log(const std::filesystem::path& file, const TableOptions& options,
                        const RoadMap& map, const Warn& warn) {
  return naming_file(file, [&] { return read_any_format({file, options, map, warn}); });
}

void warn_of_unit(const ProbeLog& log, const ProbeSource& source, bool has_unit) {
  std::string doubt = doubt_by_positions(log.fixes);
  if (doubt.empty()) doubt = doubt_by_roads(log.fixes, source.map.network, has_unit);
  if (doubt.empty()) return;
  source.warn(fmt::format("{}: {}; is the unit right? Set unit to km/h, mph or m/s",
                          log.file.string(), doubt));
}

void require_speeds(const ProbeLog& log) {
  if (log.has_speeds || log.kind != ProbeLog::Kind::readings) return;
  throw InputError(
      log.file, 0,
      "has no column 'speed' that holds any, and no positions to work speeds out from; "
      "if it has another name, set probes.columns.speed");
}

void select_fixes(ProbeLog& log, const std::vector<std::string>& types, double every_s) {
  std::vector<bool> is_wanted(log.vehicles.size(), types.empty());
  for (const std::string& type : types) {
    bool is_found = false;
    for (std::size_t v = 0; v < log.vehicles.size() && !type.empty(); ++v) {
      if (!is_of_type(lower_case(log.vehicles[v].type), lower_case(type))) continue;
      is_wanted[v] = true;
      is_found = true;
    }
    if (!is_found) throw no_such_type(log, type);
  }
  constexpr double kRoundingS = 1e-6;
  std::vector<Fix> kept;
  for (const Fix& fix : log.fixes) {
    const bool is_due = kept.empty() || kept.back().agent != fix.agent ||
                        fix.time_s - kept.back().time_s >= every_s - kRoundingS;
    if (is_wanted[fix.agent] && is_due) kept.push_back(fix);
  }
  log.fixes = std::move(kept);
}

}  // namespace roadsense
