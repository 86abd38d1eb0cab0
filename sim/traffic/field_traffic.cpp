#include "sim/traffic/field_traffic.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "core/road/driving_time.hpp"

namespace roadsense {

FieldTraffic::FieldTraffic(const Network& network, std::unique_ptr<SpeedField> field,
                           double start_s, bool frozen, std::span<const double> free_flow_kmh)
    : network_(network),
      source_(std::move(field)),
      start_s_(start_s),
      frozen_(frozen),
      free_flow_kmh_(free_flow_kmh),
      speeds_kmh_(network.size()) {}

std::span<const double> FieldTraffic::advance_to(double time_s) {
  now_s_ = time_s;
  source_->speeds_at(start_s_ + (frozen_ ? 0 : time_s), speeds_kmh_);
  std::erase_if(queues_, [&](const Queue& queue) { return queue.gone(time_s); });
  if (queues_.empty() && closures_.empty()) return speeds_kmh_;

  std::vector<double> shares(speeds_kmh_.size(), 1);
  for (const Queue& queue : queues_) queue.slow(time_s, shares);
  for (const auto& closure : closures_) closure.second.slow(time_s, shares);
  for (std::size_t s = 0; s < shares.size(); ++s) speeds_kmh_[s] *= shares[s];
  return speeds_kmh_;
}

void FieldTraffic::start_incident(SegmentIndex segment, double duration_s, double severity) {
  queues_.emplace_back(network_, segment, now_s_, duration_s, severity);
  new_incidents_.push_back({queues_.back()});
}

std::vector<TrafficIncident> FieldTraffic::take_new_incidents() {
  const double after_s = std::exchange(incidents_taken_s_, frozen_ ? 0 : now_s_);
  for (Queue& queue :
       source_->incidents_between(start_s_ + after_s, start_s_ + incidents_taken_s_)) {
    queue.count_from(start_s_);
    new_incidents_.push_back({std::move(queue), true});
  }
  return std::exchange(new_incidents_, {});
}

void FieldTraffic::set_closed(SegmentIndex segment, bool closed) {
  if (frozen_ || !source_->reacts_to_closures()) return;
  constexpr double kDiversionSeverity = 0.6;
  if (closed) {
    closures_.try_emplace(segment, network_, segment, now_s_,
                          std::numeric_limits<double>::infinity(), kDiversionSeverity);
  } else if (auto closure = closures_.extract(segment)) {
    closure.mapped().clear_at(now_s_);
    queues_.push_back(std::move(closure.mapped()));
  }
}

double FieldTraffic::crossing_s(SegmentIndex s) const {
  return driving_time_s(network_.segment(s).length_m,
                        std::isnan(speeds_kmh_[s]) ? free_flow_kmh_[s] : speeds_kmh_[s]);
}

bool FieldTraffic::reaches_junction(AgentId /*id*/, RoadPosition position, double step_s) const {
  return (1 - position.share) * crossing_s(position.segment) < step_s;
}

RoadPosition FieldTraffic::drive(AgentId id, RoadPosition position, double step_s,
                                 const Turn& turn) {
  // When it was, or will be, at the start of its segment, counted from the step's start.
  double entered_s = -position.share * crossing_s(position.segment);
  for (bool junction = reaches_junction(id, position, step_s); junction;) {
    entered_s += crossing_s(position.segment);
    const auto next = turn(entered_s);
    if (!next) return position;
    position = {*next, 1};
    junction = entered_s + crossing_s(*next) < step_s;
  }
  return {position.segment, (step_s - entered_s) / crossing_s(position.segment)};
}

}  // namespace roadsense
