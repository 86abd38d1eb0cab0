#include "sim/predict/probe_setup.hpp"

#include <memory>
#include <utility>

#include "sim/io/network/read_network.hpp"
#include "sim/io/speeds/read_speeds.hpp"
#include "sim/setup/model_setup.hpp"
#include "sim/setup/period.hpp"
#include "sim/setup/probe_groups.hpp"

namespace roadsense {

void read_network_and_traffic(Setup& setup, const Warn& warn) {
  const Scenario& scenario = setup.scenario;
  setup.map = std::make_shared<RoadMap>(read_network(scenario.network, warn));
  if (const auto& source = scenario.traffic.recorded) {
    setup.recorded = std::make_shared<SpeedTable>(read_speeds(*source, *setup.map, warn));
  }
}

ProbeLog read_with_network(Setup& setup, const std::filesystem::path& observations,
                           const Warn& warn) {
  read_network_and_traffic(setup, warn);
  const Scenario& scenario = setup.scenario;
  ProbeLog log = read_probe_log(observations, scenario.probes, *setup.map, warn);
  TimeOptions time = scenario.time;
  // An offset counts from the traffic's start where there is any.
  if (!setup.recorded ||
      (setup.recorded->dated && !time.start && log.clock != ProbeClock::simulation)) {
    date_by_records(time, log.clock, log.first_s);
  }
  setup.start = resolve_start(time, setup.recorded.get());
  return log;
}

std::vector<Observation> probes_to_learn_from(Setup& setup,
                                              const std::filesystem::path& observations,
                                              const Warn& warn) {
  ProbeLog log = read_with_network(setup, observations, warn);
  log.count_from(checked_start_on_clock_of(log, setup, warn));
  ProbeRecords records =
      ProbeMatcher(log, *setup.map, setup.scenario.probes.snap_m).records(ProbeUse::speeds, warn);
  ProbeGroups groups;
  groups.add(records.vehicles);
  if (groups.types.size() == 1) return std::move(records.observations);
  // Differences between vehicles on one segment hardly depend on the prior, so a rough one will do.
  const ModelContext context{*setup.map, nullptr, setup.start};
  const auto prior = prepare_model({}, context, [](const std::string&) {}).prior;
  CalibratedRecords calibrated = calibrate(records, *prior, {.learns_noise = false});
  if (!calibrated.report.empty()) warn(log.file.string() + ": " + calibrated.report);
  return std::move(calibrated.observations);
}

}  // namespace roadsense
