#include "sim/io/probes/formats/log_builder.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <numeric>
#include <roadsense/error.hpp>
#include <utility>
#include <vector>

#include "core/base/step_time.hpp"
#include "sim/io/geo/pose_columns.hpp"
#include "sim/io/geo/projection.hpp"
#include "sim/io/text/input_limits.hpp"
#include "sim/io/text/moment.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {

void LogBuilder::add(Fix fix, const std::string& vehicle, std::string_view type) {
  if (log_.fixes.size() >= input_limit::kProbeRecords) {
    throw InputError(fmt::format("more than the limit of {} records", input_limit::kProbeRecords));
  }
  // A pasted name may have a no-break space where the typed one has a space.
  const auto [entry, is_new] = agent_of_.try_emplace(
      boost::replace_all_copy(vehicle, "\xC2\xA0", " "), log_.vehicles.size());
  if (is_new) log_.vehicles.push_back({entry->first});
  fix.agent = entry->second;
  if (log_.vehicles[fix.agent].type.empty()) log_.vehicles[fix.agent].type = type;
  log_.fixes.push_back(fix);
  earlier_s_.push_back(0);
}

SegmentIndex LogBuilder::find_segment(const std::string& id, std::size_t line) {
  const RoadMap& map = source_.map;
  if (const auto found = segments_.find(id)) return *found;
  Cause& cause = left_out_[std::ranges::binary_search(map.left_out_ids, id)
                               ? "on roads that are closed to cars or cut from the network"
                               : "on segments that the network lacks"];
  if (cause.count++ == 0) {
    cause.example = fmt::format(", such as {} on line {}", in_quotes(id), line);
  }
  return kNoSegment;
}

void LogBuilder::add_on_segment(Fix fix, const std::string& id, std::size_t line,
                                const std::string& vehicle, std::string_view type) {
  if (id.empty()) return leave_out("with no place");
  fix.segment = find_segment(id, line);
  if (fix.segment != kNoSegment) add(fix, vehicle, type);
}

void LogBuilder::add_on_edge(Fix fix, const std::string& edge, double position_m, std::size_t line,
                             const std::string& vehicle, std::string_view type) {
  if (edge.starts_with(':')) return leave_out("inside junctions");
  if (edge.empty()) {
    leave_out("on no lane");
  } else {
    fix.segment = find_segment(edge, line);
  }
  if (fix.segment != kNoSegment) {
    const double length_m = source_.map.network.segment(fix.segment).length_m;
    fix.share = static_cast<float>(std::clamp(position_m / length_m, 0.0, 1.0));
  }
  add(fix, vehicle, type);
}

/// A receiver with no signal yet writes 1970 or 2031. A few records that lie far before or after
/// all the others would move the start, or the time of a field, to where there is nothing else.
void LogBuilder::leave_out_isolated(ProbeClock clock) {
  constexpr double kHoursS = 3 * 3600;
  constexpr double kMonthS = 30 * kDayS;
  std::vector<double> times_s(log_.fixes.size());
  std::ranges::transform(log_.fixes, times_s.begin(), &Fix::time_s);
  if (times_s.size() < 4) return;
  std::ranges::sort(times_s);
  // From the bulk outwards, as far as the gaps are like those within it.
  std::size_t first = times_s.size() < 10 ? 1 : std::max<std::size_t>(2, times_s.size() / 100);
  std::size_t last = times_s.size() - 1 - first;
  double widest_s = 0;
  for (std::size_t i = first; i < last; ++i)
    widest_s = std::max(widest_s, times_s[i + 1] - times_s[i]);
  const auto is_near = [&](double gap_s, std::size_t beyond) {
    const double least_s = clock == ProbeClock::dated && beyond <= 2 ? kHoursS : kMonthS;
    return gap_s <= std::max(least_s, 10 * widest_s);
  };
  while (first > 0 && is_near(times_s[first] - times_s[first - 1], first)) --first;
  while (last + 1 < times_s.size() &&
         is_near(times_s[last + 1] - times_s[last], times_s.size() - 1 - last))
    ++last;

  std::size_t kept = 0;
  for (std::size_t i = 0; i < log_.fixes.size(); ++i) {
    const double time_s = log_.fixes[i].time_s;
    if (time_s >= times_s[first] && time_s <= times_s[last]) {
      earlier_s_[kept] = earlier_s_[i];
      log_.fixes[kept++] = log_.fixes[i];
    } else if (Cause& cause = left_out_["far in time from all the others"]; cause.count++ == 0) {
      cause.example = ", such as at " + format_moment({time_s, clock == ProbeClock::dated});
    }
  }
  log_.fixes.resize(kept);
  earlier_s_.resize(kept);
}

