#include "core/planning/search/frontier_search.hpp"

#include "core/planning/search/surroundings.hpp"

namespace roadsense::planning {
namespace {

constexpr std::size_t kFrontierSegments = 3000;
// A district is judged by about this many segments at the end of the way there.
constexpr double kDistrictLinks = 4;
// It must promise this many times the utility of the best walk nearby...
constexpr double kJourneyFactor = 6;
// ...after its promise is halved for this many links of distance.
constexpr double kHalvingLinks = 40;

}  // namespace

Walk journey_beyond(const AgentView& agent, const Valuation& valuation, const Walk& nearby,
                    std::size_t lookahead) {
  const auto utility = [&](SegmentIndex s) {
    return unclaimed_share(agent, s) * chance_of_reading(agent, s) *
           valuation.rough_utility(agent, s);
  };
  double best = 0;
  for (const SegmentIndex s : nearby) best += utility(s);
  best *= kJourneyFactor / static_cast<double>(nearby.size());

  const GraphSearch around =
      surroundings(agent, agent.segment(), kFrontierSegments, kFrontierSegments);
  const auto stops = around.labels();
  const double budget = agent.budget().left;
  std::vector<double> district(stops.size());
  std::vector<double> cost(stops.size());
  std::size_t destination = 0;
  for (std::size_t i = 1; i < stops.size(); ++i) {
    const GraphSearch::Label& stop = stops[i];
    const double before = district[stop.previous];
    district[i] = before + (utility(stop.node) - before) / kDistrictLinks;
    cost[i] = cost[stop.previous] + agent.cost(stop.node);
    const double promise = district[i] / (1 + stop.cost / kHalvingLinks);
    if (stop.cost > lookahead && promise > best && cost[i] + agent.cost_home(stop.node) <= budget) {
      best = promise;
      destination = i;
    }
  }
  const Walk way = around.path_to(stops[destination].node);
  return {way.begin() + 1, way.end()};
}

}  // namespace roadsense::planning
