#include "sim/traffic/vehicles/traffic_view.hpp"

#include "sim/traffic/vehicles/signals.hpp"

#include <utility>

namespace roadsense::vehicles {

TrafficView view_of(const TrafficPlan& plan, const LaneQueues& queues, const PassageLog& log,
                    double from_s) {
  const std::span<const PassageLog::Passage> passages = log.passages();
  // Chains each lane's passages, from its first.
  std::vector<std::uint32_t> first(plan.layout.lanes, kNone);
  std::vector<std::uint32_t> next(passages.size());
  for (std::size_t i = passages.size(); i-- > 0;)
    next[i] = std::exchange(first[passages[i].lane], i);

  const auto since = [&](double time_s) { return static_cast<float>(time_s - from_s); };
  TrafficView view;
  for (SegmentIndex s = 0; s < plan.layout.roads.size(); ++s) {
    const Road& road = plan.layout.roads[s];
    for (std::uint32_t lane = 0; lane < road.lanes; ++lane) {
      for (std::uint32_t i = first[road.first_lane + lane]; i != kNone; i = next[i]) {
        view.stays.push_back({s, lane, since(passages[i].entered_s), since(passages[i].ready_s),
                              since(passages[i].left_s)});
      }
      queues.for_each_on(s, [&](const Vehicle& vehicle, double /*metres*/) {
        if (vehicle.lane != road.first_lane + lane) return;
        view.stays.push_back(
            {s, lane, since(vehicle.entered_s), since(vehicle.ready_s), HUGE_VALF});
      });
    }

    const std::uint32_t signal =
        road.main_turn == kNone ? kNone : plan.layout.turns[road.main_turn].signal;
    if (signal == kNone) continue;
    for (double time_s = from_s - TrafficView::kAmberS; time_s < queues.now_s();) {
      const SignalPlan::Green green = green_from(plan.signals[signal], time_s);
      view.greens.push_back({s, since(green.from_s), since(green.until_s)});
      time_s = std::max(green.until_s, time_s) + 0.5;
    }
  }
  return view;
}

}  // namespace roadsense::vehicles
