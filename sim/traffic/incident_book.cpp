#include "sim/traffic/incident_book.hpp"

#include <algorithm>
#include <cmath>

#include "sim/traffic/vehicles/driving.hpp"

namespace roadsense {

void IncidentBook::add(SegmentIndex segment, double start_s, double duration_s, double severity,
                       bool generated) {
  obstacles_.push_back({segment, start_s, start_s + duration_s, severity});
  changes_s_.insert({start_s, start_s + duration_s});
  untold_.push_back({Queue(network_, segment, start_s, duration_s, severity), generated});
}

std::map<SegmentIndex, double> IncidentBook::settle(double now_s) {
  changes_s_.erase(changes_s_.begin(), changes_s_.upper_bound(now_s));
  std::map<SegmentIndex, double> worst;
  for (const Obstacle& obstacle : obstacles_) {
    double& severity = worst[obstacle.segment];
    if (obstacle.start_s <= now_s && now_s < obstacle.end_s)
      severity = std::max(severity, obstacle.severity);
  }
  std::erase_if(obstacles_, [&](const Obstacle& obstacle) { return obstacle.end_s <= now_s; });
  return worst;
}

std::vector<TrafficIncident> IncidentBook::take_new(double now_s,
                                                    std::span<const double> speeds_kmh) {
  std::vector<TrafficIncident> begun;
  std::erase_if(untold_, [&](const TrafficIncident& incident) {
    if (incident.queue.start_s() > now_s) return false;
    if (incident.queue.start_s() >= 0) begun.push_back(incident);
    return true;
  });
  for (const TrafficIncident& incident : begun) {
    for (const Queue::Member& member : incident.queue.members()) {
      before_kmh_[{incident.queue.start_s(), member.segment}] = speeds_kmh[member.segment];
    }
  }
  return begun;
}

std::optional<Slowdown> IncidentBook::slowdown(const Queue& incident, const Queue::Member& member,
                                               double now_s, double speed_kmh,
                                               double lost_s) const {
  const double without_kmh = before_kmh_.at({incident.start_s(), member.segment});
  if (std::isnan(without_kmh + speed_kmh)) return {};
  if (member.segment == incident.head() && now_s <= incident.end_s()) {
    const double length_m = network_.segment(member.segment).length_m;
    return Slowdown{
        std::min(speed_kmh, 1 / (1 / without_kmh + lost_s / (vehicles::kKmh * length_m))),
        without_kmh};
  }
  if (speed_kmh > (1 - incident.severity() / 2) * without_kmh ||
      incident.loss_of(member, now_s) <= 0)
    return {};
  return Slowdown{speed_kmh, without_kmh};
}

}  // namespace roadsense
