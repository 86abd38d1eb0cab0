#include "sim/traffic/vehicles/route_choice.hpp"

#include <numeric>
#include <utility>

#include "core/base/parallel.hpp"
#include "sim/traffic/vehicles/driving.hpp"

namespace roadsense::vehicles {
namespace {

/// Of the drivers, those who look at the present travel times.
constexpr double kInformedShare = 0.4;
/// They look for another way if the queues ahead come to this long, and to this share of the way.
constexpr double kLongDelayS = 120;
constexpr double kLongDelayShare = 0.3;
/// Any driver does, after standing for this long.
constexpr double kLongStandS = 120;

std::span<const TurnIndex> rest_of_route(const Vehicle& vehicle) {
  return std::span(vehicle.route.turns).subspan(vehicle.turns_made);
}

double cost_along(std::span<const TurnIndex> turns, std::span<const float> costs_s) {
  double sum_s = 0;
  for (const TurnIndex turn : turns) sum_s += costs_s[turn];
  return sum_s;
}

}  // namespace

RouteChoice::RouteChoice(const TrafficPlan& plan, LaneQueues& queues)
    : plan_(plan),
      queues_(queues),
      closed_(layout_.roads.size()),
      recent_(closed_.size()),
      queue_s_(closed_.size()) {}

void RouteChoice::by_habit(std::span<Vehicle> vehicles, std::span<const TripEnd> origins) const {
  const std::size_t habits = plan_.habits_s.size();
  for (std::size_t habit = 0; habit < habits; ++habit) {
    std::vector<Vehicle*> drivers;
    std::vector<Router::Request> requests;
    for (std::size_t i = 0; i < vehicles.size(); ++i) {
      if (vehicles[i].trip % habits != habit) continue;
      drivers.push_back(&vehicles[i]);
      requests.push_back({origins[i], vehicles[i].destination});
    }
    std::vector<Route> routes = plan_.router.routes(requests, plan_.habits_s[habit]);
    for (std::size_t i = 0; i < routes.size(); ++i) drivers[i]->route = std::move(routes[i]);
  }
}

void RouteChoice::note_passage(const Vehicle& vehicle, double left_s) {
  recent_[vehicle.segment].sum_s += static_cast<float>(left_s - vehicle.ready_s);
  recent_[vehicle.segment].count += 1;
}

std::vector<float> RouteChoice::present_costs_s(bool by_map) const {
  std::vector<float> costs_s(layout_.turns.size());
  parallel_each(costs_s.size(), [&](TurnIndex turn) {
    const Turn& way = layout_.turns[turn];
    const float free_s = plan_.free_s[turn];
    // A map's speeds hold the waits at the lines, but not the way across a junction.
    costs_s[turn] =
        closed_[way.to] ? INFINITY
        : by_map ? std::max(free_s, map_s_[way.to] + way.length_m / layout_.roads[way.to].cruise)
                 : free_s + plan_.line_wait_s[turn] + queue_s_[way.to];
  });
  return costs_s;
}

void RouteChoice::set_map(std::span<const double> speeds_kmh) {
  constexpr double kSlowestKmh = 1;
  map_s_.resize(speeds_kmh.size());
  for (SegmentIndex s = 0; s < map_s_.size(); ++s) {
    map_s_[s] = static_cast<float>(
        kKmh * layout_.roads[s].length_m /
        std::fmax(std::isnan(speeds_kmh[s]) ? plan_.empty_kmh[s] : speeds_kmh[s], kSlowestKmh));
  }
}

void RouteChoice::guide(std::span<Vehicle> setting_out) {
  std::vector<VehicleIndex> on_road;
  std::vector<Vehicle*> waiting;
  std::vector<Router::Request> requests;
  for (VehicleIndex v = 0; v < queues_.vehicles().size(); ++v) {
    const Vehicle& vehicle = queues_[v];
    if (!follows_map(vehicle) || vehicle.lane == kNone || vehicle.next_turn() == kNone) continue;
    on_road.push_back(v);
    requests.push_back(request_of(vehicle, vehicle.segment));
  }
  for (Vehicle& vehicle : setting_out) {
    if (!follows_map(vehicle) || vehicle.route.first == kNone) continue;
    waiting.push_back(&vehicle);
    requests.push_back(request_of(vehicle, vehicle.route.first));
  }
  if (requests.empty()) return;
  const std::vector<float> costs_s = present_costs_s(true);
  std::vector<Route> routes = plan_.router.routes(requests, costs_s);
  for (std::size_t i = 0; i < on_road.size(); ++i) take_if_quicker(on_road[i], routes[i], costs_s);
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    if (Route& route = routes[on_road.size() + i]; route.first != kNone)
      waiting[i]->route = std::move(route);
  }
}

void RouteChoice::take_if_quicker(VehicleIndex v, const Route& route,
                                  std::span<const float> costs_s) {
  const double saving_s =
      cost_along(rest_of_route(queues_[v]), costs_s) - cost_along(route.turns, costs_s);
  if (route.first != kNone && (saving_s > kLeastSavingS || queues_[v].is_cut_off))
    queues_.redirect(v, route.turns, false);
}

