#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "sim/sumo_host/fleet_cars.hpp"
#include "sim/sumo_host/rerouting.hpp"

namespace roadsense::sumo {

/// Lists the trips of the loaded simulation, and spends it.
Survey survey(const Launch& launch);

/// Runs the loaded simulation as it is ordered to.
class Session {
 public:
  explicit Session(Launch launch);
  Report follow(Order order);

 private:
  /// One of SUMO's own.
  struct Trip {
    Track track;
    double departure_s = 0;
    bool is_guided = false;
    /// Of its sensor, if the track has one.
    std::size_t group = 0;
    /// Above 0, a closure has cut so much from it.
    double cut_s = 0;
  };
  /// The part of a trip from its next edge on.
  struct Timing {
    TimedTrip told;
    std::size_t changes = 0;
    double from_s = NAN;
  };

  void apply(Order& order);
  void step();
  void depart(const std::string& vehicle);
  bool sets_out_further_on(const std::string& vehicle);
  void equip(Trip& trip, double lot) const;
  void arrive(const std::string& vehicle);
  void divert(Trip& trip);
  void tell_of_sensor(std::uint64_t number, Trip& trip, bool has_ended);
  std::vector<TimedTrip> begin_timing(std::size_t count);

  Launch launch_;
  Edges edges_{launch_.segments};
  Counts counts_;
  FleetCars fleet_{edges_};
  Rerouting rerouting_{edges_};
  double step_s_;
  double now_s_;
  double guidance_s_ = 0;

  /// By number, which is the order of departure.
  std::map<std::uint64_t, Trip> trips_;
  std::unordered_map<std::string, std::uint64_t> number_of_;
  std::uint64_t departures_ = 0;
  TripTally tally_{.teleports = 0, .sensor_teleports = 0};
  std::vector<EquippedReport> equipped_;
  std::map<std::uint64_t, Timing> timings_;
  std::uint64_t timed_until_ = 0;
  std::vector<TimedTrip> timed_arrivals_;
};

}  // namespace roadsense::sumo
