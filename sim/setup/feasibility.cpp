#include "sim/setup/feasibility.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>
#include <roadsense/random.hpp>
#include <string>
#include <variant>

#include "core/base/step_time.hpp"
#include "core/fusion/method.hpp"
#include "sim/io/text/quantity.hpp"
#include "sim/scenario/limits.hpp"
#include "sim/setup/model_setup.hpp"

namespace roadsense {
namespace fs = std::filesystem;
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();
constexpr double kGigabyte = 1e9;

/// A control group is bound by its own limit and by those of the groups above it.
double control_group_limit_bytes() {
  double least = kUnlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const fs::path root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (fs::path group = line.substr(line.find('/') + 1);; group = group.parent_path()) {
      std::ifstream limit(root / group / (unified ? "memory.max" : "memory.limit_in_bytes"));
      if (double bytes = 0; limit >> bytes) least = std::min(least, bytes);
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

double agents_of(const Scenario& scenario) {
  double agents = 0;
  for (const FleetGroup& group : scenario.fleet) agents += static_cast<double>(group.agents);
  return agents;
}

/// How many segments a car that drives crosses in a step, in town traffic.
double crossings_a_step(const Scenario& scenario, const Network& network) {
  constexpr double kMetresASecond = 8;
  double seconds = 0;
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    seconds += std::max(1.0, network.segment(s).length_m / kMetresASecond);
  }
  return scenario.time.step_s * static_cast<double>(network.size()) / seconds;
}

double readings_a_step(const Scenario& scenario, const Network& network) {
  double readings = 0;
  for (const FleetGroup& group : scenario.fleet) {
    const bool drives = group.motion == Motion::drive && group.follows_policy();
    const double each = drives ? crossings_a_step(scenario, network) : 1;
    if (each > limit::kCrossingsAStep) {
      throw scenario.time.origin.error(fmt::format(
          "time.step: in a step of {} a car that drives would cross some {:.0f} segments, and the "
          "limit is {:.0f}; shorten the step",
          format_quantity(scenario.time.step_s, Dimension::time), each, limit::kCrossingsAStep));
    }
    readings += static_cast<double>(group.agents) * std::max(each, 1.0);
  }
  return readings;
}

double steps_of(const Scenario& scenario, const Network& network) {
  const TimeOptions& time = scenario.time;
  const double steps = steps_before(time.duration_s.value_or(0), time.step_s);
  if (!time.observations) return steps;
  return std::min(steps, std::ceil(static_cast<double>(*time.observations) /
                                   readings_a_step(scenario, network)));
}

void check_work(const Scenario& scenario, const Network& network) {
  const double steps = steps_of(scenario, network);
  const double readings = steps * readings_a_step(scenario, network);
  if (readings > limit::kReadings) {
    throw scenario.time.origin.error(fmt::format(
        "time.duration: the fleet would make some {:.1e} readings, and the limit is {:.0e}; "
        "shorten the run, or lower fleet.agents",
        readings, limit::kReadings));
  }
  if (steps * static_cast<double>(network.size()) > limit::kSegmentSteps) {
    throw scenario.time.origin.error(fmt::format(
        "time.duration: {:.0f} steps times {} segments is over the limit of {:.0e}; shorten the "
        "run, or lengthen time.step",
        steps, network.size(), limit::kSegmentSteps));
  }
}

bool has_perfect_radio(const Scenario& scenario) {
  const RadioOptions& radio = scenario.radio;
  return std::isinf(radio.range_m) && radio.loss == 0 && radio.corruption == 0 &&
         radio.delay_s == 0 && !radio.budget &&
         std::ranges::none_of(scenario.fleet, [](const FleetGroup& group) {
           return group.radio_range_m.has_value();
         });
}

/// Of one agent. Where there may be nothing to read, or repeats are merged, few are certain.
double certain_readings(const Scenario& scenario, const Network& network) {
  if (scenario.traffic.recorded && !scenario.traffic.covered_only) return 0;
  const double memory_s = scenario.model.memory_s.value_or(scenario.traffic.freeze ? kForever : 60);
  if (memory_s == kForever) return 1;
  return std::min(steps_of(scenario, network), 1 + 30 * memory_s / scenario.time.step_s);
}

FusionLoad load_of(const Scenario& scenario, const Network& network) {
  const auto* listed = std::get_if<std::vector<SegmentName>>(&scenario.model.support);
  const auto* count = std::get_if<std::size_t>(&scenario.model.support);
  std::size_t support = listed ? listed->size() : count ? *count : kDefaultSupport;
  // The support set then stops at the kernel's rank, which is not known yet.
  if (scenario.model.local_sd_kmh == 0) support = 1;
  const std::size_t window = scenario.model.window.value_or(kShortestWindow);
  FusionLoad load{.segments = static_cast<double>(network.size()),
                  .support = static_cast<double>(std::min(support, network.size())),
                  .window = static_cast<double>(window),
                  .readings = certain_readings(scenario, network),
                  .perfect_radio = has_perfect_radio(scenario)};
  for (const FleetGroup& group : scenario.fleet) {
    if (group.follows_policy() && !group.budget) load.agents += static_cast<double>(group.agents);
  }
  return load;
}

}  // namespace

double available_memory_bytes() {
  struct sysinfo machine {};
  sysinfo(&machine);
  const double swap = static_cast<double>(machine.totalswap) * machine.mem_unit;
  const double memory = static_cast<double>(machine.totalram) * machine.mem_unit;
  double least = std::min(memory, control_group_limit_bytes()) + swap;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    least = std::min(least, static_cast<double>(limit.rlim_cur));
  }
  return least;
}

double least_memory_bytes(const Scenario& scenario, const Network& network) {
  const FusionMethod& fusion = scenario.fusion;
  const FusionLoad load = load_of(scenario, network);
  // An agent has three random streams, and the time of each segment's last visit if fusion has not.
  const double trails = fusion.carries_trails ? 0 : load.segments * sizeof(float);
  return load.segments * sizeof(Segment) + load.agents * (3 * sizeof(Random) + trails) +
         (fusion.least_bytes ? fusion.least_bytes(load) : 0);
}

void check_feasible(const Scenario& scenario, const Network& network) {
  check_work(scenario, network);
  const double needed = least_memory_bytes(scenario, network);
  const double available = available_memory_bytes();
  if (needed <= available) return;
  throw InputError(
      scenario.time.origin.file, 0,
      fmt::format("fleet.agents: {:.0f} agents on {} segments need at least {:.1f} GB of memory "
                  "with fusion '{}', and there are {:.1f} GB; lower fleet.agents, or choose "
                  "another fusion or a smaller network",
                  agents_of(scenario), network.size(), needed / kGigabyte, scenario.fusion.name,
                  available / kGigabyte));
}

}  // namespace roadsense
