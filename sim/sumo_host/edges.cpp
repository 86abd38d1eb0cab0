#include "sim/sumo_host/edges.hpp"

#include <libsumo/libsumo.h>
#include <algorithm>

namespace roadsense::sumo {

double Edge::top_speed() const { return std::max(std::ranges::max(limits), 1.0); }

Edges::Edges(std::span<const std::string> segment_ids) {
  for (const std::string& id : libsumo::Edge::getIDList()) {
    if (id.starts_with(':') || libsumo::Edge::getLaneNumber(id) == 0) continue;
    Edge& edge = by_id_[id] = {.id = id};
    edge.length_m = libsumo::Lane::getLength(edge.lane(0));
    for (int lane = 0; lane < libsumo::Edge::getLaneNumber(id); ++lane)
      edge.limits.push_back(libsumo::Lane::getMaxSpeed(edge.lane(lane)));
  }
  for (const std::string& id : segment_ids) {
    const auto found = by_id_.find(id);
    if (found == by_id_.end()) {
      throw std::runtime_error("its network has no edge '" + id +
                               "'; leave the scenario's 'network' out");
    }
    found->second.segment = by_segment_.size();
    by_segment_.push_back(&found->second);
  }
}

Route Edges::route_of(const std::string& vehicle) const {
  Route route;
  for (const std::string& id : libsumo::Vehicle::getRoute(vehicle)) {
    // The connectors of districts have no lanes, and nobody drives on them.
    static const Edge kConnector{.limits = {1}};
    const auto found = by_id_.find(id);
    route.push_back(found == by_id_.end() ? &kConnector : &found->second);
  }
  return route;
}

std::vector<std::string> ids_of(std::span<const Edge* const> route) {
  std::vector<std::string> ids;
  ids.reserve(route.size());
  for (const Edge* edge : route) ids.push_back(edge->id);
  return ids;
}

std::string type_of(const std::string& vehicle) {
  const std::string type = libsumo::Vehicle::getTypeID(vehicle);
  return type.substr(0, type.find('@'));
}

}  // namespace roadsense::sumo
