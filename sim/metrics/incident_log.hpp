#pragma once

#include <map>
#include <span>
#include <vector>

#include "sim/metrics/fleet_knowledge.hpp"
#include "sim/metrics/outcomes.hpp"
#include "sim/metrics/snapshot.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

/// Follows the news of each incident. One is seen when a car measures a road that it has slowed
/// by at least half its severity. A car knows of it once it has heard of such a visit and its own
/// map shows at least half the slowdown there.
class IncidentLog {
 public:
  /// The queue's times count from the start of the run.
  void begin(Queue queue, bool generated);
  void follow(const Snapshot& step, const FleetKnowledge& fleet, const TrafficSource& traffic);

  /// In the order of their beginning.
  std::vector<IncidentOutcome> outcomes() const;
  std::vector<Figure> figures() const;

 private:
  struct Sighting {
    double first_s = 0;
    /// Halfway from the speed without the incident to that with it.
    double telling_kmh = 0;
  };

  struct Ongoing {
    std::size_t outcome = 0;
    Queue queue;
    std::map<SegmentIndex, Sighting> sightings;
    /// By holder: the newest visit after which its map was looked at; infinity once it knows.
    std::map<AgentId, double> checked_s;
  };

  static bool knows(AgentId holder, Ongoing& incident, const FleetKnowledge& fleet);
  void note_sighting(Ongoing& incident, const Observation& reading, const Slowdown& slowdown);
  void note_spread(Ongoing& incident, const Snapshot& step, const FleetKnowledge& fleet);

  std::vector<IncidentOutcome> outcomes_;
  std::vector<Ongoing> ongoing_;
};

}  // namespace roadsense
