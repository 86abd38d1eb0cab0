#include "sim/engine/learning/episode.hpp"

#include <algorithm>
#include <map>

#include "core/base/step_time.hpp"
#include "sim/engine/learning/turns.hpp"

namespace roadsense {

std::vector<RosterEntry> roster_of(const Scenario& scenario) {
  std::vector<RosterEntry> roster;
  const auto add = [&](const FleetGroup& group, std::size_t count) {
    roster.insert(roster.end(), count,
                  {group.name, group.follows_policy(), group.policy.has_value()});
  };
  for (const FleetGroup& group : scenario.fleet) {
    if (!group.is_share_of_traffic()) add(group, group.agents);
  }
  std::multimap<double, std::string> joins;
  for (const Event& happening : scenario.events) {
    const auto* join = std::get_if<event::Join>(&happening.action);
    if (join != nullptr)
      joins.emplace(steps_before(happening.at_s, scenario.time.step_s), join->group);
  }
  for (const auto& join : joins) {
    add(*std::ranges::find_if(scenario.fleet,
                              [&](const FleetGroup& group) {
                                return group.follows_policy() &&
                                       (join.second.empty() || group.name == join.second);
                              }),
        1);
  }
  return roster;
}

std::vector<std::optional<AgentId>> EpisodeRules::working(const Simulation& simulation) const {
  std::vector<std::optional<AgentId>> ids(learners.size());
  std::size_t place = 0;
  std::size_t learner = 0;
  for (const AgentState& agent : simulation.snapshot().agents) {
    if (learner == learners.size()) break;
    if (simulation.setup().scenario.fleet[agent.fleet_group].is_share_of_traffic()) continue;
    if (place++ != learners[learner]) continue;
    if (agent.alive) ids[learner] = agent.id;
    ++learner;
  }
  return ids;
}

void EpisodeRules::wait_for_learners(Simulation& simulation) const {
  while (!simulation.finished() &&
         std::ranges::none_of(working(simulation), &std::optional<AgentId>::has_value)) {
    simulation.act();
    simulation.observe();
  }
}

void EpisodeRules::begin(Simulation& simulation) const {
  simulation.observe();
  wait_for_learners(simulation);
  if (simulation.finished()) {
    throw InputError("the run ends before any learning agent has a move to make");
  }
}

std::vector<Reward> EpisodeRules::step(Simulation& simulation,
                                       std::span<const std::size_t> actions) const {
  std::map<AgentId, Walk> moves;
  std::set<AgentId> silent;
  struct Acting {
    std::size_t learner;
    AgentId id;
    EarlierBelief earlier;
  };
  std::vector<Acting> acting;
  const std::vector<std::optional<AgentId>> ids = working(simulation);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::optional<AgentId> id = ids[i];
    if (!id) continue;
    const AgentView& agent = simulation.view(*id);
    const Walk& walk = moves[*id] = walk_for(agent, actions[i] % kTurnActions);
    if (actions[i] >= kTurnActions) silent.insert(*id);
    acting.push_back({i, *id, {agent, walk, reward_segments}});
  }
  simulation.act(moves, silent);
  simulation.observe();

  const Snapshot& now = simulation.snapshot();
  std::vector<CreditedReading> readings;
  readings.reserve(now.observations.size());
  for (const Observation& seen : now.observations) {
    readings.push_back({seen.segment, simulation.view(seen.agent).noise_variance(seen.segment),
                        seen.agent, moves.contains(seen.agent)});
  }
  const std::span<const double> truth = rewards_error ? now.truth : std::span<const double>();
  std::vector<Reward> rewards(learners.size());
  double team = 0;
  for (const auto& [learner, id, earlier] : acting) {
    if (!now.agents[id].alive) continue;
    rewards[learner] = earlier.reward(simulation.view(id), readings, truth);
    team += rewards[learner].team;
  }
  for (const Acting& agent : acting) rewards[agent.learner].team = team;
  wait_for_learners(simulation);
  return rewards;
}

}  // namespace roadsense
