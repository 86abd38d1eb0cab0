#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <roadsense/random.hpp>
#include <span>
#include <utility>
#include <vector>

#include "core/road/speeds.hpp"
#include "sim/traffic/queue.hpp"

namespace roadsense {

struct TrafficIncident {
  /// Its times count from the start of the run.
  Queue queue;
  /// It came with the traffic, and is no event of the scenario.
  bool generated = false;
};

/// Where one of the fleet's vehicles is.
struct RoadPosition {
  SegmentIndex segment = 0;
  /// How far along the segment, from 0 to 1.
  double share = 0.5;
};

/// Where one of the fleet's vehicles goes from the end of its segment.
struct NextRoad {
  SegmentIndex segment = 0;
  /// How long it will halt there at the kerb, as a bus does, with the traffic going past.
  double halt_s = 0;
};

/// One vehicle's speed over one whole segment, with its halts at the kerb left out.
struct TimedPassage {
  SegmentIndex segment = 0;
  double speed_kmh = 0;
};

/// What one of the fleet's vehicles did in a step.
struct Drive {
  RoadPosition position;
  /// The segments that it completed. Empty where it has no speeds of its own to tell, as it stands
  /// still or the traffic has no vehicles: it then reads the traffic around it.
  std::optional<std::vector<TimedPassage>> passages = {};
};

/// What one of the traffic's own vehicles, which carries a sensor, did in a step.
struct EquippedDrive {
  /// Its number among the trips of the run.
  std::uint64_t trip = 0;
  /// The place of its share among those that the traffic was made with.
  std::size_t share = 0;
  Drive drive;
  bool has_ended = false;
};

/// A trip of the traffic, whose time a map is to foretell.
struct TimedTrip {
  std::uint64_t trip = 0;
  std::vector<SegmentIndex> route;
  /// From its departure to its arrival, once it has arrived.
  double time_s = 0;
};

/// By segment, since the traffic began.
struct TrafficTotals {
  /// Those that have entered it.
  std::vector<double> vehicles;
  /// Driven on it by all of them, and spent on it.
  std::vector<double> metres;
  std::vector<double> seconds;
};

/// Of the trips that began during the run.
struct TripTally {
  double trips = 0;
  double arrivals = 0;
  /// They were stuck for minutes, or closures left them no way.
  double removals = 0;
  /// Summed over the arrivals.
  double trip_time_s = 0;
  /// Spent on their way since the start of the run, by all vehicles, those of earlier trips too.
  double driving_s = 0;
  /// The jumps by which SUMO frees a vehicle: of the traffic's, and of those that carry a sensor.
  double teleports = NAN;
  double sensor_teleports = NAN;
};

/// The time of driving that guidance has saved, against the same day with none.
struct GuidanceSavings {
  /// On the maps that the traffic was given, on the true speeds, and on the usual ones.
  double given_s = 0;
  double perfect_s = 0;
  double usual_s = 0;
};

/// What a picture may show of the step that has just run. Times count from the start of that step.
struct TrafficView {
  /// One vehicle's stay on one segment.
  struct Stay {
    SegmentIndex segment = 0;
    /// From the kerb.
    std::uint32_t lane = 0;
    float entered_s = 0;
    /// When it would reach the line with nothing in its way.
    float ready_s = 0;
    /// Infinity if it is still there.
    float left_s = 0;
  };
  /// Of the signal at a segment's end.
  struct Green {
    SegmentIndex segment = 0;
    float from_s = 0;
    float until_s = 0;
  };
  static constexpr double kAmberS = 3;

  /// By segment, then by lane, and then from the head of the queue.
  std::vector<Stay> stays;
  /// By segment. Each signal has at least one, which may lie after the step.
  std::vector<Green> greens;
};

struct Slowdown {
  double with_kmh = 0;
  double without_kmh = 0;
};

/// The traffic of one run. It is told of closures, incidents and the fleet's vehicles, and moves
/// those. It is the truth: only sensors and scoring may see it. Times count from the start of the
/// run, and never go back.
class TrafficSource {
 public:
  /// A driver's choice at the end of a segment, so many seconds into the step; empty to stay.
  using Turn = std::function<std::optional<NextRoad>(double)>;

  /// One of the fleet's vehicles, as `drive` takes it.
  struct Driver {
    AgentId id = 0;
    RoadPosition position;
    Turn turn;
    std::function<void(const Drive&)> on_driven;
  };

  virtual ~TrafficSource() = default;

  /// Every segment's speed in km/h, NaN where it is unknown. The result holds until the next call.
  virtual std::span<const double> advance_to(double time_s) = 0;

  // These two act from the present time on.
  virtual void set_closed(SegmentIndex segment, bool closed) = 0;
  virtual void start_incident(SegmentIndex segment, double duration_s, double severity) = 0;
  /// Those that have begun since the last call.
  virtual std::vector<TrafficIncident> take_new_incidents() = 0;

  /// Empty unless the incident plainly shows on that segment now.
  virtual std::optional<Slowdown> slowdown(const Queue& incident,
                                           const Queue::Member& member) const = 0;
  /// What a sensor at the roadside has read since the last step; NaN if no vehicle passed.
  virtual double detector_kmh(SegmentIndex segment) const = 0;

  /// Runs the traffic through the step that begins at the present time. The next three tell of it.
  virtual void begin_step(double step_s) = 0;
  /// Whether `drive` will ask for a turn. Any number of threads may call it.
  virtual bool reaches_junction(AgentId id, RoadPosition position) const = 0;
  /// Moves one of the fleet's vehicles through the step. One that is new, or was last elsewhere, is
  /// put on the road at `position`.
  virtual Drive drive(AgentId id, RoadPosition position, const Turn& turn) = 0;
  /// Whether the fleet's vehicles take room, so that none can move through a step before the
  /// others. All of them must then be driven by one call of `drive_together`, and none by `drive`.
  virtual bool moves_fleet_together() const { return false; }
  virtual void drive_together(std::span<const Driver> drivers) {
    for (const Driver& driver : drivers)
      driver.on_driven(drive(driver.id, driver.position, driver.turn));
  }
  /// Before the first step, those that are on the road.
  virtual std::vector<EquippedDrive> take_equipped() { return {}; }

  /// Begins to time so many of the trips that set out next. None where it has no vehicles.
  virtual std::vector<TimedTrip> time_next_trips(std::size_t /*count*/) { return {}; }
  /// Those of them that have arrived since the last call, and kept to their routes.
  virtual std::vector<TimedTrip> take_timed_trips() { return {}; }

  /// The map by which guided drivers choose their ways from the present time on, in km/h by
  /// segment. Until the first, they drive as all others do.
  virtual void guide(std::span<const double> /*speeds_kmh*/) {}
  /// Empty unless drivers are guided.
  virtual std::optional<GuidanceSavings> savings() const { return {}; }

  /// Where the vehicles were and what the signals showed. It changes no traffic.
  virtual TrafficView view() const { return {}; }

  // These three are empty where the traffic has no vehicles.
  /// The first and the last segment of a trip like those of the demand. It changes no traffic.
  virtual std::optional<std::pair<SegmentIndex, SegmentIndex>> draw_trip(Random& /*random*/) const {
    return {};
  }
  virtual std::optional<TrafficTotals> totals() const { return {}; }
  virtual std::optional<TripTally> trips() const { return {}; }
};

}  // namespace roadsense
