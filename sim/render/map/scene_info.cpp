#include "sim/render/map/scene_info.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/quantile.hpp"
#include "sim/io/basemap/read_basemap.hpp"
#include "sim/io/text/clock.hpp"
#include "sim/render/map/layer.hpp"
#include "sim/traffic/vehicles/traffic_plan.hpp"

namespace roadsense {
namespace {

/// The prior's standard deviation at a few times of the run, which no belief exceeds.
std::vector<double> prior_sds(const Prior& prior, double duration_s) {
  std::vector<double> sds;
  for (const double share : {0.0, 0.5, 1.0}) {
    for (SegmentIndex s = 0; s < prior.kernel->size(); ++s) {
      const PriorMoments usual = prior.profile->at(s, share * duration_s);
      sds.push_back(
          std::hypot(usual.scale * std::sqrt(prior.kernel->variance(s)), usual.nugget_sd_kmh));
    }
  }
  return sds;
}

}  // namespace

std::string SceneInfo::clock_at(double time_s) const {
  const double clock_s = std::floor(start.seconds + time_s + 1e-6);
  const auto second = static_cast<long>(clock_s - 86400 * std::floor(clock_s / 86400));
  std::string text = fmt::format("{:02}:{:02}", second / 3600, second / 60 % 60);
  if (std::fmod(step_s, 60) != 0) text += fmt::format(":{:02}", second % 60);
  return start.dated && caveat.empty() ? format_date(clock_s) + " " + text : text;
}

std::string SceneInfo::period_until(double time_s) const {
  const std::string from = clock_at(0);
  const std::string to = clock_at(time_s);
  const std::size_t date = from.rfind(' ') + 1;
  if (date == 0 && time_s >= 86400) return fmt::format("{:.0f} hours from {}", time_s / 3600, from);
  return from + " to " + to.substr(from.compare(0, date, to, 0, date) == 0 ? date : 0);
}

SceneInfo clock_of(const Setup& setup) {
  return {.start = setup.start,
          .step_s = setup.scenario.time.step_s,
          .caveat = setup.scenario.traffic.caveat()};
}

std::shared_ptr<const Basemap> basemap_of(const Setup& setup, bool bare) {
  return read_basemap(setup.scenario.network, *setup.map, bare);
}

SceneInfo make_scene_info(const Setup& setup, std::size_t planned_steps, bool no_basemap) {
  const double step_s = setup.scenario.time.step_s;
  const double duration_s = step_s * static_cast<double>(planned_steps);
  // Agents soon bring the least certain roads down, so a top above all of them would go unused.
  const double sd_top_kmh = round_top(quantile(prior_sds(*setup.prior, duration_s), 0.75));
  std::vector<SegmentIndex> stations;
  stations.reserve(setup.scenario.stations.size());
  for (const SegmentName& name : setup.scenario.stations)
    stations.push_back(name.in(setup.map->network));
  return {.name = setup.scenario.name,
          .network = {setup.map, &setup.map->network},
          .free_flow_kmh = setup.free_flow_kmh,
          .support = setup.prior->support.segments,
          .start = setup.start,
          .step_s = step_s,
          .sd_top_kmh = sd_top_kmh,
          .error_top_kmh = round_top(top_for_most(setup.free_flow_kmh) / 4),
          .age_top_min = round_top(std::min(duration_s, 60 * step_s) / 60),
          .caveat = setup.scenario.traffic.caveat(),
          .stations = std::move(stations),
          .groups = sensor_groups(setup.scenario),
          .volume_top_vph = setup.traffic_plan
                                ? round_top(1.25 * top_for_most(setup.traffic_plan->peak_flows_vph))
                                : SceneInfo().volume_top_vph,
          .basemap = basemap_of(setup, no_basemap)};
}

}  // namespace roadsense
