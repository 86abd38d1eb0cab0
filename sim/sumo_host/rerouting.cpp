#include "sim/sumo_host/rerouting.hpp"

#include <libsumo/libsumo.h>
#include <algorithm>
#include <utility>

#include "sim/traffic/vehicles/driving.hpp"

namespace roadsense::sumo {

void Rerouting::set_closed(SegmentIndex segment, bool closed) {
  if (closed_[segment] != closed) closed ? ++closures_ : --closures_;
  closed_[segment] = closed;
  sumo_knows_map_ = false;
}

// A lane's permissions would not do: some classes ignore them, and a later departure there is
// fatal.
double Rerouting::cost_s(const Edge& edge, std::span<const double> speeds_kmh) const {
  constexpr double kClosedS = 1e6;
  constexpr double kSlowestKmh = 1;
  if (is_closed(edge)) return kClosedS;
  const double free_s = edge.length_m / edge.top_speed();
  if (!edge.is_segment()) return free_s;
  return std::max(free_s,
                  vehicles::kKmh * edge.length_m / std::max(speeds_kmh[edge.segment], kSlowestKmh));
}

void Rerouting::set_present(std::span<const double> speeds_kmh) const {
  for (SegmentIndex s = 0; s < speeds_kmh.size(); ++s)
    libsumo::Edge::adaptTraveltime(edges_[s].id, cost_s(edges_[s], speeds_kmh));
}

void Rerouting::set_map(std::vector<double> speeds_kmh) {
  map_kmh_ = std::move(speeds_kmh);
  sumo_knows_map_ = false;
}

double Rerouting::map_cost_s(std::span<const Edge* const> route) const {
  double sum_s = 0;
  for (const Edge* edge : route) sum_s += cost_s(*edge, map_kmh_);
  return sum_s;
}

void Rerouting::route_by_map(const Track& track) {
  if (!std::exchange(has_efforts_, true)) {
    // For the ways across junctions, and the others that no map has.
    for (const std::string& id : libsumo::Edge::getIDList()) {
      if (libsumo::Edge::getLaneNumber(id) == 0) continue;
      libsumo::Edge::setEffort(id, libsumo::Lane::getLength(id + "_0") /
                                       std::max(libsumo::Lane::getMaxSpeed(id + "_0"), 1.0));
    }
  }
  if (!std::exchange(sumo_knows_map_, true)) {
    for (SegmentIndex s = 0; s < map_kmh_.size(); ++s)
      libsumo::Edge::setEffort(edges_[s].id, cost_s(edges_[s], map_kmh_));
  }
  libsumo::Vehicle::rerouteEffort(track.id());
}

std::size_t Rerouting::first_closure(const Track& track) const {
  const auto ahead = track.ahead();
  // One that can no longer stop before the junction drives on.
  const bool is_committed =
      track.left_m() < track.speed() * track.speed() / (2 * libsumo::Vehicle::getDecel(track.id()));
  std::size_t place = std::min<std::size_t>(is_committed ? 2 : 1, ahead.size());
  while (place < ahead.size() && !is_closed(*ahead[place])) ++place;
  return place;
}

double Rerouting::divert(Track& track, bool by_map) {
  track.look_at_route();
  if (first_closure(track) == track.ahead().size()) return 0;
  const auto is_open = [&](const Edge* edge) { return !is_closed(*edge); };
  const bool ends_on_closure =
      std::ranges::none_of(track.ahead().subspan(first_closure(track)), is_open);
  if (!ends_on_closure) {
    try {
      // A trip to a closed road ends before it.
      const auto ahead = track.ahead();
      if (!is_open(ahead.back()))
        libsumo::Vehicle::changeTarget(track.id(),
                                       (*std::find_if(ahead.rbegin(), ahead.rend(), is_open))->id);
      by_map ? route_by_map(track) : libsumo::Vehicle::rerouteTraveltime(track.id(), false);
    } catch (const libsumo::TraCIException&) {
      // SUMO found no route, and the old one still meets the closure.
    }
    track.look_at_route();
  }
  const std::size_t closure = first_closure(track);
  if (closure == track.ahead().size()) return 0;
  double rest_s = 0;
  for (const Edge* edge : track.ahead().subspan(closure))
    rest_s += edge->length_m / edge->top_speed();
  libsumo::Vehicle::setRoute(track.id(), ids_of(track.ahead().first(closure)));
  track.look_at_route();
  return ends_on_closure ? 0 : rest_s;
}

void Rerouting::guide(Track& track, double least_saving_s) {
  track.look_at_route();
  // Within a junction it is too late for this one, and one with stops keeps to its line.
  if (track.is_lost() || track.left_m() < 0 || track.ahead().size() < 3 ||
      !libsumo::Vehicle::getNextStops(track.id()).empty())
    return;
  const Route before(track.ahead().begin(), track.ahead().end());
  route_by_map(track);
  const Route route = edges_.route_of(track.id());
  const auto after =
      std::span(route).subspan(std::max(libsumo::Vehicle::getRouteIndex(track.id()), 0));
  if (!std::ranges::equal(before, after) && map_cost_s(before) - map_cost_s(after) < least_saving_s)
    libsumo::Vehicle::setRoute(track.id(), ids_of(before));
  track.look_at_route();
}

}  // namespace roadsense::sumo