void RouteChoice::review() {
  const double now_s = queues_.now_s();
  parallel_each(queue_s_.size(), [&](SegmentIndex s) {
    const Road& road = layout_.roads[s];
    const Delays recent = std::exchange(recent_[s], {});
    double delay_s = recent.count > 0 ? recent.sum_s / recent.count : 0;
    // Where few have left, the wait of those still there tells more.
    queues_.for_each_on(s, [&](const Vehicle& vehicle, double /*metres*/) {
      if (now_s - vehicle.ready_s > kLongStandS)
        delay_s = std::max(delay_s, now_s - vehicle.ready_s);
    });
    delay_s += queues_.crossing_s(s, road.cruise, road.cruise, 1) - road.length_m / road.cruise;
    queue_s_[s] = static_cast<float>(
        std::max(0.0, delay_s - (road.main_turn == kNone ? 0 : plan_.line_wait_s[road.main_turn])));
  });

  std::vector<VehicleIndex> looking;
  std::vector<Router::Request> requests;
  for (VehicleIndex v = 0; v < queues_.vehicles().size(); ++v) {
    const Vehicle& vehicle = queues_[v];
    const bool is_stuck = now_s - vehicle.ready_s > kLongStandS;
    if (vehicle.lane == kNone || vehicle.next_turn() == kNone || follows_map(vehicle) ||
        !(is_stuck || vehicle.lot < kInformedShare))
      continue;
    double delay_s = 0;
    for (const TurnIndex turn : rest_of_route(vehicle)) delay_s += queue_s_[layout_.turns[turn].to];
    if (!is_stuck &&
        delay_s < std::max(kLongDelayS,
                           kLongDelayShare * cost_along(rest_of_route(vehicle), plan_.free_s)))
      continue;
    looking.push_back(v);
    requests.push_back(request_of(vehicle, vehicle.segment));
  }
  if (looking.empty()) return;
  const std::vector<float> costs_s = present_costs_s(false);
  const std::vector<Route> routes = plan_.router.routes(requests, costs_s);
  for (std::size_t i = 0; i < routes.size(); ++i) take_if_quicker(looking[i], routes[i], costs_s);
}

void RouteChoice::set_closed(SegmentIndex segment, bool closed) {
  if (closed_[segment] != closed) closed ? ++closures_ : --closures_;
  closed_[segment] = closed;
}

std::span<const TurnIndex> RouteChoice::up_to_closure(std::span<const TurnIndex> turns) const {
  return {turns.begin(), std::ranges::find_if(turns, [&](TurnIndex turn) {
            return closed_[layout_.turns[turn].to];
          })};
}

bool RouteChoice::meets_closure(std::span<const TurnIndex> turns) const {
  return up_to_closure(turns).size() < turns.size();
}

Router::Request RouteChoice::request_of(const Vehicle& vehicle, SegmentIndex from) const {
  if (vehicle.destination >= closed_.size() || !closed_[vehicle.destination])
    return {from, vehicle.destination};
  const std::span<const TurnIndex> rest = rest_of_route(vehicle);
  const auto last = std::find_if(rest.rbegin(), rest.rend(),
                                 [&](TurnIndex turn) { return !closed_[layout_.turns[turn].to]; });
  return {from, last == rest.rend() ? from : layout_.turns[*last].to};
}

void RouteChoice::divert_on_road() {
  for (const bool by_map : {false, true}) divert_on_road(by_map);
}

void RouteChoice::divert_on_road(bool by_map) {
  std::vector<VehicleIndex> affected;
  std::vector<Router::Request> requests;
  for (VehicleIndex v = 0; v < queues_.vehicles().size(); ++v) {
    const Vehicle& vehicle = queues_[v];
    if (vehicle.segment == kNone || follows_map(vehicle) != by_map ||
        !meets_closure(rest_of_route(vehicle)))
      continue;
    affected.push_back(v);
    requests.push_back(request_of(vehicle, vehicle.segment));
  }
  if (affected.empty()) return;
  std::vector<Route> routes = plan_.router.routes(requests, present_costs_s(by_map));
  for (std::size_t i = 0; i < routes.size(); ++i) {
    const bool is_cut_off = routes[i].first == kNone;
    if (is_cut_off) {
      const std::span<const TurnIndex> open = up_to_closure(rest_of_route(queues_[affected[i]]));
      routes[i].turns.assign(open.begin(), open.end());
    }
    queues_.redirect(affected[i], routes[i].turns, is_cut_off);
  }
}

void RouteChoice::divert(std::span<Vehicle> waiting) const {
  if (closures_ == 0) return;
  for (const bool by_map : {false, true}) divert(waiting, by_map);
}

void RouteChoice::divert(std::span<Vehicle> waiting, bool by_map) const {
  std::vector<Vehicle*> affected;
  std::vector<Router::Request> requests;
  for (Vehicle& vehicle : waiting) {
    Route& route = vehicle.route;
    if (route.first == kNone || follows_map(vehicle) != by_map ||
        !(closed_[route.first] || meets_closure(route.turns)))
      continue;
    // One that was to start on a closed road starts where its way would have left that.
    const auto open = std::ranges::find_if(
        route.turns, [&](TurnIndex turn) { return !closed_[layout_.turns[turn].to]; });
    if (closed_[route.first] && open == route.turns.end()) {
      route = {};
      continue;
    }
    affected.push_back(&vehicle);
    requests.push_back(
        request_of(vehicle, closed_[route.first] ? layout_.turns[*open].to : route.first));
  }
  if (affected.empty()) return;
  std::vector<Route> routes = plan_.router.routes(requests, present_costs_s(by_map));
  for (std::size_t i = 0; i < routes.size(); ++i) affected[i]->route = std::move(routes[i]);
}

}  // namespace roadsense::vehicles
