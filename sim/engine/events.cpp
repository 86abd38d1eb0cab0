#include "sim/engine/events.hpp"

#include <algorithm>

#include "core/base/step_time.hpp"
#include "sim/setup/named_roads.hpp"

namespace roadsense {
namespace {

template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace

void Schedule::add(std::span<const Event> events) {
  std::deque<Event> merged = pending_;
  merged.insert(merged.end(), events.begin(), events.end());
  std::stable_sort(merged.begin(), merged.end(), [&](const Event& a, const Event& b) {
    return steps_before(a.at_s, step_s_) < steps_before(b.at_s, step_s_);
  });
  std::size_t agents = affected_.fleet.size();
  for (const Event& event : merged) check(event, agents);
  pending_ = std::move(merged);
}

void Schedule::check(const Event& event, std::size_t& agents) const {
  std::visit(
      Overloaded{[&](const event::Fail& fail) {
                   if (fail.agent < agents) return;
                   throw event.origin.error(
                       "there is no agent " + std::to_string(fail.agent) +
                       " to fail: ids count from 0, and by then the fleet has " +
                       std::to_string(agents));
                 },
                 [&](const event::Join& join) {
                   affected_.fleet.group_of(join, event.origin);
                   if (join.start) join.start->in(affected_.map.network);
                   ++agents;
                 },
                 [&](const event::SwitchPolicy& change) {
                   if (affected_.registry.find(change.policy.name) != nullptr) return;
                   throw event.origin.error("there is no policy '" + change.policy.name + "'");
                 },
                 [](const event::Blackout&) {}, [](const event::Retune&) {},
                 [&](const auto& on_road) { roads_named(on_road.segment, affected_.map); }},
      event.action);
}

bool Schedule::is_due(double time_s) const {
  return !pending_.empty() && has_reached(time_s, pending_.front().at_s);
}

void Schedule::happen_until(double time_s) {
  while (is_due(time_s)) {
    happen(pending_.front(), time_s);
    pending_.pop_front();
  }
}

void Schedule::happen(const Event& event, double time_s) {
  const auto set_closed = [&](const SegmentName& name, bool closed) {
    for (const SegmentIndex s : roads_named(name, affected_.map)) {
      affected_.roads.set_closed(s, closed);
      affected_.truth.set_closed(s, closed);
    }
  };
  std::visit(
      Overloaded{
          [&](const event::Close& close) { set_closed(close.segment, true); },
          [&](const event::Reopen& reopen) { set_closed(reopen.segment, false); },
          [&](const event::Incident& incident) {
            for (const SegmentIndex s : roads_named(incident.segment, affected_.map)) {
              affected_.truth.start_incident(s, incident.duration_s, incident.severity);
            }
          },
          [&](const event::Fail& fail) { affected_.fleet.fail(fail.agent); },
          [&](const event::Join& join) { affected_.fleet.join(join, event.origin); },
          [&](const event::Blackout& out) {
            affected_.radio.black_out_until(time_s + out.duration_s);
          },
          [&](const event::Retune& retune) {
            RadioOptions& options = affected_.radio.options();
            options.range_m = retune.range_m.value_or(options.range_m);
            options.loss = retune.loss.value_or(options.loss);
          },
          [&](const event::SwitchPolicy& change) { affected_.fleet.switch_policy(change.policy); }},
      event.action);
}

}  // namespace roadsense
