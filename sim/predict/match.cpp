#include "sim/predict/match.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "core/base/step_time.hpp"
#include "sim/io/text/clock.hpp"
#include "sim/predict/probe_setup.hpp"
#include "sim/setup/period.hpp"

namespace roadsense {
namespace {

double to_hundredths(double value) { return std::round(100 * value) / 100; }

std::string time_of_day(double seconds) {
  const double minutes = std::floor(seconds / 60);
  return fmt::format("{:02.0f}:{:02.0f}:{:05.2f}", std::floor(minutes / 60), std::fmod(minutes, 60),
                     seconds - 60 * minutes);
}

}  // namespace

MatchedProbes match_probes(const Scenario& scenario, const std::filesystem::path& observations,
                           const Warn& warn) {
  MatchedProbes matched{{scenario}};
  ProbeLog log = read_with_network(matched.setup, observations, warn);
  const Setup& setup = matched.setup;
  matched.clock = log.clock == ProbeClock::simulation ? ProbeClock::offset : log.clock;
  // The seconds that are written count as the same scenario will read them.
  const SecondsFrom from = scenario.probes.seconds_from.value_or(SecondsFrom::start);
  if (log.clock == ProbeClock::simulation && (setup.recorded || scenario.time.start) &&
      from != SecondsFrom::traffic) {
    const double of_day_s = setup.start.seconds - midnight_before(setup.start.seconds);
    const double zero_s =
        start_on_clock_of(log, setup) - (from == SecondsFrom::midnight ? of_day_s : 0);
    log.count_from(zero_s);
    if (zero_s != 0 && from == SecondsFrom::start) {
      warn(fmt::format("the times that are written count from time.start, SUMO's second {}",
                       zero_s));
    }
  }
  matched.records =
      ProbeMatcher(log, *setup.map, scenario.probes.snap_m).records(ProbeUse::route, warn);
  return matched;
}

void write_matched(TableWriter& table, const MatchedProbes& matched) {
  const std::vector<Observation>& records = matched.records.observations;
  const bool has_noise = std::ranges::any_of(
      records, [](const Observation& record) { return !std::isnan(record.noise_kmh); });
  // Else the scenario's unit, which is that of the user's file, would be applied to these speeds.
  const bool states_unit = matched.setup.scenario.probes.unit_kmh.value_or(1) != 1;
  table.cell("time").cell("agent").cell("segment").cell("speed");
  if (has_noise) table.cell("noise");
  if (states_unit) table.cell("speed_unit");
  table.end_row();
  for (const Observation& record : records) {
    const double time_s = to_hundredths(record.time_s);
    if (matched.clock == ProbeClock::offset) {
      table.cell(time_s);
    } else {
      table.cell(matched.clock == ProbeClock::dated ? format_date_time(time_s)
                                                    : time_of_day(time_s));
    }
    table.cell(matched.records.vehicles[record.agent].name)
        .cell(matched.setup.map->network.segment(record.segment).id)
        .cell(to_hundredths(record.speed_kmh));
    if (has_noise) table.cell(record.noise_kmh);
    if (states_unit) table.cell("km/h");
    table.end_row();
  }
}

}  // namespace roadsense
