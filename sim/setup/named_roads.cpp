#include "sim/setup/named_roads.hpp"

#include <fmt/format.h>
#include <set>

#include "sim/io/text/text.hpp"

namespace roadsense {

std::vector<SegmentIndex> roads_named(const SegmentName& name, const RoadMap& map) {
  const Network& network = map.network;
  std::set<SegmentIndex> found;
  const auto add = [&](const std::string& id) {
    if (const auto s = network.find(id)) found.insert(*s);
  };
  add(name.id);
  if (found.empty()) {
    const std::string wanted = lower_case(trim(name.id));
    for (SegmentIndex s = 0; s < network.size() && !wanted.empty(); ++s) {
      if (lower_case(network.segment(s).name) == wanted) found.insert(s);
    }
  }
  if (found.empty()) {
    const std::string way = name.id.substr(name.id.starts_with("way/") ? 4 : 0);
    for (const OsmStretch& stretch : map.osm_stretches) {
      if (std::to_string(stretch.way) == way) add(stretch.segment);
    }
  }
  if (found.empty())
    throw name.origin.error("the network has no segment " + in_quotes(name.id) +
                            ", and no such street or OpenStreetMap way");
  // A turn restriction may have given a road a second segment.
  for (const auto& [copy, original] : map.copies) {
    if (const auto s = network.find(original); s && found.contains(*s)) add(copy);
  }
  return {found.begin(), found.end()};
}

void tell_of_road_events(const Scenario& scenario, const RoadMap& map, const Warn& warn) {
  for (const Event& event : scenario.events) {
    const auto* close = std::get_if<event::Close>(&event.action);
    const auto* incident = std::get_if<event::Incident>(&event.action);
    if (close == nullptr && incident == nullptr) continue;
    if (scenario.traffic.recorded) {
      warn(close != nullptr ? "recorded traffic cannot react to a closure: it keeps the fleet off "
                              "the road, and no speed changes"
                            : "recorded traffic cannot react to an incident: a made-up queue is "
                              "laid over its speeds");
    }
    const SegmentName& name = close != nullptr ? close->segment : incident->segment;
    if (map.network.find(name.id)) continue;
    const std::vector<SegmentIndex> roads = roads_named(name, map);
    double length_m = 0;
    for (const SegmentIndex s : roads) length_m += map.network.segment(s).length_m;
    warn(fmt::format("{}: {} matched {} with {:.2f} km, such as {}",
                     close != nullptr ? "close" : "incident", in_quotes(name.id),
                     counted(roads.size(), "segment"), length_m / 1000,
                     in_quotes(map.network.segment(roads.front()).id)));
  }
}

}  // namespace roadsense
