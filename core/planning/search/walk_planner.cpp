#include "core/planning/search/walk_planner.hpp"

#include <algorithm>
#include <utility>

#include "core/planning/search/surroundings.hpp"
#include "core/planning/tuning.hpp"

namespace roadsense::planning {
namespace {

double far_utility(const AgentView& agent, const Valuation& valuation, SegmentIndex s) {
  return unclaimed_share(agent, s) * chance_of_reading(agent, s) *
         valuation.rough_utility(agent, s);
}

struct Journey {
  Walk walk;
  /// The utility of a segment at its end, less for the distance.
  double promise = 0;
};

/// The way to the most promising district beyond `lookahead` links.
Journey best_journey(const AgentView& agent, const Valuation& valuation, std::size_t lookahead) {
  const GraphSearch around =
      surroundings(agent, agent.segment(), kPlanner.journey.segments, kPlanner.journey.segments);
  const auto stops = around.labels();
  const double budget = agent.budget().left;
  std::vector<double> district(stops.size());
  std::vector<double> cost(stops.size());
  std::size_t destination = 0;
  double best = 0;
  for (std::size_t i = 1; i < stops.size(); ++i) {
    const GraphSearch::Label& stop = stops[i];
    const double before = district[stop.previous];
    district[i] = before + (far_utility(agent, valuation, stop.node) - before) /
                               kPlanner.journey.district_links;
    cost[i] = cost[stop.previous] + agent.cost(stop.node);
    const double promise = district[i] / (1 + stop.cost / kPlanner.journey.halving_links);
    if (stop.cost > lookahead && promise > best && cost[i] + agent.cost_home(stop.node) <= budget) {
      best = promise;
      destination = i;
    }
  }
  const Walk way = around.path_to(stops[destination].node);
  return {{way.begin() + 1, way.end()}, best};
}

}  // namespace

std::vector<Parameter> WalkPlanner::parameters() {
  return {{"lookahead", "segments in a planned walk", Parameter::Kind::integer,
           kPlanner.beam.lookahead, 1, 200},
          {"beam", "walks kept at each depth of the search", Parameter::Kind::integer,
           kPlanner.beam.width, 1, 4096},
          {"discount", "the weight of a segment against the one before", Parameter::Kind::number,
           kPlanner.beam.discount, 0.01, 1},
          {"neighbours", "credit a reading with what it tells of the roads around",
           Parameter::Kind::flag, 0, 0, 1}};
}

WalkPlanner::WalkPlanner(const Settings& settings)
    : beam_{static_cast<std::size_t>(settings.at("lookahead")),
            static_cast<std::size_t>(settings.at("beam")), settings.at("discount"),
            settings.at("neighbours") != 0} {}

void WalkPlanner::propose(const AgentView& agent, Outbox& /*outbox*/) {
  // Agents plan one after another, so the search is made here, on all threads.
  if (!is_on_journey(agent))
    draft_ = make_draft(agent, (drafts_++ + agent.id()) % kPlanner.journey.every_plans == 0);
}

Walk WalkPlanner::plan(const AgentView& agent, const Inbox& /*inbox*/, Random& /*random*/) {
  std::optional<Draft> draft = std::exchange(draft_, std::nullopt);
  if (is_on_journey(agent)) return {agent.remaining_walk().begin(), agent.remaining_walk().end()};
  if (!draft || !holds(agent, *draft)) draft = make_draft(agent, draft && draft->is_journey);
  destination_ = draft->is_journey ? std::optional(draft->walk.back()) : std::nullopt;
  set_out_s_ = agent.time_s();
  // With its budget spent, a car that asks for any move is sent home, where it is parked.
  const auto moves = agent.successors(agent.segment());
  if (draft->walk.empty() && !moves.empty()) return {moves.front()};
  return std::move(draft->walk);
}

bool WalkPlanner::is_on_journey(const AgentView& agent) const {
  return destination_ && !agent.remaining_walk().empty() &&
         agent.last_visit(*destination_).time_s < set_out_s_;
}

Walk WalkPlanner::journey_instead_of(const AgentView& agent, const Walk& nearby) {
  double needed = 0;
  for (const SegmentIndex s : nearby) needed += far_utility(agent, *this, s);
  needed *= kPlanner.journey.least_factor / static_cast<double>(nearby.size());
  // The survey costs several searches, and what it finds changes slowly.
  if (needed > kPlanner.journey.promise_margin * last_promise_ &&
      skipped_surveys_++ < kPlanner.journey.most_skipped)
    return {};
  Journey journey = best_journey(agent, *this, beam_.length);
  last_promise_ = journey.promise;
  skipped_surveys_ = 0;
  return journey.promise > needed ? std::move(journey.walk) : Walk();
}

WalkPlanner::Draft WalkPlanner::make_draft(const AgentView& agent, bool looks_far) {
  Draft draft{agent.time_s(), agent.segment(), beam_search(agent, *this, beam_)};
  if (looks_far && !draft.walk.empty()) {
    Walk far = journey_instead_of(agent, draft.walk);
    draft.is_journey = !far.empty();
    if (draft.is_journey) draft.walk = std::move(far);
  }
  for (const SegmentIndex s : draft.walk) draft.unclaimed.push_back(unclaimed_share(agent, s));
  return draft;
}

bool WalkPlanner::holds(const AgentView& agent, const Draft& draft) const {
  if (draft.time_s != agent.time_s() || draft.from != agent.segment()) return false;
  double lost = 0;
  double whole = 0;
  double weight = 1;
  SegmentIndex from = draft.from;
  for (std::size_t i = 0; i < draft.walk.size(); from = draft.walk[i++]) {
    if (std::ranges::count(agent.successors(from), draft.walk[i]) == 0) return false;
    lost += weight * std::max(0.0, draft.unclaimed[i] - unclaimed_share(agent, draft.walk[i]));
    whole += weight;
    weight *= beam_.discount;
  }
  return lost <= kPlanner.claims.most_lost * whole;
}

}  // namespace roadsense::planning
