#include "sim/sumo_host/fleet_cars.hpp"

#include <libsumo/libsumo.h>
#include <algorithm>
#include <utility>

namespace roadsense::sumo {
namespace {

constexpr const char* kFleetType = "roadsense";
constexpr double kStanding = 0.1;

/// How far the car may drive before it must know its next turn.
double undecided_m(const Track& track, double speed) {
  constexpr double kBraking = 4;
  constexpr double kReactionS = 2;
  constexpr double kMarginM = 10;
  constexpr double kLaneChangeM = 100;
  const auto ahead = track.ahead();
  double metres = std::max(track.left_m(), 0.0);
  for (const Edge* edge : ahead.subspan(1)) metres += edge->length_m;
  return metres - speed * (kReactionS + speed / (2 * kBraking)) - kMarginM -
         (ahead.back()->limits.size() > 1 ? kLaneChangeM : 0);
}

void halt_on(const std::string& vehicle, const Edge& edge, double halt_s) {
  constexpr double kShortestM = 30;
  if (edge.length_m < kShortestM) return;
  for (std::size_t lane = 0; lane < edge.limits.size(); ++lane) {
    try {
      return libsumo::Vehicle::setStop(vehicle, edge.id, edge.length_m / 2, static_cast<int>(lane),
                                       halt_s);
    } catch (const libsumo::TraCIException&) {
      // The lane is a pavement, or the stop too near to brake for.
    }
  }
}

/// Whether it stands at the end of a lane from which its turn cannot be made.
bool is_in_wrong_lane(const Track& track) {
  constexpr double kAtLineM = 3;
  if (track.is_lost() || track.speed() > 0 || track.ahead().size() < 2 || track.left_m() < 0 ||
      track.left_m() > kAtLineM)
    return false;
  return std::ranges::none_of(libsumo::Lane::getLinks(libsumo::Vehicle::getLaneID(track.id())),
                              [&](const libsumo::TraCIConnection& link) {
                                return libsumo::Lane::getEdgeID(link.approachedLane) ==
                                       track.ahead()[1]->id;
                              });
}

/// Whether it stands in or just before a junction, with no red light to wait for.
bool stands_at_junction(const Track& track) {
  constexpr double kNearM = 30;
  constexpr double kQueueM = 100;
  if (track.is_lost() || track.speed() > kStanding || track.left_m() > kNearM ||
      libsumo::Vehicle::getStopState(track.id()) != 0)
    return false;
  const auto signals = libsumo::Vehicle::getNextTLS(track.id());
  return signals.empty() || signals.front().dist > kQueueM ||
         std::string_view("ryu").find(signals.front().state) == std::string_view::npos;
}

}  // namespace

void FleetCars::steer(const Steering& steering) {
  Car& car = cars_[steering.id];
  try {
    switch (steering.kind) {
      case Steering::Kind::enter:
        return enter(steering.id, steering.position);
      case Steering::Kind::turn:
        return turn(car, edges_[steering.position.segment], steering.halt_s);
      case Steering::Kind::stay:
        car.stays = true;
        return;
      case Steering::Kind::leave:
        take_off_road(car);
        cars_.erase(steering.id);
    }
  } catch (const libsumo::TraCIException&) {
    // The model itself has barred that way for now. The car sets out again in the next step.
    take_off_road(car);
  }
}

void FleetCars::enter(AgentId id, RoadPosition position) {
  if (entries_ == 0) {
    libsumo::VehicleType::copy("DEFAULT_VEHTYPE", kFleetType);
    libsumo::VehicleType::setVehicleClass(kFleetType, "passenger");
    libsumo::VehicleType::setParameter(kFleetType, "has.rerouting.device", "false");
  }
  const std::string name = kFleetType + ('.' + std::to_string(entries_++));
  const Edge& edge = edges_[position.segment];
  libsumo::Route::add(name, {edge.id});
  libsumo::Vehicle::add(name, name, kFleetType, "now", "best",
                        std::to_string(std::max(position.share * edge.length_m - 0.1, 0.0)));
  cars_[id].vehicle = name;
  agent_of_[name] = id;
}

void FleetCars::turn(Car& car, const Edge& next, double halt_s) {
  if (car.vehicle.empty()) return;
  std::vector<std::string> route =
      car.track ? ids_of(car.track->ahead()) : libsumo::Vehicle::getRoute(car.vehicle);
  route.push_back(next.id);
  libsumo::Vehicle::setRoute(car.vehicle, route);
  if (halt_s > 0) halt_on(car.vehicle, next, halt_s);
  if (car.track) car.track->look_at_route();
}

void FleetCars::take_off_road(Car& car) {
  if (car.vehicle.empty()) return;
  agent_of_.erase(car.vehicle);
  try {
    libsumo::Vehicle::remove(std::exchange(car.vehicle, {}));
  } catch (const libsumo::TraCIException&) {
    // SUMO has given up waiting for room to put it on the road.
  }
}

std::vector<AgentId> FleetCars::needing_turns() const {
  std::vector<AgentId> ids;
  for (const auto& [id, car] : cars_) {
    if (!car.vehicle.empty() && car.track && !car.stays && !car.track->is_lost() &&
        undecided_m(*car.track, car.track->speed()) <= 0)
      ids.push_back(id);
  }
  return ids;
}

std::vector<CarReport> FleetCars::end_step() {
  std::vector<CarReport> reports;
  for (auto& [id, car] : cars_) {
    if (!car.track && !car.vehicle.empty()) {
      try {
        libsumo::Vehicle::getRouteID(car.vehicle);
      } catch (const libsumo::TraCIException&) {
        take_off_road(car);
      }
    }
    CarReport& report =
        reports.emplace_back(CarReport{id, !car.vehicle.empty(), car.vehicle.empty() ? 1.0 : 0});
    car.stays = false;
    if (!car.track) continue;
    Track& track = *car.track;
    report.passages = track.take_passages();
    if (!report.is_on_road) continue;
    if (track.ahead().size() == 1) report.share = track.position().value_or(RoadPosition{}).share;
    constexpr double kFastestDriver = 1.2;
    const double speed = kFastestDriver * track.ahead().back()->top_speed();
    report.free_s = undecided_m(track, speed) / speed;
  }
  std::erase_if(cars_, [](const auto& entry) { return entry.second.vehicle.empty(); });
  return reports;
}

FleetCars::Car* FleetCars::car_of(const std::string& vehicle) {
  const auto found = agent_of_.find(vehicle);
  return found == agent_of_.end() ? nullptr : &cars_.at(found->second);
}

bool FleetCars::departed(const std::string& vehicle) {
  Car* car = car_of(vehicle);
  if (car != nullptr) car->track.emplace(vehicle, edges_, nullptr).add_sensor();
  return car != nullptr;
}

bool FleetCars::teleported(const std::string& vehicle) {
  Car* car = car_of(vehicle);
  if (car != nullptr && car->track) car->track->lose();
  return car != nullptr;
}

bool FleetCars::arrived(const std::string& vehicle, double step_s) {
  Car* car = car_of(vehicle);
  if (car == nullptr) return false;
  if (car->track) car->track->arrive(step_s);
  agent_of_.erase(vehicle);
  car->vehicle.clear();
  return true;
}

std::size_t FleetCars::advance(double step_s) {
  std::size_t lifted = 0;
  for (auto& [id, car] : cars_) {
    if (!car.track || car.vehicle.empty()) continue;
    car.track->advance(step_s);
    // SUMO's drivers never back up or squeeze past. So a turn that few make, between junctions that
    // lie close together, can lock them for good.
    constexpr double kLongStandS = 30;
    if (car.track->speed() > kStanding) car.stood_s = 0;
    if (stands_at_junction(*car.track) && (car.stood_s += step_s) >= kLongStandS) {
      take_off_road(car);
      ++lifted;
      continue;
    }
    // A bus lane may lie between it and its turn. It then cuts across, or it would block the road.
    const Edge* edge = car.track->ahead().front();
    if (car.cuts_across == nullptr && is_in_wrong_lane(*car.track)) {
      car.cuts_across = edge;
      libsumo::Vehicle::setVehicleClass(car.vehicle, "ignoring");
    } else if (car.cuts_across != nullptr && car.cuts_across != edge) {
      car.cuts_across = nullptr;
      libsumo::Vehicle::setVehicleClass(car.vehicle, "passenger");
    }
  }
  return lifted;
}

}  // namespace roadsense::sumo
