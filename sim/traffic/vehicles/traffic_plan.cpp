#include "sim/traffic/vehicles/traffic_plan.hpp"

#include <algorithm>
#include <bit>

#include "core/base/interrupt.hpp"
#include "core/base/parallel.hpp"
#include "sim/traffic/vehicles/demand_level.hpp"
#include "sim/traffic/vehicles/driving.hpp"
#include "sim/traffic/vehicles/signals.hpp"

namespace roadsense::vehicles {
namespace {

/// Of the cost that one habit gives a turn.
constexpr double kHabitSpread = 0.1;
/// For how long a flow above capacity is taken to last.
constexpr double kPeakHours = 0.5;
/// A driver who waits long enough is let in.
constexpr double kLeastGapCapacityVph = 120;
/// Made-up demand is set so that this share of all passages is through bottlenecks at least this
/// full.
constexpr double kBottleneckShare = 0.02;
constexpr double kBottleneckSaturation = 0.85;

/// The method of successive averages, on a fresh sample of trips in each round.
class Assignment {
 public:
  explicit Assignment(TrafficPlan& plan)
      : plan_(plan),
        layout_(plan.layout),
        shares_(layout_.turns.size()),
        saturations_(shares_.size()),
        costs_s_(shares_.size()) {}

  /// Returns the level, which is found if none is given.
  double run(std::optional<double> level_vph) {
    const std::size_t segments = layout_.roads.size();
    // A round's work grows faster than the network.
    const std::size_t rounds = std::clamp(200'000 / segments, 4UL, 12UL);
    const std::size_t habits = rounds / 2;
    const std::size_t sample =
        std::clamp(std::max(segments, static_cast<std::size_t>(level_vph.value_or(0) / 20)),
                   std::min<std::size_t>(8 * segments, 3000), 200'000UL);
    Random random(0, "assignment");
    vph_ = level_vph.value_or(0);
    price();
    for (std::size_t round = 0; round < rounds; ++round) {
      std::vector<float> habit_s = costs_s_;
      for (float& cost_s : habit_s)
        cost_s *= static_cast<float>(std::exp(kHabitSpread * random.normal()));
      // Later rounds count more, since the first knew nothing of the congestion.
      load(plan_.demand->sample(sample, random), habit_s, 2.0 / static_cast<double>(round + 2));
      if (!level_vph) find_level();
      price();
      if (round + habits >= rounds) plan_.habits_s.push_back(std::move(habit_s));
    }
    return vph_;
  }

 private:
  void load(std::span<const Router::Request> trips, std::span<const float> costs_s, double weight) {
    for (double& share : shares_) share *= 1 - weight;
    for (const Route& route : plan_.router.routes(trips, costs_s)) {
      for (const TurnIndex turn : route.turns)
        shares_[turn] += weight / static_cast<double>(trips.size());
    }
  }

  /// Capacities fall as the flows that they give way to rise, so this takes a few tries.
  void find_level() {
    if (vph_ == 0) vph_ = kSaturationFlowVph;
    for (int attempt = 0; attempt < 3; ++attempt) {
      price();
      std::vector<std::pair<float, float>> passages;
      double left = 0;
      for (TurnIndex turn = 0; turn < shares_.size(); ++turn) {
        if (shares_[turn] > 0) passages.emplace_back(saturations_[turn], shares_[turn]);
        left += kBottleneckShare * shares_[turn];
      }
      std::ranges::make_heap(passages);
      while (!passages.empty() && (left -= passages.front().second) > 0) {
        std::ranges::pop_heap(passages);
        passages.pop_back();
      }
      if (!passages.empty()) vph_ *= std::pow(kBottleneckSaturation / passages.front().first, 0.8);
    }
  }

  /// Signals, waits, saturations and costs for the present flows.
  void price() {
    stop_if_interrupted();
    const std::span<const Link> links = layout_.network.links();
    plan_.peak_flows_vph.assign(layout_.roads.size(), 0);
    std::vector<double> inflows_vph(layout_.roads.size());
    for (TurnIndex turn = 0; turn < links.size(); ++turn) {
      plan_.peak_flows_vph[links[turn].from] += flow_vph(turn);
      inflows_vph[links[turn].to] += flow_vph(turn);
    }
    plan_.signals = plan_signals(layout_, plan_.peak_flows_vph);
    plan_.line_wait_s.resize(links.size());
    parallel_each(layout_.roads.size(), [&](SegmentIndex s) { price_turns_from(s, inflows_vph); });
  }

  double flow_vph(TurnIndex turn) const { return vph_ * shares_[turn]; }

  /// Of one lane that only this turn uses. It also notes the wait at the line.
  double lane_capacity_vph(TurnIndex index, const Road& road) {
    const Turn& turn = layout_.turns[index];
    const double saturation_vph = 3600 / road.headway_s;
    if (turn.signal != kNone) {
      plan_.line_wait_s[index] = static_cast<float>(mean_red_wait_s(plan_.signals[turn.signal]));
      return saturation_vph * green_share(plan_.signals[turn.signal]);
    }
    double crossing = 1e-9;
    for (const TurnIndex foe : layout_.foes(index)) crossing += flow_vph(foe) / 3600;
    // Gap acceptance in a Poisson stream: Adams's delay, and Harders's capacity.
    const double gaps = crossing * turn.critical_gap_s();
    plan_.line_wait_s[index] = static_cast<float>(
        std::min((std::expm1(gaps) - gaps) / crossing, 3600 / kLeastGapCapacityVph));
    const double capacity_vph =
        3600 * crossing * std::exp(-gaps) / -std::expm1(-crossing * road.headway_s);
    return std::min(std::max(capacity_vph, kLeastGapCapacityVph), saturation_vph);
  }

  void price_turns_from(SegmentIndex s, std::span<const double> inflows_vph) {
    const Road& road = layout_.roads[s];
    const TurnIndex first = layout_.first_turn(s);
    const TurnIndex end = layout_.first_turn(s + 1);
    // In lanes that are fully used.
    const auto lanes_needed = [&](TurnIndex turn) {
      return flow_vph(turn) / lane_capacity_vph(turn, road);
    };
    for (TurnIndex turn = first; turn < end; ++turn) {
      const Turn& own = layout_.turns[turn];
      const int lanes = std::popcount(own.lanes);
      double saturation = 0;
      for (TurnIndex other = first; other < end; ++other) {
        const std::uint32_t others = layout_.turns[other].lanes;
        saturation +=
            lanes_needed(other) * std::popcount(others & own.lanes) / std::popcount(others) / lanes;
      }
      double capacity_vph = lanes * lane_capacity_vph(turn, road);
      if (const Road& next = layout_.roads[own.to];
          inflows_vph[own.to] > saturation * next.capacity_vph()) {
        capacity_vph = next.capacity_vph();
        saturation = inflows_vph[own.to] / capacity_vph;
      }
      // Akçelik's delay. Traffic that need never stop is smooth until it reaches capacity.
      const double randomness = own.control == Control::priority ? 0.05 : 0.6;
      const double excess = saturation - 1;
      const double queue_s =
          900 * kPeakHours *
          (excess +
           std::sqrt(excess * excess + 8 * randomness * saturation / (capacity_vph * kPeakHours)));
      saturations_[turn] = static_cast<float>(saturation);
      costs_s_[turn] = static_cast<float>(plan_.free_s[turn] + plan_.line_wait_s[turn] + queue_s);
    }
  }

  TrafficPlan& plan_;
  RoadLayout& layout_;
  double vph_ = 0;
  // By turn.
  /// Of all trips, those that take it.
  std::vector<double> shares_;
  std::vector<float> saturations_;
  std::vector<float> costs_s_;
};

std::vector<float> free_times_s(const RoadLayout& layout) {
  std::vector<float> times_s;
  times_s.reserve(layout.turns.size());
  for (const Link& link : layout.network.links()) {
    const Turn& turn = layout.turns[times_s.size()];
    const Road& from = layout.roads[link.from];
    const Road& to = layout.roads[link.to];
    const double braking_s = unhindered_s(from.length_m, from.cruise, from.cruise, turn.speed) -
                             from.length_m / from.cruise;
    times_s.push_back(static_cast<float>(
        braking_s + unhindered_s(turn.length_m + to.length_m, turn.speed, to.cruise, to.cruise)));
  }
  return times_s;
}

std::vector<double> empty_speeds_kmh(const TrafficPlan& plan) {
  const RoadLayout& layout = plan.layout;
  // A vehicle comes in by the fastest turn, and leaves by the main one.
  std::vector<double> entry(layout.roads.size(), kStartingSpeed);
  for (const Turn& turn : layout.turns)
    entry[turn.to] = std::max(entry[turn.to], speed_after(turn.speed, turn.length_m));
  std::vector<double> speeds_kmh(entry.size());
  for (SegmentIndex s = 0; s < entry.size(); ++s) {
    const Road& road = layout.roads[s];
    const bool ends = road.main_turn == kNone;
    const double time_s =
        unhindered_s(road.length_m, layout.network.predecessors(s).empty() ? road.cruise : entry[s],
                     road.cruise, ends ? road.cruise : layout.turns[road.main_turn].speed);
    speeds_kmh[s] =
        kKmh * road.length_m /
        time_on_s(road.length_m, 0, time_s, time_s + (ends ? 0 : plan.line_wait_s[road.main_turn]));
  }
  return speeds_kmh;
}

}  // namespace

TrafficPlan::TrafficPlan(const Network& network, std::span<const StatedTurn> stated,
                         const std::shared_ptr<const DemandTable>& table, double peak_factor)
    : layout(network, stated),
      router(layout, table ? table->zones : std::vector<DemandTable::ZoneRoads>()),
      demand(table ? given_demand(table) : made_up_demand(layout, router)),
      free_s(free_times_s(layout)) {
  const std::optional<double> own_vph = demand->own_vph();
  vph = Assignment(*this).run(own_vph ? std::optional(*own_vph * peak_factor) : std::nullopt);
  empty_kmh = empty_speeds_kmh(*this);
  vph = own_vph ? *own_vph : rush_hour_vph(*this);
}

}  // namespace roadsense::vehicles
