#include "sim/sumo_host/session.hpp"

#include <libsumo/libsumo.h>
#include <algorithm>
#include <utility>

#include "core/base/step_time.hpp"
#include "sim/traffic/vehicles/driving.hpp"

namespace roadsense::sumo {

using libsumo::Simulation;

Survey survey(const Launch& launch) {
  const Edges edges(launch.segments);
  constexpr std::size_t kMostEnds = 100'000;
  Random random(0, "surveyed trips");
  std::size_t seen = 0;
  Survey found;
  while (Simulation::getTime() < launch.start_s + launch.survey_s &&
         Simulation::getMinExpectedNumber() > 0) {
    const double time_s = Simulation::getTime() - launch.start_s;
    Simulation::step();
    for (const std::string& vehicle : Simulation::getDepartedIDList()) {
      if (time_s >= 0) {
        found.last_departure_s = time_s;
        found.trips_by_type[type_of(vehicle)] += 1;
        Route route = edges.route_of(vehicle);
        std::erase_if(route, [](const Edge* edge) { return !edge->is_segment(); });
        if (!route.empty()) {
          // A reservoir sample.
          const std::size_t place = ++seen <= kMostEnds ? seen - 1 : random.below(seen);
          found.trip_ends.resize(std::min(seen, kMostEnds));
          if (place < kMostEnds)
            found.trip_ends[place] = {route.front()->segment, route.back()->segment};
        }
      }
      libsumo::Vehicle::remove(vehicle);
    }
  }
  return found;
}

Session::Session(Launch launch)
    : launch_(std::move(launch)),
      step_s_(Simulation::getDeltaT()),
      now_s_(Simulation::getTime() - launch_.start_s) {
  if (!has_reached(0, now_s_)) {
    throw std::runtime_error("it begins " + std::to_string(std::lround(now_s_)) +
                             " s after the run does; set time.start");
  }
  const std::vector<double> zeros(edges_.segments());
  counts_ = {{zeros, zeros, zeros}, {{}, zeros, zeros}};
  // Those of a saved state.
  for (const std::string& vehicle : libsumo::Vehicle::getIDList()) depart(vehicle);
  tally_.trips = 0;
  for (auto& [number, trip] : trips_) trip.departure_s = now_s_ - step_s_;
}

Report Session::follow(Order order) {
  apply(order);
  for (; !has_reached(now_s_, order.until_s); step()) {
    if (std::vector<AgentId> ids = fleet_.needing_turns(); !ids.empty())
      return {now_s_, std::move(ids)};
  }
  if (order.trips_to_time > 0)
    return {.now_s = now_s_, .timed_from_now = begin_timing(order.trips_to_time)};
  Report report{now_s_, {}, counts_.all, counts_.passed, tally_};
  if (!order.ends_step) return report;
  for (auto& [number, trip] : trips_) tell_of_sensor(number, trip, false);
  report.cars = fleet_.end_step();
  report.equipped = std::exchange(equipped_, {});
  std::ranges::sort(report.equipped, {}, &EquippedReport::trip);
  report.timed_arrivals = std::exchange(timed_arrivals_, {});
  return report;
}

void Session::apply(Order& order) {
  for (const auto& [s, share] : order.limits) {
    for (std::size_t lane = 0; lane < edges_[s].limits.size(); ++lane)
      libsumo::Lane::setMaxSpeed(edges_[s].lane(lane), share * edges_[s].limits[lane]);
  }
  for (const auto& [s, closed] : order.closures) rerouting_.set_closed(s, closed);
  rerouting_.set_present(order.present_kmh);
  if (!order.map_kmh.empty()) rerouting_.set_map(std::move(order.map_kmh));
  if (!order.closures.empty()) {
    for (auto& [number, trip] : trips_) divert(trip);
  }
  for (const Steering& steering : order.steering) fleet_.steer(steering);
}

void Session::step() {
  if (rerouting_.has_map() && has_reached(now_s_, guidance_s_)) {
    guidance_s_ = now_s_ + vehicles::kGuidanceS;
    for (auto& [number, trip] : trips_) {
      if (!trip.is_guided || trip.cut_s > 0) continue;
      rerouting_.guide(trip.track, vehicles::kLeastSavingS);
      divert(trip);
    }
  }
  const double counts = has_reached(now_s_, 0) ? 1 : 0;
  Simulation::step();
  for (const std::string& vehicle : Simulation::getStartingTeleportIDList()) {
    if (fleet_.teleported(vehicle)) tally_.sensor_teleports += counts;
    const auto number = number_of_.find(vehicle);
    if (number == number_of_.end()) continue;
    Track& track = trips_.at(number->second).track;
    track.lose();
    tally_.teleports += counts;
    if (track.has_sensor()) tally_.sensor_teleports += counts;
  }
  const std::vector<std::string> arrivals = Simulation::getArrivedIDList();
  for (const std::string& vehicle : arrivals) {
    if (!fleet_.arrived(vehicle, step_s_)) arrive(vehicle);
  }
  tally_.sensor_teleports += static_cast<double>(fleet_.advance(step_s_));
  for (auto& [number, trip] : trips_) {
    // The model's own devices and rerouters know nothing of the closures.
    const std::size_t changes = trip.track.changes();
    const bool was_lost = trip.track.is_lost();
    trip.track.advance(step_s_);
    if (rerouting_.has_closures() &&
        (trip.track.look_at_route() || trip.track.changes() != changes || was_lost))
      divert(trip);
  }
  for (const std::string& vehicle : Simulation::getDepartedIDList()) {
    if (std::ranges::count(arrivals, vehicle) == 0 && !fleet_.departed(vehicle)) depart(vehicle);
  }
  for (auto& [number, timing] : timings_) {
    if (std::isnan(timing.from_s) &&
        trips_.at(number).track.ahead().size() <= timing.told.route.size())
      timing.from_s = now_s_;
  }
  tally_.driving_s += counts * step_s_ *
                      static_cast<double>(trips_.size() + Simulation::getPendingVehicles().size());
  now_s_ = Simulation::getTime() - launch_.start_s;
}

/// One that was to start on a closed road starts where its way would have left that.
bool Session::sets_out_further_on(const std::string& vehicle) {
  const Route route = edges_.route_of(vehicle);
  const auto first = route.begin() + std::max(libsumo::Vehicle::getRouteIndex(vehicle), 0);
  const auto open = std::find_if(first, route.end(),
                                 [&](const Edge* edge) { return !rerouting_.is_closed(*edge); });
  if (open == first) return false;
  const std::string type = type_of(vehicle);
  libsumo::Vehicle::remove(vehicle);
  if (open == route.end()) {
    tally_.trips += 1;
    tally_.removals += 1;
  } else {
    const std::string name = vehicle + ".diverted";
    libsumo::Route::add(name, ids_of({open, route.end()}));
    libsumo::Vehicle::add(name, name, type, "now", "best");
  }
  return true;
}

void Session::depart(const std::string& vehicle) {
  if (rerouting_.has_closures() && sets_out_further_on(vehicle)) return;
  number_of_[vehicle] = departures_;
  Trip& trip =
      trips_.emplace(departures_++, Trip{Track(vehicle, edges_, &counts_), now_s_}).first->second;
  if (has_reached(now_s_, 0)) tally_.trips += 1;
  if (launch_.guided > 0 || !launch_.equipped.empty()) {
    // By its id, so that it draws the same lots whatever the fleet does.
    Random lots(launch_.seed, vehicle);
    trip.is_guided = lots.uniform() < launch_.guided;
    equip(trip, lots.uniform());
  }
  if (trip.is_guided && rerouting_.has_map()) {
    if (libsumo::Vehicle::getParameter(vehicle, "has.rerouting.device") == "true")
      libsumo::Vehicle::setParameter(vehicle, "device.rerouting.period", "0");
    rerouting_.guide(trip.track, 0);
  }
  divert(trip);
}

void Session::equip(Trip& trip, double lot) const {
  const std::string type = type_of(trip.track.id());
  for (; trip.group < launch_.equipped.size(); ++trip.group) {
    const Equipment& group = launch_.equipped[trip.group];
    if (!group.types.empty() && std::ranges::count(group.types, type) == 0) continue;
    if ((lot -= group.share) < 0) return trip.track.add_sensor();
  }
}

void Session::divert(Trip& trip) {
  if (rerouting_.has_closures() && !trip.track.is_lost())
    trip.cut_s += rerouting_.divert(trip.track, trip.is_guided && rerouting_.has_map());
}

void Session::arrive(const std::string& vehicle) {
  const auto named = number_of_.extract(vehicle);
  if (!named) return;
  const std::uint64_t number = named.mapped();
  Trip& trip = trips_.at(number);
  const bool is_removed = trip.cut_s > 0 || trip.track.is_lost();
  trip.track.arrive(step_s_);
  tell_of_sensor(number, trip, true);
  if (auto timing = timings_.extract(number); timing &&
                                              timing.mapped().changes == trip.track.changes() &&
                                              now_s_ > timing.mapped().from_s) {
    timing.mapped().told.time_s = now_s_ - timing.mapped().from_s;
    timed_arrivals_.push_back(std::move(timing.mapped().told));
  }
  // To be taken off the road must not count as time saved.
  tally_.driving_s += trip.cut_s;
  if (has_reached(trip.departure_s, 0)) {
    (is_removed ? tally_.removals : tally_.arrivals) += 1;
    if (!is_removed) tally_.trip_time_s += now_s_ - trip.departure_s;
  }
  trips_.erase(number);
}

void Session::tell_of_sensor(std::uint64_t number, Trip& trip, bool has_ended) {
  if (!trip.track.has_sensor()) return;
  if (const auto position = trip.track.position())
    equipped_.push_back({number, trip.group, *position, trip.track.take_passages(), has_ended});
}

/// SUMO knows a route only once the vehicle has set out, so the newest are timed from their next
/// edge.
std::vector<TimedTrip> Session::begin_timing(std::size_t count) {
  std::vector<TimedTrip> begun;
  for (auto entry = trips_.rbegin();
       entry != trips_.rend() && entry->first >= timed_until_ && begun.size() < count; ++entry) {
    Track& track = entry->second.track;
    track.look_at_route();
    const auto rest = track.ahead().subspan(1);
    if (track.is_lost() || rest.empty() || !std::ranges::all_of(rest, &Edge::is_segment) ||
        !libsumo::Vehicle::getNextStops(track.id()).empty())
      continue;
    TimedTrip& told = begun.emplace_back(TimedTrip{entry->first});
    for (const Edge* edge : rest) told.route.push_back(edge->segment);
    timings_[told.trip] = {told, track.changes()};
  }
  timed_until_ = departures_;
  return begun;
}

}  // namespace roadsense::sumo
