#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "sim/traffic/traffic_source.hpp"

// What a run and its SUMO process say to one another. The run sends a Launch, and gets a Survey or
// goes on with Orders, each of which has a Report. Times count from the start of the run.
namespace roadsense {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RoadPosition, segment, share)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimedPassage, segment, speed_kmh)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimedTrip, trip, route, time_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrafficTotals, vehicles, metres, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TripTally, trips, arrivals, removals, trip_time_s, driving_s,
                                   teleports, sensor_teleports)

}  // namespace roadsense

namespace roadsense::sumo {

/// Which of SUMO's vehicles carry one group's sensors.
struct Equipment {
  double share = 0;
  /// Empty is all.
  std::vector<std::string> types;
};

struct Launch {
  std::vector<std::string> arguments;
  /// Takes SUMO's output files, and goes when the process does.
  std::string scratch;
  /// Their ids, by index.
  std::vector<std::string> segments;
  /// The start of the run on SUMO's clock.
  double start_s = 0;
  std::uint64_t seed = 0;
  double guided = 0;
  std::vector<Equipment> equipped;
  /// Above 0, it only lists the trips up to that time.
  double survey_s = 0;
};

/// The demand, found by taking each vehicle off the road as it sets out.
struct Survey {
  std::map<std::string, double> trips_by_type;
  std::vector<std::pair<SegmentIndex, SegmentIndex>> trip_ends;
  double last_departure_s = 0;
};

/// For one of the fleet's cars.
struct Steering {
  enum class Kind { enter, turn, stay, leave };
  AgentId id = 0;
  Kind kind = Kind::stay;
  /// Where it enters, or what it turns onto.
  RoadPosition position = {};
  double halt_s = 0;
};

struct Order {
  /// SUMO stops earlier if a car needs a turn.
  double until_s = 0;
  /// The report then tells what the sensors did since the last such order.
  bool ends_step = false;
  std::vector<Steering> steering;
  std::vector<std::pair<SegmentIndex, bool>> closures;
  /// The share of its speed limit that is left to a segment.
  std::vector<std::pair<SegmentIndex, double>> limits;
  /// What diverted drivers go by, and guided ones. Empty if there is no news.
  std::vector<double> present_kmh;
  std::vector<double> map_kmh;
  std::size_t trips_to_time = 0;
};

struct CarReport {
  AgentId id = 0;
  bool is_on_road = false;
  /// On the last segment that it was given; 0 until it gets there.
  double share = 0;
  /// The least time until it needs another.
  double free_s = 0;
  std::vector<TimedPassage> passages;
};

struct EquippedReport {
  std::uint64_t trip = 0;
  std::size_t group = 0;
  RoadPosition position;
  std::vector<TimedPassage> passages;
  bool has_ended = false;
};

struct Report {
  double now_s = 0;
  /// While there are any, the rest is empty.
  std::vector<AgentId> needs_turn;
  TrafficTotals totals;
  /// Likewise of the passages that are complete.
  TrafficTotals passed;
  TripTally trips;
  std::vector<CarReport> cars;
  std::vector<EquippedReport> equipped;
  std::vector<TimedTrip> timed_from_now;
  std::vector<TimedTrip> timed_arrivals;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Equipment, share, types)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, arguments, scratch, segments, start_s, seed, guided,
                                   equipped, survey_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Survey, trips_by_type, trip_ends, last_departure_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Steering, id, kind, position, halt_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, until_s, ends_step, steering, closures, limits,
                                   present_kmh, map_kmh, trips_to_time)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CarReport, id, is_on_road, share, free_s, passages)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EquippedReport, trip, group, position, passages, has_ended)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, now_s, needs_turn, totals, passed, trips, cars, equipped,
                                   timed_from_now, timed_arrivals)

}  // namespace roadsense::sumo
