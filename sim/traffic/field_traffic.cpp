#include "sim/traffic/field_traffic.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "core/road/driving_time.hpp"

namespace roadsense {

FieldTraffic::FieldTraffic(const Network& network, std::unique_ptr<SpeedField> field,
                           FieldClock clock, std::span<const double> free_flow_kmh)
    : network_(network),
      source_(std::move(field)),
      start_s_(clock.start_s),
      frozen_(clock.frozen),
      free_flow_kmh_(free_flow_kmh),
      speeds_kmh_(network.size()),
      averaging_s_(clock.frozen ? 0 : clock.averaging_s),
      sample_s_(averaging_s_ / std::clamp(std::ceil(averaging_s_ / clock.sample_s), 1.0, 60.0)) {}

std::span<const double> FieldTraffic::advance_to(double time_s) {
  now_s_ = time_s;
  if (averaging_s_ == 0) {
    sample(time_s);
    return speeds_kmh_;
  }
  const double from_s = time_s - averaging_s_ + sample_s_ / 2;
  samples_.erase(samples_.begin(), samples_.lower_bound(from_s));
  for (double back = std::round(averaging_s_ / sample_s_) - 1; back >= 0; back -= 1) {
    const double moment_s = time_s - back * sample_s_;
    if (back > 0 && !samples_.empty() && moment_s < samples_.rbegin()->first + sample_s_ / 2)
      continue;
    sample(moment_s);
    samples_[moment_s] = speeds_kmh_;
  }
  means_kmh_.resize(speeds_kmh_.size());
  for (std::size_t s = 0; s < means_kmh_.size(); ++s) {
    double sum_kmh = 0;
    double count = 0;
    for (const auto& [moment_s, speeds_kmh] : samples_) {
      if (std::isnan(speeds_kmh[s])) continue;
      sum_kmh += speeds_kmh[s];
      count += 1;
    }
    means_kmh_[s] = count > 0 ? sum_kmh / count : NAN;
  }
  return means_kmh_;
}

void FieldTraffic::sample(double time_s) {
  source_->speeds_at(start_s_ + (frozen_ ? 0 : time_s), speeds_kmh_);
  std::erase_if(queues_, [&](const Queue& queue) { return queue.gone(time_s); });
  if (queues_.empty() && closures_.empty()) return;

  std::vector<double> shares(speeds_kmh_.size(), 1);
  for (const Queue& queue : queues_) queue.slow(time_s, shares);
  for (const auto& closure : closures_) closure.second.slow(time_s, shares);
  for (std::size_t s = 0; s < shares.size(); ++s) speeds_kmh_[s] *= shares[s];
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

std::optional<Slowdown> FieldTraffic::slowdown(const Queue& incident,
                                               const Queue::Member& member) const {
  const double loss = incident.loss_of(member, now_s_);
  const double with_kmh = speeds_kmh_[member.segment];
  if (loss <= 0 || loss < incident.severity() / 2 || std::isnan(with_kmh)) return {};
  return Slowdown{with_kmh, loss < 1 ? with_kmh / (1 - loss) : free_flow_kmh_[member.segment]};
}

double FieldTraffic::crossing_s(SegmentIndex s) const {
  return driving_time_s(network_.segment(s).length_m,
                        std::isnan(speeds_kmh_[s]) ? free_flow_kmh_[s] : speeds_kmh_[s]);
}

double FieldTraffic::halt_left_s(AgentId id) const {
  return id < halts_s_.size() ? halts_s_[id] : 0;
}

bool FieldTraffic::reaches_junction(AgentId id, RoadPosition position) const {
  return halt_left_s(id) + (1 - position.share) * crossing_s(position.segment) < step_s_;
}

Drive FieldTraffic::drive(AgentId id, RoadPosition position, const Turn& turn) {
  halts_s_.resize(std::max<std::size_t>(halts_s_.size(), id + 1));
  // When it was, or will be, at the start of its segment, counted from the step's start.
  double entered_s = halt_left_s(id) - position.share * crossing_s(position.segment);
  for (bool junction = reaches_junction(id, position); junction;) {
    entered_s += crossing_s(position.segment);
    const auto next = turn(entered_s);
    if (!next) {
      halts_s_[id] = 0;
      return {position};
    }
    position = {next->segment, 1};
    entered_s += next->halt_s;
    junction = entered_s + crossing_s(position.segment) < step_s_;
  }
  halts_s_[id] = std::max(entered_s - step_s_, 0.0);
  return {{position.segment, std::max(step_s_ - entered_s, 0.0) / crossing_s(position.segment)}};
}

}  // namespace roadsense
