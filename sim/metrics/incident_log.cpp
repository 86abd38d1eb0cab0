#include "sim/metrics/incident_log.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>
#include <utility>

#include "sim/metrics/sums.hpp"

namespace roadsense {
namespace {

/// Of a larger fleet, this many are asked, spread evenly over the ids.
constexpr std::size_t kMostAsked = 31;
/// A large network has many incidents at once, and each answer costs a solve.
constexpr std::size_t kLargeNetwork = 20'000;
constexpr std::size_t kMostAskedIfLarge = 5;
constexpr double kKnows = std::numeric_limits<double>::infinity();

}  // namespace

void IncidentLog::begin(Queue queue, bool generated) {
  outcomes_.push_back({queue.head(), queue.start_s(), queue.end_s(), queue.severity(), generated});
  ongoing_.push_back({outcomes_.size() - 1, std::move(queue)});
}

void IncidentLog::follow(const Snapshot& step, const FleetKnowledge& fleet,
                         const TrafficSource& traffic) {
  std::erase_if(ongoing_, [&](const Ongoing& incident) {
    const IncidentOutcome& outcome = outcomes_[incident.outcome];
    const bool all_know = !std::isnan(outcome.most_agents_knew_s) &&
                          (!fleet.has_stations() || !std::isnan(outcome.stations_knew_s));
    return all_know || incident.queue.gone(step.time_s);
  });
  if (ongoing_.empty()) return;
  std::unordered_map<SegmentIndex, const Observation*> readings;
  for (const Observation& reading : step.observations) readings.emplace(reading.segment, &reading);
  for (Ongoing& incident : ongoing_) {
    for (const Queue::Member& member : incident.queue.members()) {
      const auto found = readings.find(member.segment);
      if (found == readings.end()) continue;
      if (const auto slowdown = traffic.slowdown(incident.queue, member))
        note_sighting(incident, *found->second, *slowdown);
    }
    if (!incident.sightings.empty()) note_spread(incident, step, fleet);
  }
}

void IncidentLog::note_sighting(Ongoing& incident, const Observation& reading,
                                const Slowdown& slowdown) {
  IncidentOutcome& outcome = outcomes_[incident.outcome];
  if (incident.sightings.empty()) {
    outcome.seen_s = reading.time_s;
    outcome.seen_by = reading.agent;
    outcome.seen_on = reading.segment;
  }
  incident.sightings.try_emplace(
      reading.segment, Sighting{reading.time_s, (slowdown.with_kmh + slowdown.without_kmh) / 2});
}

void IncidentLog::note_spread(Ongoing& incident, const Snapshot& step,
                              const FleetKnowledge& fleet) {
  const double time_s = step.time_s;
  IncidentOutcome& outcome = outcomes_[incident.outcome];
  if (fleet.has_stations() && std::isnan(outcome.stations_knew_s) &&
      knows(FleetKnowledge::kStations, incident, fleet)) {
    outcome.stations_knew_s = time_s;
  }
  const std::span<const AgentId> live = fleet.live_agents();
  const std::size_t asked =
      std::min(live.size(), step.truth.size() > kLargeNetwork ? kMostAskedIfLarge : kMostAsked);
  std::size_t knowing = 0;
  for (std::size_t i = 0; i < asked && std::isnan(outcome.most_agents_knew_s); ++i) {
    knowing += knows(live[i * live.size() / asked], incident, fleet) ? 1 : 0;
    if (2 * knowing > asked) outcome.most_agents_knew_s = time_s;
    if (2 * (i + 1 - knowing) >= asked) break;
  }
}

bool IncidentLog::knows(AgentId holder, Ongoing& incident, const FleetKnowledge& fleet) {
  double& checked_s = incident.checked_s.try_emplace(holder, -kKnows).first->second;
  if (checked_s == kKnows) return true;
  std::vector<SegmentIndex> heard_of;
  double newest_s = checked_s;
  for (const auto& [segment, sighting] : incident.sightings) {
    const double heard_s = fleet.last_heard_s(holder, segment);
    if (heard_s < sighting.first_s) continue;
    heard_of.push_back(segment);
    newest_s = std::max(newest_s, heard_s);
  }
  // A map is costly to ask, and learns of the incident only with news of it.
  if (newest_s == checked_s) return false;
  checked_s = newest_s;
  const Field map = fleet.speeds(holder, heard_of);
  for (std::size_t i = 0; i < heard_of.size(); ++i) {
    if (map.mean[i] <= incident.sightings.at(heard_of[i]).telling_kmh) checked_s = kKnows;
  }
  return checked_s == kKnows;
}

std::vector<IncidentOutcome> IncidentLog::outcomes() const {
  std::vector<IncidentOutcome> sorted = outcomes_;
  std::stable_sort(sorted.begin(), sorted.end(),
                   [](const auto& a, const auto& b) { return a.start_s < b.start_s; });
  return sorted;
}

std::vector<Figure> IncidentLog::figures() const {
  double seen = 0;
  double delay_s = 0;
  for (const IncidentOutcome& incident : outcomes_) {
    if (std::isnan(incident.seen_s)) continue;
    seen += 1;
    delay_s += incident.seen_s - incident.start_s;
  }
  const auto all = static_cast<double>(outcomes_.size());
  return {{"incidents", all},
          {"incidents_missed", all - seen},
          {"incident_delay", ratio(delay_s, seen)}};
}

}  // namespace roadsense
