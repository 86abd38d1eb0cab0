#include "sim/traffic/vehicles/signals.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace roadsense::vehicles {
namespace {

constexpr double kSameAxisDegrees = 40;
/// Between two phases.
constexpr double kLostS = 4;
constexpr double kShortestGreenS = 8;
constexpr double kShortestCycleS = 50;
constexpr double kLongestCycleS = 120;
/// Offsets let a platoon that heads east or north at this speed meet greens.
constexpr double kProgressionSpeed = 12;

struct Phase {
  double heading = 0;
  /// The largest of its approaches' flows over their capacities.
  double flow_ratio = 0;
  std::vector<SegmentIndex> approaches;
};

std::vector<Phase> phases_of(std::span<const SegmentIndex> approaches, const RoadLayout& layout,
                             std::span<const double> flows_vph) {
  std::vector<Phase> phases;
  for (const SegmentIndex s : approaches) {
    const double heading = layout.junctions.last_heading(s);
    auto phase = std::ranges::find_if(phases, [&](const Phase& other) {
      return std::abs(std::remainder(other.heading - heading, 180)) < kSameAxisDegrees;
    });
    if (phase == phases.end()) phase = phases.insert(phase, {heading});
    phase->flow_ratio = std::max(phase->flow_ratio, flows_vph[s] / layout.roads[s].capacity_vph());
    phase->approaches.push_back(s);
  }
  // On one road alone, the signal is for those who cross it on foot.
  if (phases.size() == 1) phases.emplace_back();
  return phases;
}

}  // namespace

SignalPlan::Green green_from(const SignalPlan& plan, double time_s) {
  double start_s =
      plan.offset_s + plan.cycle_s * (std::floor((time_s - plan.offset_s) / plan.cycle_s) - 1);
  for (;; start_s += plan.cycle_s) {
    for (const SignalPlan::Green& green : plan.greens) {
      if (start_s + green.until_s > time_s)
        return {start_s + green.from_s, start_s + green.until_s, green.gives_way};
    }
  }
}

double green_share(const SignalPlan& plan) {
  double green_s = 0;
  for (const SignalPlan::Green& green : plan.greens) green_s += green.until_s - green.from_s;
  return std::min(green_s / plan.cycle_s, 1.0);
}

double mean_red_wait_s(const SignalPlan& plan) {
  double squares = 0;
  double red_from_s = plan.greens.back().until_s - plan.cycle_s;
  for (const SignalPlan::Green& green : plan.greens) {
    squares += std::pow(std::max(green.from_s - std::exchange(red_from_s, green.until_s), 0.0), 2);
  }
  return squares / (2 * plan.cycle_s);
}

std::vector<SignalPlan> plan_signals(RoadLayout& layout, std::span<const double> flows_vph) {
  std::vector<SignalPlan> plans = layout.stated_signals;
  const auto lacks_plan = [&](const Turn& turn) {
    return turn.control == Control::signal && turn.signal >= layout.stated_signals.size();
  };
  const auto turns_from = [&](SegmentIndex s) {
    return std::span(layout.turns)
        .subspan(layout.first_turn(s), layout.network.successors(s).size());
  };
  std::map<std::uint32_t, std::vector<SegmentIndex>> junctions;
  for (SegmentIndex s = 0; s < layout.roads.size(); ++s) {
    if (std::ranges::any_of(turns_from(s), lacks_plan))
      junctions[layout.junctions.signal_group(s)].push_back(s);
  }

  for (const auto& junction : junctions) {
    const std::vector<Phase> phases = phases_of(junction.second, layout, flows_vph);
    const auto count = static_cast<double>(phases.size());
    double flow_ratio = 0;
    for (const Phase& phase : phases) flow_ratio += phase.flow_ratio;
    const double optimal_s = (1.5 * kLostS * count + 5) / (1 - std::min(flow_ratio, 0.95));
    const double least_s = count * (kLostS + kShortestGreenS);
    // In steps of ten seconds, so that neighbours often stay in step.
    const double cycle_s = std::max(
        least_s, 10 * std::ceil(std::clamp(optimal_s, kShortestCycleS, kLongestCycleS) / 10));
    const Point place = layout.network.segment(junction.second.front()).shape.back();
    double from_s = 0;
    for (const Phase& phase : phases) {
      const double share = flow_ratio > 0 ? phase.flow_ratio / flow_ratio : 1 / count;
      const double green_s = kShortestGreenS + share * (cycle_s - least_s);
      for (const SegmentIndex s : phase.approaches) {
        for (Turn& turn : turns_from(s)) {
          if (lacks_plan(turn)) turn.signal = plans.size();
        }
      }
      plans.push_back(
          {cycle_s, (place.x + place.y) / kProgressionSpeed, {{from_s, from_s + green_s}}});
      from_s += green_s + kLostS;
    }
  }
  return plans;
}

}  // namespace roadsense::vehicles
