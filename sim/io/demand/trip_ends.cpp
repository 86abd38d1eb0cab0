#include "sim/io/demand/trip_ends.hpp"

namespace roadsense {
TripEnds::TripEnds(const RoadMap& map) : map_(map), segments_(map), reach_(map.network) {
  for (std::size_t i = 0; i < map.zones.size(); ++i) zone_ids_.add(map.zones[i].id, i);
}

std::optional<TripEnd> TripEnds::zone(const std::string& id) {
  const std::optional<std::size_t> place = zone_ids_.find(id);
  if (!place) return {};
  const auto [entry, is_new] = zone_ends_.try_emplace(*place, map_.network.size() + zones_.size());
  const auto roads_of = [&](const std::vector<std::string>& ids) {
    std::vector<SegmentIndex> roads;
    for (const std::string& road : ids) {
      if (const auto s = map_.network.find(road)) roads.push_back(*s);
    }
    return roads;
  };
  if (is_new)
    zones_.push_back({roads_of(map_.zones[*place].exits), roads_of(map_.zones[*place].entries)});
  return entry->second;
}

std::optional<TripEnd> TripEnds::near(Point place, bool is_origin) {
  if (!roads_) roads_.emplace(map_.network);
  std::optional<TripEnd> nearest;
  for (const double reach_m : {50.0, 250.0, kFurthestRoadM}) {
    for (const NearPlace& road : roads_->near(place, reach_m)) {
      const SegmentIndex s = road.place.segment;
      if (is_origin ? reach_.leads_in(s) : reach_.is_led_to(s)) return s;
      if (!nearest) nearest = s;
    }
  }
  return nearest;
}

bool TripEnds::has_route(TripEnd from, TripEnd to) const {
  const std::size_t segments = map_.network.size();
  using Roads = std::span<const SegmentIndex>;
  return reach_.connects(is_zone(from) ? Roads(zones_[from - segments].exits) : Roads(&from, 1),
                         is_zone(to) ? Roads(zones_[to - segments].entries) : Roads(&to, 1));
}

}  // namespace roadsense
