#include "sim/engine/fleet.hpp"
#include "core/planning/policies/taxi.hpp"
#include "sim/engine/trips.hpp"
#include "sim/setup/bus_setup.hpp"

#include <algorithm>

namespace roadsense {
namespace {

std::unique_ptr<FleetFusion> make_fusion(const Setup& setup) {
  const Scenario& scenario = setup.scenario;
  std::size_t agents = 0;
  for (const FleetGroup& group : scenario.fleet) agents += group.agents;
  return scenario.fusion.make({setup.map->network, *setup.prior, agents,
                               scenario.model.window.value_or(0), scenario.radio,
                               scenario.time.step_s});
}

AgentSetting agent_setting(const Setup& setup, const PeerTable& heard_by_all) {
  const Scenario& scenario = setup.scenario;
  return {setup.map->network.size(), scenario.seed, !scenario.fusion.carries_trails, &heard_by_all};
}

}  // namespace

Fleet::Fleet(const Setup& setup, const Registry& registry, const OpenRoads& roads,
             TrafficSource& traffic)
    : setup_(setup),
      registry_(registry),
      roads_(roads),
      traffic_(traffic),
      policy_(setup.scenario.policy),
      starts_(setup.scenario.seed, "starts"),
      fusion_(make_fusion(setup)),
      heard_by_all_(setup.map->network.size()),
      newcomer_(agent_setting(setup, heard_by_all_)),
      stations_(setup, *fusion_) {
  for (std::size_t index = 0; index < setup.scenario.fleet.size(); ++index) {
    const FleetGroup& group = setup.scenario.fleet[index];
    trip_rules_.push_back(make_trip_rules(setup, group, roads));
    if (group.is_share_of_traffic()) {
      carried_groups_.push_back(index);
      continue;
    }
    if (group.follows_file()) {
      // They come and go, so they have not heard all that the others have.
      newcomer_.heard_by_all = nullptr;
      group.gtfs.empty() ? add_traces(index) : add_buses(index);
      newcomer_.heard_by_all = &heard_by_all_;
      continue;
    }
    for (std::size_t i = 0; i < group.agents; ++i) {
      give_policy(add(index, start_of(index, i < group.start.size() ? &group.start[i] : nullptr)));
    }
  }
  newcomer_.heard_by_all = nullptr;
  for (const Car& car : cars_) first_starts_.push_back(car.agent.vehicle.segment);
  form_teams();
  follow_traces(-setup.scenario.time.step_s, 0);
  carry(traffic.take_equipped());
  send_out_buses(0);
  for (Car& car : cars_) car.driven_m = 0;
}

std::vector<AgentId> Fleet::live() const {
  std::vector<AgentId> ids;
  for (const Car& car : cars_) {
    if (car.state.alive) ids.push_back(car.state.id);
  }
  return ids;
}

Point Fleet::place_of(AgentId id) const {
  const Vehicle& vehicle = cars_[id].agent.vehicle;
  return setup_.map->network.point_along(vehicle.segment, vehicle.share);
}

SegmentIndex Fleet::draw_start() {
  if (vacant_.empty()) vacant_.assign(roads_.main_part().begin(), roads_.main_part().end());
  if (vacant_.empty()) return 0;
  std::swap(vacant_[starts_.below(vacant_.size())], vacant_.back());
  const SegmentIndex start = vacant_.back();
  vacant_.pop_back();
  return roads_.is_closed(start) ? draw_start() : start;
}

SegmentIndex Fleet::start_of(std::size_t group, const SegmentName* named) {
  const std::optional<SegmentName>& depot = setup_.scenario.fleet[group].depot;
  if (named == nullptr) return depot ? depot->in(setup_.map->network) : draw_start();
  check_start(group, *named);
  return named->in(setup_.map->network);
}

void Fleet::check_start(std::size_t group, const SegmentName& start) const {
  if (!trip_rules_[group]) return;
  const SegmentIndex s = start.in(setup_.map->network);
  const Trip trip(trip_rules_[group], s);
  if (trip.cost_home(s) <= trip.budget().left) return;
  throw start.origin.error("a car that starts on '" + start.id +
                           "' cannot reach its depot within its budget");
}

Car& Fleet::add(std::size_t group, SegmentIndex start) {
  const Scenario& scenario = setup_.scenario;
  const double noise = scenario.fleet[group].noise_kmh;
  const double best_noise = best_sensor_noise_kmh(scenario);
  const auto id = static_cast<AgentId>(cars_.size());
  Vehicle vehicle{.id = id,
                  .segment = start,
                  .extra_noise_variance = noise * noise - best_noise * best_noise,
                  .drives = scenario.fleet[group].motion == Motion::drive,
                  .footprints = setup_.footprints[group].get(),
                  .radio_range_m = scenario.fleet[group].radio_range_m};
  if (trip_rules_[group]) vehicle.trip.emplace(trip_rules_[group], start);
  cars_.push_back({.agent = Agent(vehicle, fusion_->make_node(id), newcomer_),
                   .noise_kmh = noise,
                   .noise = Random(scenario.seed, "noise", id),
                   .outliers = Random(scenario.seed, "outliers", id),
                   .to_read = {{start, ToRead::kDetector}},
                   .state = {.id = id, .fleet_group = group, .coordinator = id, .path = {start}}});
  return cars_.back();
}

void Fleet::add_traces(std::size_t group) {
  for (Trace& trace : replay_.take_traces(group)) {
    Car& car = add(group, trace.back().seen.segment);
    car.to_read.clear();
    car.trace = std::move(trace);
  }
}

void Fleet::add_buses(std::size_t group) {
  const Timetable& timetable = *setup_.timetables[group];
  for (const std::size_t number :
       buses_of(setup_.scenario.fleet[group], timetable, setup_.scenario.seed)) {
    const Timetable::Bus& bus = timetable.buses[number];
    Car& car = add(group, bus.stretches.empty() ? 0 : bus.stretches.front().front().segment);
    car.bus = std::make_unique<BusDriver>(bus, Random(setup_.scenario.seed, "passengers", number));
    car.to_read.clear();
  }
}

void Fleet::give_policy(Car& car) {
  const PolicyChoice choice = setup_.scenario.fleet[car.state.fleet_group].policy.value_or(policy_);
  const Registry::Entry* entry = registry_.find(choice.name);
  if (entry == nullptr) throw InputError("there is no policy named '" + choice.name + "'");
  Settings settings = choice.settings;
  settings.fill_in(entry->parameters);
  const Fares fares = [this](Random& random) { return traffic_.draw_trip(random); };
  car.agent.set_policy(
      choice.name, choice.name == kTaxiPolicy ? make_taxi(settings, fares) : entry->make(settings));
  car.agent.vehicle.sees_truth = entry->sees_truth;
  car.state.coordinator = car.state.id;
}

/// From what all knew at the start: no radio has told of those that have joined or failed since.
void Fleet::form_teams() {
  teams_.clear();
  for (Car& car : cars_) {
    if (car.agent.policy() == nullptr) continue;
    auto& team = teams_[setup_.scenario.fleet[car.state.fleet_group].policy.value_or(policy_).name];
    const AgentId id = car.state.id;
    if (id < first_starts_.size()) {
      team.push_back({id, first_starts_[id]});
      car.agent.vehicle.team = &team;
      continue;
    }
    const SegmentIndex start = car.team.empty() ? car.agent.vehicle.segment : car.team.back().start;
    car.team = team;
    car.team.push_back({id, start});
    car.agent.vehicle.team = &car.team;
  }
}

void Fleet::follow_traces(double from_s, double until_s) {
  for (Car& car : cars_) {
    if (car.agent.policy() != nullptr || car.has_failed || car.is_carried || car.bus) continue;
    car.driven_m += follow_trace(car, setup_.map->network, from_s, until_s);
  }
}

std::vector<TrafficSource::Driver> Fleet::bus_drivers() {
  std::vector<TrafficSource::Driver> drivers;
  for (Car& car : cars_) {
    if (!car.bus || car.has_failed) continue;
    car.to_read.clear();
    if (car.under_way) drivers.push_back(bus_driver(car, roads_, setup_.map->network));
  }
  return drivers;
}

void Fleet::send_out_buses(double until_s) {
  for (Car& car : cars_) {
    if (!car.bus || car.has_failed || car.under_way) continue;
    // It sets out at the step that is nearest to its time.
    const auto start = car.bus->set_out(until_s + setup_.scenario.time.step_s / 2, roads_);
    if (!start) continue;
    car.under_way = true;
    car.agent.vehicle.segment = *start;
    car.agent.vehicle.share = 0;
  }
}

void Fleet::carry(const std::vector<EquippedDrive>& drives) {
  for (Car& car : cars_) {
    if (car.is_carried) car.to_read.clear();
  }
  for (const auto& [trip, share, drive, has_ended] : drives) {
    const std::vector<TimedPassage> passages = drive.passages.value_or(std::vector<TimedPassage>());
    const auto [entry, sets_out] = carried_.try_emplace(trip, cars_.size());
    Car& car =
        sets_out ? add(carried_groups_[share], drive.position.segment) : cars_[entry->second];
    if (has_ended) carried_.erase(entry);
    if (car.has_failed) continue;
    Vehicle& vehicle = car.agent.vehicle;
    AgentState& state = car.state;
    state.alive = !sets_out;
    state.start_share = !sets_out ? vehicle.share : passages.empty() ? drive.position.share : 0;
    state.path.clear();
    car.to_read.clear();
    for (const TimedPassage& passage : passages) {
      state.path.push_back(passage.segment);
      car.to_read.push_back({passage.segment, passage.speed_kmh});
    }
    if (!has_ended || state.path.empty()) state.path.push_back(drive.position.segment);
    vehicle.segment = drive.position.segment;
    vehicle.share = state.end_share = drive.position.share;
    car.is_carried = true;
    car.under_way = !has_ended;
    car.driven_m += metres_along(state, setup_.map->network);
  }
}

void Fleet::start_and_end_trips() {
  for (Car& car : cars_) {
    if (car.agent.policy() != nullptr || car.has_failed) continue;
    const bool was_alive = std::exchange(car.state.alive, car.under_way || !car.to_read.empty());
    if (was_alive && !car.state.alive && car.trace.empty() && (!car.bus || car.bus->is_done()))
      car.agent.forget_all();
  }
}

std::size_t Fleet::group_of(const event::Join& join, const Origin& origin) const {
  const std::vector<FleetGroup>& groups = setup_.scenario.fleet;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (!groups[i].follows_policy() || (!join.group.empty() && groups[i].name != join.group))
      continue;
    if (join.start) check_start(i, *join.start);
    return i;
  }
  throw origin.error(join.group.empty() ? "no agent can join a fleet in which none is steered"
                                        : "the fleet has no group '" + join.group + "' to join");
}

void Fleet::join(const event::Join& join, const Origin& origin) {
  const std::size_t group = group_of(join, origin);
  give_policy(add(group, start_of(group, join.start ? &*join.start : nullptr)));
  form_teams();
}

void Fleet::fail(AgentId id) {
  Car& car = cars_[id];
  car.has_failed = true;
  car.state = {.id = id,
               .alive = false,
               .fleet_group = car.state.fleet_group,
               .coordinator = id,
               .path = {car.agent.vehicle.segment}};
}

void Fleet::switch_policy(const PolicyChoice& choice) {
  policy_ = choice;
  for (Car& car : cars_) {
    if (car.agent.policy() && !setup_.scenario.fleet[car.state.fleet_group].policy)
      give_policy(car);
  }
  form_teams();
}

}  // namespace roadsense
