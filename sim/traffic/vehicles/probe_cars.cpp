#include "sim/traffic/vehicles/probe_cars.hpp"

#include "sim/traffic/vehicles/driving.hpp"
#include "sim/traffic/vehicles/signals.hpp"

#include <utility>

namespace roadsense::vehicles {

ProbeCars::Car ProbeCars::car_at(AgentId id, RoadPosition position, double from_s) const {
  if (id < cars_.size() && cars_[id].segment == position.segment) return cars_[id];
  const Road& road = plan_.layout.roads[position.segment];
  return {position.segment, from_s - position.share * road.length_m / road.cruise, road.cruise};
}

double ProbeCars::ready_s(const Car& car, TurnIndex turn) const {
  const double exit = turn == kNone ? 0 : plan_.layout.turns[turn].speed;
  return car.entered_s + queues_.crossing_s(car.segment, car.entry_speed, exit, 1);
}

void ProbeCars::look_ahead(Car& car) const {
  if (car.entered_s > queues_.now_s() || car.clear_s < HUGE_VAL) return;
  if (!car.leader_s) car.leader_s = log_.last_entry_s(car.segment, car.entered_s);
  const double leader_left_s = log_.exit_s(car.segment, *car.leader_s);
  if (leader_left_s == HUGE_VAL || queues_.is_blocked(car.segment)) return;

  // It has not chosen its turn yet, so it waits as those do who take the main one.
  const Road& road = plan_.layout.roads[car.segment];
  const double free_s = ready_s(car, road.main_turn);
  car.clear_s = std::max(free_s, leader_left_s + road.headway_s / road.lanes);
  if (road.main_turn == kNone) return;
  if (const std::uint32_t signal = plan_.layout.turns[road.main_turn].signal; signal != kNone) {
    car.clear_s = std::max(car.clear_s, green_from(plan_.signals[signal], car.clear_s).from_s);
  } else {
    car.clear_s += plan_.line_wait_s[road.main_turn];
  }
}

bool ProbeCars::reaches_junction(AgentId id, RoadPosition position, double from_s) const {
  Car car = car_at(id, position, from_s);
  look_ahead(car);
  return car.clear_s < queues_.now_s();
}

Drive ProbeCars::drive(AgentId id, RoadPosition position, double from_s,
                       const TrafficSource::Turn& turn) {
  const RoadLayout& layout = plan_.layout;
  cars_.resize(std::max<std::size_t>(cars_.size(), id + 1));
  Car& car = cars_[id] = car_at(id, position, from_s);
  std::vector<TimedPassage> passages;
  for (look_ahead(car); car.clear_s < queues_.now_s(); look_ahead(car)) {
    const Road& road = layout.roads[car.segment];
    const auto next = turn(std::max(car.clear_s - from_s, 0.0));
    const TurnIndex taken = next ? layout.turn_between(car.segment, next->segment) : road.main_turn;
    const double free_s = ready_s(car, taken);
    const double left_s = std::max({car.clear_s, free_s, from_s});
    if (std::exchange(car.is_timed, false))
      passages.push_back(
          {car.segment,
           kKmh * road.length_m / time_on_s(road.length_m, car.entered_s, free_s, left_s)});
    if (!next) break;

    const Turn& way = layout.turns[taken];
    const double line_speed =
        left_s > free_s + road.headway_s
            ? kStartingSpeed
            : std::min<double>(way.speed, speed_after(car.entry_speed, road.length_m));
    const double entry =
        std::min<double>(speed_after(line_speed, way.length_m), layout.roads[next->segment].cruise);
    // It halts at the segment's start, and then pulls out behind those who have come meanwhile.
    car = {.segment = next->segment,
           .entered_s = left_s + 2 * way.length_m / (line_speed + entry) + next->halt_s,
           .entry_speed = next->halt_s > 0 ? kStartingSpeed : entry,
           .is_timed = true};
    position = {next->segment, 0};
  }
  if (!car.is_timed) return passages.empty() ? Drive{position} : Drive{position, passages};

  const Road& road = layout.roads[car.segment];
  double queued = 0;
  queues_.for_each_on(car.segment, [&](const Vehicle& other, double /*metres*/) {
    queued += other.entered_s <= car.entered_s ? 1 : 0;
  });
  const double free =
      (queues_.now_s() - car.entered_s) / (ready_s(car, road.main_turn) - car.entered_s);
  position.share =
      std::max(position.share, std::min(free, 1 - queued / (road.lanes * road.places)));
  return {position, passages};
}

}  // namespace roadsense::vehicles
