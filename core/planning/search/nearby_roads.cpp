#include "core/planning/search/nearby_roads.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace roadsense::planning {
namespace {

constexpr std::size_t kUsualRoads = 256;

}  // namespace

NearbyRoads::NearbyRoads(const AgentView& agent, Valuation& valuation, bool credits_neighbours)
    : agent_(agent), valuation_(valuation), credits_neighbours_(credits_neighbours) {
  roads_.reserve(kUsualRoads);
  utilities_.reserve(kUsualRoads);
  number_of(agent.segment());
}

NearbyRoads::Number NearbyRoads::number_of(SegmentIndex s) {
  const auto [number, is_new] = numbers_.add(s);
  if (is_new) roads_.push_back({s});
  return number;
}

void NearbyRoads::explore(std::span<const Number> from) {
  std::vector<Number> reached;
  for (const Number road : from) {
    if (std::exchange(roads_[road].is_explored, true)) continue;
    const auto successors = agent_.successors(segment(road));
    roads_[road].moves = {static_cast<Number>(moves_.size()),
                          static_cast<Number>(successors.size())};
    for (const SegmentIndex s : successors) {
      const Number next = moves_.emplace_back(number_of(s));
      if (roads_[next].credits.count > 0) continue;
      list_credits(next);
      reached.push_back(next);
    }
  }
  value_new_roads();
  for (const Number road : reached) {
    const SegmentIndex s = segment(road);
    roads_[road].visit = {valuation_.travel_time_s(agent_, s) / agent_.step_s(), agent_.cost(s),
                          agent_.cost_home(s)};
    scale_credits(road);
  }
}

void NearbyRoads::list_credits(Number road) {
  const SegmentIndex s = segment(road);
  const auto first = static_cast<Number>(credits_.size());
  const auto footprint = agent_.footprint(s);
  credits_.push_back({road, 1});
  for (const SegmentIndex seen : footprint) credits_.push_back({number_of(seen), 1});
  if (credits_neighbours_) {
    for (const AgentView::Neighbour& near : agent_.correlated(s)) {
      if (std::ranges::find(footprint, near.segment) != footprint.end()) continue;
      const float share = near.correlation * near.correlation;
      credits_.push_back({number_of(near.segment), share});
    }
  }
  roads_[road].credits = {first, static_cast<Number>(credits_.size()) - first};
}

void NearbyRoads::value_new_roads() {
  std::vector<SegmentIndex> fresh;
  fresh.reserve(size() - utilities_.size());
  for (std::size_t road = utilities_.size(); road < size(); ++road) fresh.push_back(segment(road));
  if (fresh.empty()) return;
  valuation_.prepare(agent_, fresh);
  for (const SegmentIndex s : fresh) {
    utilities_.push_back(
        static_cast<float>(unclaimed_share(agent_, s) * valuation_.utility(agent_, s)));
  }
}

void NearbyRoads::scale_credits(Number road) {
  const std::size_t read = 1 + agent_.footprint(segment(road)).size();
  const auto credits =
      std::span(credits_).subspan(roads_[road].credits.first, roads_[road].credits.count);
  for (Credit& credit : credits.first(read)) {
    credit.share = static_cast<float>(chance_of_reading(agent_, segment(credit.road)));
  }
  // A road that is known well has little news of one that is not.
  const float own = utility(road);
  for (Credit& credit : credits.subspan(read)) {
    const float other = utility(credit.road);
    const float ratio = other > own ? own / other : 1;
    credit.share *= credits.front().share * ratio;
  }
}

}  // namespace roadsense::planning
