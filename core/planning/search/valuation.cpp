#include "core/planning/search/valuation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace roadsense::planning {
namespace {

// A second look at a segment has half its utility after this many steps. Where nothing is
// forgotten, this alone keeps an agent from circling.
constexpr double kRestSteps = 10;
// Plans change, so a claim fades along its walk. Claims that all held in full would hem in the
// last agent to plan, which would then circle.
constexpr double kClaimSteps = 10;
// If all yielded in full to all, a late message would make every agent leave the same street to the
// others. So a higher id's walk counts this much, until it must have been driven.
constexpr double kHeedOfHigher = 0.5;
// Gaps in the readings of a road come in spells of about this many steps.
constexpr double kSpellSteps = 8;

}  // namespace

double Valuation::rough_utility(const AgentView& agent, SegmentIndex s) const {
  return planning_weight(agent, s) * variance_since_visit(agent, s);
}

double planning_weight(const AgentView& agent, SegmentIndex s) {
  constexpr double kPower = 0.6;
  return std::pow(agent.weight(s), kPower);
}

double variance_since_visit(const AgentView& agent, SegmentIndex s) {
  const double prior = agent.prior_variance(s);
  const AgentView::Visit visit = agent.last_visit(s);
  const double age_s = std::max(0.0, agent.time_s() - visit.time_s);
  if (std::isinf(age_s)) return prior;
  const double noise = agent.noise_variance(s);
  const double after_reading = visit.empty ? 0 : prior * noise / (prior + noise);
  const double rested = age_s / (age_s + kRestSteps * agent.step_s());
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
  const double alike = std::exp(-age_s / (kSpellSteps * agent.step_s()));
  return (1 - alike) * usual + (visit.empty ? 0 : alike);
}

double unclaimed_share(const AgentView& agent, SegmentIndex s) {
  const double by_any_s = agent.announced_visit_s(s, std::numeric_limits<AgentId>::max());
  if (std::isinf(by_any_s)) return 1;
  const auto claim = [&](double due_s) {
    if (due_s <= agent.last_visit(s).time_s + agent.step_s() / 2) return 0.0;
    const double steps = std::abs(due_s - agent.time_s()) / agent.step_s();
    return std::exp(-std::max(0.0, steps - 1) / kClaimSteps);
  };
  const double heed = by_any_s <= agent.time_s() ? 1 : kHeedOfHigher;
  return 1 - std::max(heed * claim(by_any_s), claim(agent.announced_visit_s(s, agent.id())));
}

}  // namespace roadsense::planning
