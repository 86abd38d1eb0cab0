#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "core/road/matching/map_matcher.hpp"
#include "core/road/speeds.hpp"
#include "sim/io/probes/probe_log.hpp"

namespace roadsense {

struct ProbeRecords {
  /// In time order. Agents count from 0, and each has a record.
  std::vector<Observation> observations;
  /// For each observation, whether it is the speed at a spot and not the mean over its segment.
  std::vector<bool> at_spot;
  std::vector<ProbeVehicle> vehicles;
};

/// Vehicles that are left with no record lose their number.
void keep_records(ProbeRecords& records, const std::function<bool(const Observation&)>& is_wanted);

enum class ProbeUse {
  /// A record for each segment driven, from when the vehicle left it. An unknown speed is NaN.
  route,
  /// Those that have a speed, with a long stay cut into a record for each half minute.
  speeds,
  /// Likewise, from the time of the fix that showed it, as a vehicle could report it on the way.
  reports,
  /// A record for each fix and for each segment between two, with no speed.
  positions
};

/// Turns a log into records on segments. The log and the map must outlive it.
class ProbeMatcher {
 public:
  ProbeMatcher(const ProbeLog& log, const RoadMap& map, double snap_m);

  /// What the fixes up to `until_s` give, as if there were no later ones. Throws if a whole log
  /// gives nothing. `warn` may be empty.
  ProbeRecords records(ProbeUse use, const Warn& warn,
                       double until_s = std::numeric_limits<double>::infinity());
  /// Whether later fixes may change earlier records.
  bool has_hindsight() const;

 private:
  struct MatchedTrip {
    std::size_t fixes = 0;
    /// Of those, how many only repeated a position.
    std::size_t frozen = 0;
    std::vector<Track> tracks;
  };
  class Collector;

  /// `counter` may be null.
  std::vector<const Track*> tracks_until(double until_s, Collector* counter);

  const ProbeLog& log_;
  const Network& network_;
  double snap_m_;
  std::unique_ptr<MapMatcher> matcher_;
  std::vector<std::span<const Fix>> trips_;
  /// For each trip, as far as it was last asked for.
  std::vector<MatchedTrip> matched_;
};

}  // namespace roadsense
