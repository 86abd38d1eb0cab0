#include "sim/engine/group_log.hpp"

#include <algorithm>
#include <cmath>

namespace roadsense {

GroupLog::GroupLog(const Setup& setup)
    : setup_(setup),
      readings_(setup.scenario.fleet.size()),
      has_read_(readings_.size(), std::vector<bool>(setup.map->network.size())) {}

void GroupLog::add(std::span<const Observation> observations, const Fleet& fleet) {
  for (const Observation& seen : observations) {
    const std::size_t group = fleet[seen.agent].state.fleet_group;
    readings_[group] += 1;
    has_read_[group][seen.segment] = true;
  }
}

void GroupLog::add_to(RunSummary& summary, const Fleet& fleet) const {
  std::vector<GroupOutcome>& groups = summary.groups;
  groups.resize(readings_.size());
  for (AgentId id = 0; id < fleet.size(); ++id) {
    groups[fleet[id].state.fleet_group].agents += 1;
    groups[fleet[id].state.fleet_group].distance_km +=
        summary.agent_km.emplace_back(fleet[id].driven_m / 1000);
  }
  for (SegmentIndex s = 0; s < setup_.map->network.size(); ++s) {
    const auto readers =
        std::ranges::count_if(has_read_, [&](const std::vector<bool>& read) { return read[s]; });
    for (std::size_t g = 0; g < groups.size(); ++g) {
      groups[g].segments += has_read_[g][s] ? 1 : 0;
      groups[g].sole_segments += has_read_[g][s] && readers == 1 ? 1 : 0;
    }
  }
  double distance_km = 0;
  double cost = NAN;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const std::optional<CostOptions>& price = setup_.scenario.fleet[g].cost;
    groups[g].readings = readings_[g];
    groups[g].cost =
        price ? price->each * groups[g].agents + price->per_km * groups[g].distance_km : NAN;
    distance_km += groups[g].distance_km;
    if (price) cost = std::fmax(cost, 0) + groups[g].cost;
  }
  summary.figures.insert(summary.figures.end(), {{"distance_km", distance_km}, {"cost", cost}});
}

}  // namespace roadsense
