#include "sim/engine/planning.hpp"

#include "core/base/interrupt.hpp"
#include "core/base/parallel.hpp"

namespace roadsense {
namespace {

void record(const Outbox& outbox, Fleet& fleet, AgentId leader, PlanningTally& tally) {
  for (const Outbox::JointSearch& search : outbox.searches) {
    ++tally.group_sizes[search.members.size()];
    tally.capped_searches += search.capped ? 1 : 0;
    for (const AgentId member : search.members) {
      if (member < fleet.size()) fleet[member].state.coordinator = leader;
    }
  }
}

}  // namespace

Planning::Planning(const CommonKnowledge& common, const FleetBeliefs& beliefs, Fleet& fleet,
                   RoadSigns& signs, TrafficSource& traffic, std::span<const double> truth)
    : common_(common),
      beliefs_(beliefs),
      fleet_(fleet),
      signs_(signs),
      traffic_(traffic),
      truth_(truth),
      views_(fleet.size()) {
  for (const AgentId id : fleet.live()) {
    Vehicle& vehicle = fleet[id].agent.vehicle;
    if (vehicle.trip) vehicle.trip->begin_step(common.time_s, vehicle.segment, vehicle.share);
  }
}

const AgentView& Planning::view_of(AgentId id) {
  const Belief* belief = beliefs_.belief_of(id);
  if (belief == nullptr) throw InputError("there is no working agent " + std::to_string(id));
  std::optional<LocalAgentView>& view = views_[id];
  if (view) return *view;
  Agent& agent = fleet_[id].agent;
  signs_.show_to(agent, common_.time_s);
  const AgentView& made =
      view.emplace(common_, agent.vehicle, agent.peers, *belief, beliefs_.map_of(id),
                   agent.vehicle.sees_truth ? truth_ : std::span<const double>());
  if (!is_legal(made, agent.vehicle.walk)) agent.vehicle.walk.clear();
  return made;
}

bool Planning::reaches_junction(AgentId id) const {
  const Vehicle& vehicle = fleet_[id].agent.vehicle;
  if (is_parked(vehicle)) return false;
  return !vehicle.drives || traffic_.reaches_junction(id, {vehicle.segment, vehicle.share});
}

void Planning::check(const std::map<AgentId, Walk>& moves, const std::set<AgentId>& silent) {
  for (const AgentId id : silent) view_of(id);
  for (const auto& [id, walk] : moves) {
    const AgentView& view = view_of(id);
    const std::string agent = "agent " + std::to_string(id);
    if (fleet_[id].agent.policy() == nullptr)
      throw InputError(agent + " follows a recorded trace or a timetable");
    if (is_legal(view, walk)) continue;
    throw InputError(agent + " was given an illegal walk from '" +
                     common_.network.segment(view.segment()).id + "'");
  }
}

void Planning::act(const std::map<AgentId, Walk>& moves, const std::set<AgentId>& silent,
                   Exchange& exchange, PlanningTally& tally) {
  const std::span<const AgentId> live = exchange.live();
  std::vector<std::optional<Outbox>> proposals(live.size());
  parallel_for(live.size(), [&](std::size_t i) {
    Policy* policy = fleet_[live[i]].agent.policy();
    const bool decides = policy != nullptr && !moves.contains(live[i]);
    fleet_[live[i]].agent.vehicle.is_silent =
        silent.contains(live[i]) || (decides && !policy->speaks(view_of(live[i])));
    if (!decides || !reaches_junction(live[i])) return;
    policy->propose(view_of(live[i]), proposals[i].emplace());
  });
  for (std::size_t i = 0; i < live.size(); ++i) {
    if (auto& proposal = proposals[i]) exchange.send_notes(live[i], std::move(proposal->notes));
  }

  std::vector<TrafficSource::Driver> together = fleet_.bus_drivers();
  for (std::size_t i = 0; i < live.size(); ++i) {
    stop_if_interrupted();
    Car& car = fleet_[live[i]];
    Agent& agent = car.agent;
    exchange.receive_plans(live[i]);
    if (agent.policy() == nullptr) {
      agent.peers.discard_notes();
      continue;
    }
    const auto given = moves.find(live[i]);
    drive(car, given == moves.end() ? nullptr : &given->second, proposals[i].has_value(), together);
    if (proposals[i] || given != moves.end()) agent.peers.discard_notes();
    if (proposals[i]) {
      Outbox outbox;
      agent.policy()->announce(outbox);
      record(outbox, fleet_, live[i], tally);
      exchange.send_notes(live[i], std::move(outbox.notes));
    }
    if (agent.vehicle.is_silent) continue;
    const Walk& path = car.state.path;
    Walk announced(path.begin() + (path.size() > 1 || is_parked(agent.vehicle) ? 1 : 0),
                   path.end());
    announced.insert(announced.end(), agent.vehicle.walk.begin(), agent.vehicle.walk.end());
    exchange.send(live[i], std::move(announced));
  }
  for (const AgentId id : live) exchange.receive_plans(id);
  traffic_.drive_together(together);
  fleet_.follow_traces(common_.time_s, common_.time_s + common_.step_s);
  fleet_.carry(traffic_.take_equipped());
  fleet_.send_out_buses(common_.time_s + common_.step_s);
}

void Planning::ask_policy(Agent& agent) {
  agent.vehicle.walk =
      agent.plan(view_of(agent.id()), agent.peers.inbox(agent.id(), agent.policy()->reads_walks()));
}

TrafficSource::Driver Planning::driver_of(Car& car, Asks asks) {
  Agent& agent = car.agent;
  Vehicle& vehicle = agent.vehicle;
  AgentState& state = car.state;
  const auto turn = [&, asks](double after_s) -> std::optional<NextRoad> {
    stop_if_interrupted();
    if (state.path.size() > 1) vehicle.share = 1;
    signs_.show_to(agent, common_.time_s + after_s);
    if (!is_legal(view_of(agent.id()), vehicle.walk)) vehicle.walk.clear();
    const bool is_due = asks == Asks::at_first_junction && state.path.size() == 1;
    if (asks != Asks::never && (is_due || vehicle.walk.empty())) ask_policy(agent);
    if (vehicle.trip) {
      vehicle.trip->steer(view_of(agent.id()), common_.time_s + after_s, vehicle.walk);
    }
    if (vehicle.walk.empty()) return {};
    state.path.push_back(vehicle.walk.front());
    vehicle.walk.erase(vehicle.walk.begin());
    agent.peers.pass(state.path.back(), common_.time_s + after_s);
    vehicle.segment = state.path.back();
    return NextRoad{vehicle.segment};
  };
  const auto on_driven = [&](const Drive& driven) {
    state.end_share = vehicle.share = driven.position.share;
    state.walk = vehicle.walk;
    note_drive(car, driven.passages);
    if (!driven.passages && state.path.size() == 1 && !is_parked(vehicle))
      car.to_read.push_back({vehicle.segment, ToRead::kDetector});
    car.driven_m += metres_along(state, common_.network);
  };
  return {agent.id(), {vehicle.segment, vehicle.share}, turn, on_driven};
}

void Planning::drive(Car& car, const Walk* given, bool may_turn,
                     std::vector<TrafficSource::Driver>& together) {
  Vehicle& vehicle = car.agent.vehicle;
  const bool moves = !is_parked(vehicle);
  if (given != nullptr && moves) vehicle.walk = *given;
  if (moves && vehicle.drives && traffic_.moves_fleet_together()) {
    // The others plan before it moves, so it plans now what it will tell them.
    if (may_turn) {
      if (!is_legal(view_of(vehicle.id), vehicle.walk)) vehicle.walk.clear();
      ask_policy(car.agent);
    }
    together.push_back(driver_of(car, given != nullptr ? Asks::never : Asks::when_walk_ends));
    return;
  }
  const TrafficSource::Driver driver =
      driver_of(car, given != nullptr ? Asks::never : Asks::at_first_junction);
  if (moves && vehicle.drives)
    return driver.on_driven(traffic_.drive(driver.id, driver.position, driver.turn));
  // A hop goes from the middle of one segment to the middle of the next.
  if (moves) driver.turn(common_.step_s / 2);
  driver.on_driven({{vehicle.segment, vehicle.share}});
}

}  // namespace roadsense
