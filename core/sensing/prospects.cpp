#include "core/sensing/prospects.hpp"

#include <algorithm>
#include <cmath>

namespace roadsense::sensing {
namespace {

// A second look at a segment is worth half its due after this many steps. Where nothing is
// forgotten, this alone keeps an agent from circling.
constexpr double kRestSteps = 10;
// Plans change, so a claim fades along its walk. Claims that all held in full would hem in the
// last agent to plan, which would then circle.
constexpr double kClaimKept = 0.9;

}  // namespace

Prospects::Prospects(const AgentView& agent, const Inbox& inbox)
    : agent_(agent), unclaimed_(agent.network().size(), 100) {
  for (const auto& walk : inbox.walks) {
    const auto age_steps =
        static_cast<std::size_t>(std::lround((agent.time_s() - walk.sent_s) / agent.step_s()));
    const Walk& segments = *walk.content;
    if (age_steps > segments.size()) continue;
    const std::size_t heeded = walk.sender < agent.id() ? segments.size() : age_steps;
    double claim = 100;
    for (std::size_t i = 0; i < heeded; ++i) {
      std::uint8_t& unclaimed = unclaimed_[segments[i]];
      unclaimed = std::min(unclaimed, static_cast<std::uint8_t>(100 - claim));
      if (i >= age_steps) claim *= kClaimKept;
    }
  }
}

double Prospects::rough_variance(SegmentIndex s) const {
  const double share = unclaimed_[s] / 100.0;
  const double prior = agent_.prior_variance(s);
  const AgentView::Visit visit = agent_.last_visit(s);
  const double age_s = std::max(0.0, agent_.time_s() - visit.time_s);
  if (std::isinf(age_s)) return share * prior;
  const double noise = agent_.noise_variance(s);
  const double after_reading = visit.empty ? 0 : prior * noise / (prior + noise);
  const double rested = age_s / (age_s + kRestSteps * agent_.step_s());
  const double kept = std::exp(-2 * age_s / agent_.memory_s());
  return share * ((1 - kept) * prior + kept * rested * after_reading);
}

double Prospects::variance(SegmentIndex s) const {
  // The root, because unrest rests on a mean that is itself uncertain.
  return std::sqrt(agent_.unrest(s)) * std::min(agent_.variance(s), rough_variance(s));
}

}  // namespace roadsense::sensing
