#include "sim/engine/replay.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <roadsense/random.hpp>
#include <string>
#include <utility>
#include <variant>

#include "core/base/quantile.hpp"
#include "sim/setup/probe_groups.hpp"

namespace roadsense {
namespace {

/// In the file's order.
std::vector<AgentId> draw_vehicles(std::size_t all, std::size_t wanted, Random random) {
  std::vector<AgentId> vehicles(all);
  std::iota(vehicles.begin(), vehicles.end(), 0);
  for (std::size_t i = 0; i < wanted; ++i)
    std::swap(vehicles[i], vehicles[i + random.below(all - i)]);
  vehicles.resize(wanted);
  std::sort(vehicles.begin(), vehicles.end());
  return vehicles;
}

/// A trip ends where a vehicle falls silent for far longer than its fleet usually does.
void mark_trip_ends(std::vector<Trace>& traces) {
  constexpr double kShortestBreakS = 300;
  constexpr double kUsualGaps = 4;
  std::vector<double> gaps_s{0};
  for (const Trace& trace : traces) {
    for (std::size_t i = 1; i < trace.size(); ++i) {
      const double gap_s = trace[i - 1].seen.time_s - trace[i].seen.time_s;
      if (gap_s > 0) gaps_s.push_back(gap_s);
    }
  }
  const double break_s = std::max(kShortestBreakS, kUsualGaps * median(std::move(gaps_s)));
  for (Trace& trace : traces) {
    for (std::size_t i = 0; i < trace.size(); ++i) {
      trace[i].ends_trip = i == 0 || trace[i - 1].seen.time_s - trace[i].seen.time_s > break_s;
    }
  }
}

bool all_hear_all(const Scenario& scenario) {
  const auto breaks_radio = [](const Event& event) {
    return std::holds_alternative<event::Blackout>(event.action) ||
           std::holds_alternative<event::Retune>(event.action);
  };
  const RadioOptions& radio = scenario.radio;
  return std::isinf(radio.range_m) && radio.loss == 0 && radio.corruption == 0 &&
         radio.delay_s == 0 && radio.every_s == 0 && !radio.budget &&
         std::ranges::none_of(scenario.events, breaks_radio);
}

}  // namespace

TraceReplay::TraceReplay(const Setup& setup)
    : scenario_(setup.scenario), traces_(scenario_.fleet.size()), applied_(scenario_.fleet.size()) {
  ProbeGroups groups;
  bool has_sensors = false;
  for (std::size_t g = 0; g < scenario_.fleet.size(); ++g) {
    const FleetGroup& group = scenario_.fleet[g];
    has_sensors = has_sensors || group.reads_truth();
    if (group.replay.empty()) continue;
    const ProbeRecords& records = *setup.traces[g];
    std::vector<std::uint32_t> group_of(records.vehicles.size());
    if (!group.reads_truth()) group_of = groups.add(records.vehicles);
    std::vector<Trace*> trace_of(records.vehicles.size());
    traces_[g].resize(group.agents);
    Trace* next = traces_[g].data();
    for (const AgentId v :
         draw_vehicles(trace_of.size(), group.agents, Random(scenario_.seed, "share", g))) {
      trace_of[v] = next++;
    }
    for (std::size_t i = records.observations.size(); i-- > 0;) {
      const Observation& seen = records.observations[i];
      if (Trace* trace = trace_of[seen.agent]) {
        trace->push_back({seen, {group_of[seen.agent], records.at_spot[i]}});
      }
    }
    mark_trip_ends(traces_[g]);
  }
  if (groups.kinds.empty()) return;
  sensors_ = static_cast<std::uint32_t>(groups.kinds.size());
  if (has_sensors) groups.kinds.push_back(Calibration::Kind::sensor);
  calibration_.emplace(*setup.prior, groups.kinds, true);
  learns_on_ = all_hear_all(scenario_);
  learn_before_start();
}

void TraceReplay::learn_before_start() {
  std::vector<TraceRecord> earlier;
  // These numbers only tell the vehicles apart, from each other and from the fleet's agents.
  AgentId vehicle = 0;
  for (std::size_t g = 0; g < traces_.size(); ++g) {
    if (scenario_.fleet[g].reads_truth()) continue;
    for (const Trace& trace : traces_[g]) {
      --vehicle;
      for (TraceRecord record : trace) {
        record.seen.agent = vehicle;
        if (record.seen.time_s > -scenario_.time.step_s || std::isnan(record.seen.speed_kmh))
          continue;
        earlier.push_back(record);
      }
    }
  }
  std::ranges::stable_sort(earlier, {},
                           [](const TraceRecord& record) { return record.seen.time_s; });
  for (const TraceRecord& record : earlier) calibration_->add(record.seen, record.source);
  calibration_->update();
}

void TraceReplay::update() {
  if (learns_on_) calibration_->update();
}

void TraceReplay::note_sensed(const Observation& seen) {
  if (learns_on_) calibration_->add(seen, {sensors_});
}

Observation TraceReplay::corrected(const TraceRecord& record, std::size_t group,
                                   double least_noise_kmh) {
  if (learns_on_) calibration_->add(record.seen, record.source);
  Observation seen = calibration_->corrected(record.seen, record.source);
  if (std::isnan(record.seen.noise_kmh)) seen.noise_kmh = std::max(seen.noise_kmh, least_noise_kmh);
  applied_[group].count += 1;
  applied_[group].bias_kmh += record.seen.speed_kmh - seen.speed_kmh;
  applied_[group].variance += seen.noise_kmh * seen.noise_kmh;
  return seen;
}

std::vector<Figure> TraceReplay::figures() const {
  std::vector<Figure> all;
  for (std::size_t g = 0; g < applied_.size(); ++g) {
    if (applied_[g].count == 0) continue;
    const std::string& name = scenario_.fleet[g].name;
    const std::string suffix = '.' + (name.empty() ? std::to_string(g) : name);
    all.push_back({"learned_bias" + suffix, applied_[g].bias_kmh / applied_[g].count});
    all.push_back({"learned_noise" + suffix, std::sqrt(applied_[g].variance / applied_[g].count)});
  }
  return all;
}

}  // namespace roadsense
