#include "core/planning/search/valuation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/planning/tuning.hpp"

namespace roadsense::planning {

double Valuation::rough_utility(const AgentView& agent, SegmentIndex s) const {
  return planning_weight(agent, s) * variance_since_visit(agent, s);
}

double planning_weight(const AgentView& agent, SegmentIndex s) {
  const double weight = agent.weight(s);
  return weight == 1 ? 1 : std::pow(weight, kPlanner.utility.weight_power);
}

double variance_since_visit(const AgentView& agent, SegmentIndex s) {
  const double prior = agent.prior_variance(s);
  const AgentView::Visit visit = agent.last_visit(s);
  const double age_s = std::max(0.0, agent.time_s() - visit.time_s);
  if (std::isinf(age_s)) return prior;
  const double noise = agent.noise_variance(s);
  const double after_reading = visit.empty ? 0 : prior * noise / (prior + noise);
  const double rested = age_s / (age_s + kPlanner.utility.rest_steps * agent.step_s());
  const double kept = std::exp(-2 * age_s / agent.memory_s());
  return (1 - kept) * prior + kept * rested * after_reading;
}

double variance_left(const AgentView& agent, SegmentIndex s) {
  return std::min(agent.variance(s), variance_since_visit(agent, s));
}

double chance_of_reading(const AgentView& agent, SegmentIndex s) {
  const double usual = agent.reading_chance(s);
  const AgentView::Visit visit = agent.last_visit(s);
  if (usual == 1 && !visit.empty) return 1;
  const double age_s = std::max(0.0, agent.time_s() - visit.time_s);
  const double alike = std::exp(-age_s / (kPlanner.utility.spell_steps * agent.step_s()));
  return (1 - alike) * usual + (visit.empty ? 0 : alike);
}

double unclaimed_share(const AgentView& agent, SegmentIndex s) {
  const double by_any_s = agent.announced_visit_s(s, std::numeric_limits<AgentId>::max());
  if (std::isinf(by_any_s)) return 1;
  const auto claim = [&](double due_s) {
    if (due_s <= agent.last_visit(s).time_s + agent.step_s() / 2) return 0.0;
    const double steps = std::abs(due_s - agent.time_s()) / agent.step_s();
    return std::exp(-std::max(0.0, steps - 1) / kPlanner.claims.fading_steps);
  };
  const double heed = by_any_s <= agent.time_s() ? 1 : kPlanner.claims.heed_of_higher;
  return 1 - std::max(heed * claim(by_any_s), claim(agent.announced_visit_s(s, agent.id())));
}

}  // namespace roadsense::planning
