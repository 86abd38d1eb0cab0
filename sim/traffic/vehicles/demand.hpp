#pragma once

#include <memory>
#include <optional>
#include <roadsense/random.hpp>
#include <vector>

#include "sim/traffic/vehicles/router.hpp"
#include "sim/traffic/vehicles/traffic_day.hpp"

namespace roadsense::vehicles {

struct Departure {
  /// From the start of the run.
  double time_s = 0;
  Router::Request trip;
};

/// Who drives from where to where, and when. Any number of threads may ask.
class Demand {
 public:
  /// Trips are drawn for this long at a time, so that the length of a run changes none of them.
  static constexpr double kSlotS = 300;

  virtual ~Demand() = default;

  /// Trips an hour: of a matrix, or in a list's busiest hour. Empty for made-up demand, which has
  /// no level of its own.
  virtual std::optional<double> own_vph() const = 0;
  /// Trips like those of the peak.
  virtual std::vector<Router::Request> sample(std::size_t count, Random& random) const = 0;
  /// In the slot from `from_s`, at a level of `vph`.
  virtual std::vector<Departure> departures(double from_s, double vph,
                                            const TrafficDay& day) const = 0;
  /// How many that comes to, on average.
  virtual double expected_trips(double from_s, double vph, const DemandProfile& profile) const {
    return vph * profile.at(from_s + kSlotS / 2) * kSlotS / 3600;
  }
  /// When traffic must begin for the roads to be full at the start of the run.
  virtual double begins_s() const { return -1800; }
};

std::unique_ptr<Demand> given_demand(std::shared_ptr<const DemandTable> table);

/// From the map alone, by a gravity model. Throws an InputError if no trip can be made on it.
std::unique_ptr<Demand> made_up_demand(const RoadLayout& layout, const Router& router);

/// The stream of one slot's draws.
Random slot_random(std::uint64_t seed, double from_s);
/// Up or down at random, so that it is right on average.
std::size_t whole_count(double count, Random& random);

}  // namespace roadsense::vehicles
