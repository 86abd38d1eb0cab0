#include "sim/traffic/vehicles/trip_timer.hpp"

#include <algorithm>

namespace roadsense {
namespace vehicles {

std::vector<TimedTrip> TripTimer::begin(std::span<const Vehicle> departing, std::size_t count) {
  std::vector<TimedTrip> trips;
  for (const Vehicle& vehicle : departing.first(std::min(count, departing.size()))) {
    if (vehicle.route.first == kNone) continue;
    std::vector<SegmentIndex> route{vehicle.route.first};
    for (const TurnIndex turn : vehicle.route.turns) route.push_back(layout_.turns[turn].to);
    under_way_[vehicle.trip] = {route};
    trips.push_back({vehicle.trip, std::move(route)});
  }
  return trips;
}

void TripTimer::note_passage(const Vehicle& vehicle) {
  const auto timed = under_way_.find(vehicle.trip);
  if (timed == under_way_.end()) return;
  UnderWay& trip = timed->second;
  if (trip.passed == trip.route.size() || trip.route[trip.passed++] != vehicle.segment)
    under_way_.erase(timed);
}

void TripTimer::note_end(const Vehicle& vehicle, double time_s, bool arrived) {
  auto timed = under_way_.extract(vehicle.trip);
  if (timed && arrived)
    arrivals_.push_back(
        {vehicle.trip, std::move(timed.mapped().route), time_s - vehicle.departure_s});
}

}  // namespace vehicles

}  // namespace roadsense
