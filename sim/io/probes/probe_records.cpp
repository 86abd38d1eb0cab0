#include "sim/io/probes/probe_records.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <roadsense/error.hpp>
#include <string>
#include <utility>

#include "core/base/quantile.hpp"
#include "core/road/matching/faulty_fixes.hpp"
#include "core/road/matching/passages.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

/// For each reading up to `until_s`, whether its vehicle stood on that segment for too long.
std::vector<bool> parked_readings(std::span<const Fix> fixes, double until_s) {
  constexpr double kStandingKmh = 1;
  const auto stands_with = [&](const Fix& first, const Fix& other) {
    return first.segment == other.segment && first.agent == other.agent &&
           other.time_s <= until_s && other.speed_kmh >= 0 && other.speed_kmh < kStandingKmh;
  };
  std::vector<bool> parked(fixes.size());
  for (std::size_t first = 0, end = 0; first < fixes.size();
       first = end = std::max(end, first + 1)) {
    while (end < fixes.size() && stands_with(fixes[first], fixes[end])) ++end;
    if (end == first || fixes[end - 1].time_s - fixes[first].time_s <= kParkedAfterS) continue;
    for (std::size_t i = first; i < end; ++i) parked[i] = true;
  }
  return parked;
}

/// Whether the fixes jump about as no one vehicle could, like those of many under one name.
bool is_crowd(std::span<const Fix> trip, double reach_m) {
  std::size_t jumps = 0;
  for (std::size_t i = 1; i < trip.size(); ++i) {
    const double farthest_m = kTopSpeedMps * (trip[i].time_s - trip[i - 1].time_s) + 2 * reach_m;
    jumps += distance(trip[i - 1].point, trip[i].point) > farthest_m ? 1 : 0;
  }
  return 2 * jumps >= trip.size();
}

}  // namespace

void keep_records(ProbeRecords& records, const std::function<bool(const Observation&)>& is_wanted) {
  ProbeRecords kept;
  std::vector<bool> has_record(records.vehicles.size());
  for (std::size_t i = 0; i < records.observations.size(); ++i) {
    if (!is_wanted(records.observations[i])) continue;
    kept.observations.push_back(records.observations[i]);
    kept.at_spot.push_back(records.at_spot[i]);
    has_record[records.observations[i].agent] = true;
  }
  std::vector<AgentId> renumbered(has_record.size());
  for (std::size_t v = 0; v < has_record.size(); ++v) {
    renumbered[v] = static_cast<AgentId>(kept.vehicles.size());
    if (has_record[v]) kept.vehicles.push_back(std::move(records.vehicles[v]));
  }
  for (Observation& record : kept.observations) record.agent = renumbered[record.agent];
  records = std::move(kept);
}

/// Gathers the records, and what there is to say about them.
class ProbeMatcher::Collector {
 public:
  Collector(const ProbeLog& log, ProbeUse use) : log_(log), use_(use) {}

  void add_readings(double until_s) {
    const std::vector<bool> parked = parked_readings(log_.fixes, until_s);
    for (std::size_t i = 0; i < log_.fixes.size(); ++i) {
      const Fix& fix = log_.fixes[i];
      if (fix.time_s > until_s) continue;
      if (parked[i] && use_ == ProbeUse::speeds) {
        ++parked_;
        continue;
      }
      add({fix.time_s, fix.agent, fix.segment, parked[i] ? NAN : fix.speed_kmh, fix.noise_kmh});
    }
  }

  void add_positions(const Track& track) {
    std::size_t leg = 0;
    for (const TrackPoint& point : track.points) {
      for (; leg < point.leg; ++leg) {
        if (leg + 1 < point.leg) add({point.time_s, track.agent, track.legs[leg + 1].segment, NAN});
      }
      add({point.time_s, track.agent, track.legs[leg].segment, NAN});
    }
  }