/// Names that are numbers come first and by value, so that agent 10 follows agent 9.
void LogBuilder::number_vehicles() {
  std::vector<std::pair<double, std::string>> names;
  names.reserve(log_.vehicles.size());
  for (const ProbeVehicle& vehicle : log_.vehicles) {
    names.emplace_back(parse_number(vehicle.name).value_or(INFINITY), vehicle.name);
  }
  std::sort(names.begin(), names.end());
  std::vector<AgentId> renumbered(names.size());
  std::vector<ProbeVehicle> vehicles;
  for (const auto& name : names) {
    const AgentId old = agent_of_.at(name.second);
    renumbered[old] = static_cast<AgentId>(vehicles.size());
    vehicles.push_back(std::move(log_.vehicles[old]));
  }
  log_.vehicles = std::move(vehicles);
  for (Fix& fix : log_.fixes) fix.agent = renumbered[fix.agent];
}

/// With no offset from UTC, only the order of the rows shows the hour that repeats in autumn: a
/// vehicle's clock steps back just once, within one hour of the night.
void LogBuilder::find_repeated_hours() {
  struct Steps {
    double last_s = -INFINITY;
    std::size_t back = 0;
    std::size_t repeats_from = 0;
  };
  if (std::ranges::any_of(earlier_s_, std::identity())) return;
  std::vector<Steps> vehicles(log_.vehicles.size());
  for (std::size_t i = 0; i < log_.fixes.size(); ++i) {
    const Fix& fix = log_.fixes[i];
    Steps& steps = vehicles[fix.agent];
    const double last_s = std::exchange(steps.last_s, fix.time_s);
    if (fix.time_s >= last_s) continue;
    const double hour = std::floor(fix.time_s / 3600);
    const bool repeats = hour == std::floor(last_s / 3600) && std::fmod(hour, 24) <= 3;
    steps.repeats_from = ++steps.back == 1 && repeats ? i : 0;
  }
  for (std::size_t i = 0; i < log_.fixes.size(); ++i) {
    if (i < vehicles[log_.fixes[i].agent].repeats_from) sort_earlier(i, 3600);
  }
}

void LogBuilder::sort_fixes() {
  std::vector<std::uint32_t> order(log_.fixes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) {
    return std::pair(log_.fixes[i].agent, log_.fixes[i].time_s - earlier_s_[i]);
  });
  // In place, one cycle after another, as a log may fill the memory.
  for (std::uint32_t first = 0; first < order.size(); ++first) {
    std::uint32_t i = first;
    while (order[i] != first) {
      const std::uint32_t next = std::exchange(order[i], i);
      std::swap(log_.fixes[i], log_.fixes[next]);
      i = next;
    }
    order[i] = i;
  }
}

ProbeLog LogBuilder::finish(ProbeLog::Kind kind, ProbeClock clock) {
  leave_out_isolated(clock);
  std::vector<std::string> notes;
  for (const auto& [which, cause] : left_out_) {
    notes.push_back(
        fmt::format("left out {} {}{}", counted(cause.count, "record"), which, cause.example));
  }
  const std::string report = fmt::to_string(fmt::join(notes, "; "));
  const auto has_place = [&](const Fix& fix) {
    return kind == ProbeLog::Kind::positions || fix.segment != kNoSegment;
  };
  if (std::ranges::none_of(log_.fixes, has_place)) {
    throw InputError(report.empty() ? "there are no records" : "no record can be used: " + report);
  }
  if (!report.empty()) source_.warn(source_.file.string() + ": " + report);

  number_vehicles();
  if (clock == ProbeClock::dated) find_repeated_hours();
  sort_fixes();
  log_.file = source_.file;
  log_.kind = kind;
  log_.clock = clock;
  log_.first_s = log_.last_s = log_.fixes.front().time_s;
  for (const Fix& fix : log_.fixes) {
    log_.first_s = std::min(log_.first_s, fix.time_s);
    log_.last_s = std::max(log_.last_s, fix.time_s);
    log_.has_speeds = log_.has_speeds || !std::isnan(fix.speed_kmh);
    log_.has_noise = log_.has_noise || !std::isnan(fix.noise_kmh);
  }
  return std::move(log_);
}

std::string edge_of_lane(std::string_view lane) {
  const std::size_t mark = lane.find_last_not_of("0123456789");
  const bool is_numbered = mark < lane.size() - 1 && !lane.empty() && lane[mark] == '_';
  return std::string(is_numbered ? lane.substr(0, mark) : lane);
}

Point sumo_point(double x, double y, const RoadMap& map) {
  if (!map.projection) return {x, y};
  if (is_in_region({x, y}, map)) return map.projection->to_plane({x, y});
  const Point from_utm{x + map.projection->offset().x, y + map.projection->offset().y};
  constexpr double kBeyondAnyNetworkM = 100'000;
  const Point middle = map.network.midpoint(0);
  return distance(from_utm, middle) + kBeyondAnyNetworkM < distance({x, y}, middle) ? from_utm
                                                                                    : Point{x, y};
}

}  // namespace roadsense
