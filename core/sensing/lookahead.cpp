#include "core/sensing/lookahead.hpp"

#include "core/sensing/surroundings.hpp"

namespace roadsense::sensing {
namespace {

// An agent looks far afield at every so many plans, over at most so many segments.
constexpr std::size_t kSurveyEvery = 4;
constexpr std::size_t kSurveyed = 3000;
// A district is judged by about this many segments at the end of the way there.
constexpr double kDistrictLinks = 4;
// It must promise this many times the variance of the best walk nearby...
constexpr double kWorthTheJourney = 6;
// ...after its promise is halved for this many links of distance.
constexpr double kHalvingLinks = 40;

}  // namespace

std::vector<Parameter> LookaheadPolicy::parameters() {
  return {{"lookahead", "segments in a planned walk", Parameter::Kind::integer, 10, 1, 200},
          {"beam", "walks kept at each depth of the search", Parameter::Kind::integer, 24, 1, 4096},
          {"discount", "the weight of a segment against the one before", Parameter::Kind::number,
           0.9, 0.01, 1}};
}

LookaheadPolicy::LookaheadPolicy(const Settings& settings)
    : lookahead_(static_cast<std::size_t>(settings.at("lookahead"))),
      beam_(static_cast<std::size_t>(settings.at("beam"))),
      discount_(settings.at("discount")) {}

void LookaheadPolicy::propose(const AgentView& agent, Outbox& /*outbox*/) {
  // Agents plan one after another, so the costly variances are fetched here, on all threads.
  agent.prefetch(within_reach(agent));
}

std::vector<SegmentIndex> LookaheadPolicy::within_reach(const AgentView& agent) const {
  return Surroundings(agent, agent.segment(), lookahead_, lookahead_ * beam_).segments();
}

Walk LookaheadPolicy::plan(const AgentView& agent, const Inbox& inbox, Random& /*random*/) {
  const Prospects prospects(agent, inbox);
  const auto remaining = agent.remaining_walk();
  if (destination_ && !remaining.empty() && agent.last_visit(*destination_).time_s < set_out_s_) {
    return {remaining.begin(), remaining.end()};
  }
  destination_.reset();

  Walk nearby = search(prospects);
  if (nearby.empty() || (plans_++ + agent.id()) % kSurveyEvery != 0) return nearby;
  Walk far = journey(prospects, nearby);
  if (far.empty()) return nearby;
  destination_ = far.back();
  set_out_s_ = agent.time_s();
  return far;
}

Walk LookaheadPolicy::search(const Prospects& prospects) {
  const Gains of_segments = [&](std::span<const SegmentIndex> s) { return gains(prospects, s); };
  return beam_search(prospects.agent(), of_segments, lookahead_, beam_, discount_).walk;
}

Walk LookaheadPolicy::journey(const Prospects& prospects, const Walk& nearby) const {
  double best = 0;
  for (const SegmentIndex s : nearby) best += prospects.rough_variance(s);
  best *= kWorthTheJourney / static_cast<double>(nearby.size());

  const AgentView& agent = prospects.agent();
  const Surroundings around(agent, agent.segment(), kSurveyed, kSurveyed);
  std::vector<double> district(around.stops.size());
  std::size_t destination = 0;
  for (std::size_t i = 1; i < around.stops.size(); ++i) {
    const Surroundings::Stop& stop = around.stops[i];
    const double before = district[stop.previous];
    district[i] = before + (prospects.rough_variance(stop.segment) - before) / kDistrictLinks;
    const double promise = district[i] / (1 + static_cast<double>(stop.links) / kHalvingLinks);
    if (stop.links > lookahead_ && promise > best) {
      best = promise;
      destination = i;
    }
  }
  return around.walk_to(destination);
}

}  // namespace roadsense::sensing
