#include "sim/sumo_host/track.hpp"

#include <libsumo/libsumo.h>
#include <algorithm>
#include <utility>

#include "sim/traffic/vehicles/driving.hpp"

namespace roadsense::sumo {

using libsumo::Vehicle;

namespace {

/// Whether a vehicle that was on one lane a step ago is now beside where that leads.
bool has_changed_lanes(const std::string& before, const std::string& now) {
  if (before == now) return false;
  const auto edge_of = [](std::string_view lane) { return lane.substr(0, lane.rfind('_')); };
  bool is_beside = edge_of(before) == edge_of(now);
  for (const libsumo::TraCIConnection& link : libsumo::Lane::getLinks(before)) {
    if (link.approachedLane == now || link.approachedInternal == now) return false;
    is_beside = is_beside || edge_of(link.approachedLane) == edge_of(now) ||
                edge_of(link.approachedInternal) == edge_of(now);
  }
  return is_beside;
}

}  // namespace

Track::Track(std::string id, const Edges& edges, Counts* counts)
    : id_(std::move(id)), counts_(counts), edges_(edges), length_m_(Vehicle::getLength(id_)) {
  find(true);
}

bool Track::look_at_route() {
  std::string route_id = Vehicle::getRouteID(id_);
  if (route_id == route_id_) return false;
  route_id_ = std::move(route_id);
  Route route = edges_.route_of(id_);
  if (route == route_) return false;
  // A new route mostly keeps the edges that have been driven.
  if (route_.empty() || index_ >= route.size() || route[index_] != route_[index_])
    index_ = std::max(Vehicle::getRouteIndex(id_), 0);
  route_ = std::move(route);
  ++changes_;
  return true;
}

void Track::find(bool sets_out) {
  look_at_route();
  odometer_m_ = Vehicle::getDistance(id_);
  is_lost_ = odometer_m_ == libsumo::INVALID_DOUBLE_VALUE;
  if (is_lost_) return;
  const std::size_t before = std::exchange(index_, std::max(Vehicle::getRouteIndex(id_), 0));
  speed_ = Vehicle::getSpeed(id_);
  edge_end_m_ = odometer_m_ - Vehicle::getLanePosition(id_);
  if (Vehicle::getRoadID(id_) != route_[index_]->id) return;
  enter(index_, edge_end_m_);
  if (stretches_.empty()) return;
  // One of the traffic's that sets out with its back at the start drives the whole of it.
  stretches_.back().is_whole =
      sets_out && counts_ != nullptr && odometer_m_ - stretches_.back().from_m < length_m_ + 1;
  stretches_.back().from_m = odometer_m_;
  // Back from a parking place, it is no new vehicle on the segment.
  if (counts_ != nullptr && !sets_out && before == index_)
    counts_->all.vehicles[last_segment_] -= 1;
}

void Track::lose() {
  is_lost_ = true;
  stretches_.clear();
  ++changes_;
}

void Track::advance(double step_s) {
  if (is_lost_) return find(false);
  const double now_m = Vehicle::getDistance(id_);
  if (now_m == libsumo::INVALID_DOUBLE_VALUE) return lose();
  if (now_m > edge_end_m_) enter_new_edges(now_m);
  look_at_lane(now_m);
  if (has_sensor_ && now_m == odometer_m_ && Vehicle::getStopState(id_) != 0) {
    for (Stretch& stretch : stretches_) stretch.halt_s += step_s;
  }
  cover(now_m, step_s);
}

void Track::arrive(double step_s) {
  if (is_lost_) return;
  // SUMO no longer tells of it, so it is taken to have kept its speed.
  const double now_m = odometer_m_ + speed_ * step_s;
  if (index_ + 1 < route_.size())
    enter(route_.size() - 1, std::max(edge_end_m_, now_m - speed_ * step_s / 2));
  cover(now_m, step_s);
  for (const Stretch& stretch : stretches_) {
    if (now_m >= stretch.to_m - length_m_) pass(stretch, now_m - stretch.from_m);
  }
}

void Track::enter_new_edges(double now_m) {
  const int told = Vehicle::getRouteIndex(id_);
  if (told == static_cast<int>(index_)) return;
  look_at_route();
  const auto index = static_cast<std::size_t>(std::max(told, 0));
  if (index <= index_) return;
  // Short edges are crossed within a step. They, and the junctions between, fill the way from the
  // last edge's end to the present lane's start.
  const bool is_on_edge = Vehicle::getRoadID(id_) == route_[index]->id;
  const double last_from_m =
      now_m - Vehicle::getLanePosition(id_) - (is_on_edge ? 0 : route_[index]->length_m);
  double spare_m = last_from_m - edge_end_m_;
  for (std::size_t i = index_ + 1; i < index; ++i) spare_m -= route_[i]->length_m;
  const double junction_m = spare_m / static_cast<double>(index - index_);
  while (index_ + 1 < index) enter(index_ + 1, std::max(edge_end_m_ + junction_m, odometer_m_));
  enter(index, std::max(last_from_m, odometer_m_));
}

void Track::look_at_lane(double now_m) {
  // Only a slow vehicle has its back on one edge for long.
  constexpr double kSlowM = 8;
  const auto is_behind = [&](const Stretch& stretch) { return stretch.to_m - length_m_ < now_m; };
  std::string lane;
  if (!stretches_.empty()) {
    const double move_m = now_m - odometer_m_;
    const double beyond_m = now_m - (stretches_.front().to_m - length_m_);
    if (move_m < kSlowM && beyond_m > -kSlowM && (move_m > 0 || beyond_m > 0))
      lane = Vehicle::getLaneID(id_);
    else if (move_m == 0)
      return;
  }
  if (!lane.empty() && !lane_.empty() && has_changed_lanes(lane_, lane)) {
    for (Stretch& stretch : stretches_) {
      if (is_behind(stretch)) stretch.to_m = std::min(stretch.to_m, now_m);
    }
  }
  lane_ = std::move(lane);
}

void Track::enter(std::size_t index, double from_m) {
  index_ = index;
  const Edge& edge = *route_[index];
  edge_end_m_ = from_m + edge.length_m;
  if (!edge.is_segment()) return;
  last_segment_ = edge.segment;
  stretches_.push_back({edge.segment, from_m, edge_end_m_ + length_m_});
  if (counts_ != nullptr) counts_->all.vehicles[edge.segment] += 1;
}

void Track::cover(double now_m, double step_s) {
  const double before_m = std::exchange(odometer_m_, now_m);
  speed_ = (now_m - before_m) / step_s;
  for (Stretch& stretch : stretches_) {
    const double metres =
        std::max(std::min(now_m, stretch.to_m) - std::max(before_m, stretch.from_m), 0.0);
    constexpr double kStanding = 1e-6;
    const double seconds = speed_ > kStanding ? metres / speed_ : step_s;
    stretch.seconds += seconds;
    if (counts_ == nullptr) continue;
    counts_->all.metres[stretch.segment] += metres;
    counts_->all.seconds[stretch.segment] += seconds;
  }
  while (!stretches_.empty() && now_m >= stretches_.front().to_m) {
    pass(stretches_.front(), stretches_.front().to_m - stretches_.front().from_m);
    stretches_.erase(stretches_.begin());
  }
}

void Track::pass(const Stretch& stretch, double metres) {
  if (!stretch.is_whole || stretch.seconds <= stretch.halt_s) return;
  if (has_sensor_)
    passages_.push_back(
        {stretch.segment, vehicles::kKmh * metres / (stretch.seconds - stretch.halt_s)});
  if (counts_ == nullptr) return;
  counts_->passed.metres[stretch.segment] += metres;
  counts_->passed.seconds[stretch.segment] += stretch.seconds;
}

std::optional<RoadPosition> Track::position() const {
  if (last_segment_ == Edge::kNoSegment) return {};
  const Edge& edge = *route_[index_];
  if (is_lost_ || edge.segment != last_segment_) return RoadPosition{last_segment_, 1};
  return RoadPosition{last_segment_, std::clamp(1 - left_m() / edge.length_m, 0.0, 1.0)};
}

std::vector<TimedPassage> Track::take_passages() { return std::exchange(passages_, {}); }

}  // namespace roadsense::sumo