  void add_passages(const Track& track, std::span<const Pause> pauses, const Network& network) {
    for (const Pause& pause : pauses) {
      if (pause.cause == Pause::Cause::dwell) ++dwells_;
      if (pause.cause == Pause::Cause::parked) parked_ += pause.last - pause.first + 1;
    }
    // A road's speed is a mean over time, so a vehicle in a queue counts for as long as it stays.
    // It is then heard of while it waits, too.
    constexpr double kReportEveryS = 30;
    const double longest_s = use_ == ProbeUse::route ? INFINITY : kReportEveryS;
    for (const Passage& passage : passages_of(track, pauses, network, longest_s)) {
      add({use_ == ProbeUse::reports ? passage.known_s : passage.left_s, track.agent,
           passage.segment, passage.speed_kmh, passage.noise_kmh},
          passage.at_spot);
    }
  }

  void count_match(std::span<const Fix> trip, const MatchedTrip& matched,
                   const MapMatcher& matcher) {
    std::size_t lost = trip.size() - matched.frozen;
    for (const Track& track : matched.tracks) {
      const bool carries_on = track.turning_at_start > 0;
      for (const TrackPoint& point : std::span(track.points).subspan(carries_on ? 1 : 0)) {
        away_m_.push_back(point.away_m);
        --lost;
      }
      ++(carries_on ? turns_ : tracks_);
    }
    positions_ += trip.size();
    frozen_ += matched.frozen;
    if (lost == 0) return;
    const auto too_far = static_cast<std::size_t>(std::ranges::count_if(
        trip, [&](const Fix& fix) { return !matcher.has_road_near(fix.point); }));
    too_far_ += std::min(too_far, lost);
  }

  std::string report(double snap_m) const {
    std::vector<std::string> notes;
    const std::size_t matched = away_m_.size();
    if (positions_ > 0) {
      notes.push_back(
          fmt::format("matched {} of {} to segments", matched, counted(positions_, "position")));
    }
    if (matched > 0) {
      notes.back() += fmt::format(", typically {:.0f} m away, in {}", median(away_m_),
                                  counted(tracks_, "trip"));
      if (turns_ > 0) notes.back() += " with " + counted(turns_, "U-turn");
    }
    if (too_far_ > 0) {
      notes.push_back(
          fmt::format("{} had no road within {:g} m (the option snap)", too_far_, snap_m));
    }
    if (frozen_ > 0) notes.push_back(fmt::format("{} only repeated the last position", frozen_));
    if (const std::size_t astray = positions_ - matched - too_far_ - frozen_; astray > 0) {
      notes.push_back(fmt::format(
          "{} headed against the roads near them, were on bus ways or fitted no route", astray));
    }
    if (dwells_ > 0) notes.push_back(fmt::format("took out {} at stops", counted(dwells_, "halt")));
    if (without_speed_ > 0) {
      notes.push_back(fmt::format("left out {} with no speed", counted(without_speed_, "record")));
    }
    if (parked_ > 0) {
      notes.push_back(fmt::format("left out {} of parked vehicles", counted(parked_, "record")));
    }
    return fmt::to_string(fmt::join(notes, "; "));
  }

  ProbeRecords in_time_order() {
    std::vector<std::size_t> order(records_.observations.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](std::size_t i) { return records_.observations[i].time_s; });
    ProbeRecords sorted{.vehicles = log_.vehicles};
    sorted.observations.reserve(order.size());
    for (const std::size_t i : order) {
      sorted.observations.push_back(records_.observations[i]);
      sorted.at_spot.push_back(records_.at_spot[i]);
    }
    records_ = {};
    keep_records(sorted, [](const Observation&) { return true; });
    return sorted;
  }

 private:
  void add(Observation record, bool at_spot = false) {
    if (use_ == ProbeUse::speeds && std::isnan(record.speed_kmh)) {
      ++without_speed_;
      return;
    }
    records_.observations.push_back(record);
    records_.at_spot.push_back(at_spot);
  }

  const ProbeLog& log_;
  ProbeUse use_;
  ProbeRecords records_;
  std::vector<double> away_m_;
  std::size_t positions_ = 0;
  std::size_t tracks_ = 0;
  std::size_t turns_ = 0;
  std::size_t frozen_ = 0;
  std::size_t too_far_ = 0;
  std::size_t dwells_ = 0;
  std::size_t parked_ = 0;
  std::size_t without_speed_ = 0;
};

ProbeMatcher::ProbeMatcher(const ProbeLog& log, const RoadMap& map, double snap_m)
    : log_(log), network_(map.network), snap_m_(snap_m) {
  if (log.kind == ProbeLog::Kind::readings) return;
  matcher_ = std::make_unique<MapMatcher>(network_, snap_m, map.bus_ways);
  trips_ = split_into_trips(log.fixes);
  matched_.resize(trips_.size());
}

bool ProbeMatcher::has_hindsight() const {
  return matcher_ || std::ranges::any_of(parked_readings(log_.fixes, INFINITY), std::identity());
}

std::vector<const Track*> ProbeMatcher::tracks_until(double until_s, Collector* counter) {
  const bool has_lanes = log_.kind == ProbeLog::Kind::lanes;
  std::vector<const Track*> tracks;
  for (std::size_t t = 0; t < trips_.size(); ++t) {
    const std::span<const Fix> trip(trips_[t].begin(),
                                    std::ranges::upper_bound(trips_[t], until_s, {}, &Fix::time_s));
    if (trip.empty()) continue;
    MatchedTrip& matched = matched_[t];
    if (matched.fixes != trip.size()) {
      matched = {trip.size()};
      const auto add = [&](std::vector<Track> found) {
        std::ranges::move(found, std::back_inserter(matched.tracks));
      };
      if (has_lanes) {
        add(matcher_->join(trip));
      } else if (is_crowd(trip, snap_m_)) {
        for (const Fix& fix : trip) add(matcher_->match({&fix, 1}));
      } else {
        const std::vector<Fix> sound = without_stand_ins(trip);
        matched.frozen = trip.size() - sound.size();
        const bool is_bus = log_.vehicles[trip.front().agent].is_bus();
        for (const std::span<const Fix> part : split_into_trips(sound))
          add(matcher_->match(part, is_bus));
      }
    }
    if (counter != nullptr && !has_lanes) counter->count_match(trip, matched, *matcher_);
    for (const Track& track : matched.tracks) tracks.push_back(&track);
  }
  return tracks;
}

ProbeRecords ProbeMatcher::records(ProbeUse use, const Warn& warn, double until_s) {
  if (use == ProbeUse::speeds) require_speeds(log_);
  Collector collector(log_, use);
  const std::vector<const Track*> tracks = tracks_until(until_s, warn ? &collector : nullptr);
  if (log_.kind == ProbeLog::Kind::readings) {
    collector.add_readings(until_s);
  } else if (use == ProbeUse::positions) {
    for (const Track* track : tracks) collector.add_positions(*track);
  } else {
    std::vector<bool> is_bus;
    is_bus.reserve(log_.vehicles.size());
    for (const ProbeVehicle& vehicle : log_.vehicles) is_bus.push_back(vehicle.is_bus());
    const std::vector<std::vector<Pause>> pauses = find_pauses(tracks, is_bus);
    for (std::size_t t = 0; t < tracks.size(); ++t) {
      collector.add_passages(*tracks[t], pauses[t], network_);
    }
  }
  ProbeRecords records = collector.in_time_order();
  const std::string report = collector.report(snap_m_);
  if (records.observations.empty() && until_s >= log_.last_s) {
    throw InputError(log_.file, 0, "no record can be used: " + report);
  }
  if (warn && !report.empty()) warn(log_.file.string() + ": " + report);
  return records;
}

}  // namespace roadsense
