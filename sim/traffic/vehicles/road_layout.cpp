#include "sim/traffic/vehicles/road_layout.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "core/model/profiles.hpp"
#include "sim/traffic/vehicles/driving.hpp"

namespace roadsense::vehicles {
namespace {

constexpr std::uint32_t kMostLanes = 30;
/// A shorter road gets spare places, or its few would throttle a queue that is starting up.
constexpr double kShortRoadM = 60;
constexpr double kFastestWave = 8;

Road road_of(const Segment& segment, double unstated_limit_kmh) {
  Road road{.lanes = static_cast<std::uint32_t>(segment.lanes),
            .length_m = static_cast<float>(segment.length_m),
            .cruise = static_cast<float>(
                kCruiseShare * std::max(segment.speed_limit_kmh.value_or(unstated_limit_kmh), 3.0) /
                kKmh)};
  double capacity_vph = segment.capacity_vph.value_or(segment.lanes * kSaturationFlowVph);
  // A capacity that is stated for a signal is mostly net of its red time.
  if (segment.control == Control::signal)
    capacity_vph = std::max(capacity_vph, segment.lanes * kSaturationFlowVph);
  constexpr double kMostOfALaneVph = 2500;
  road.lanes = std::clamp<double>(
      std::max<double>(road.lanes, std::ceil(capacity_vph / kMostOfALaneVph)), 1, kMostLanes);
  road.headway_s = static_cast<float>(3600 * road.lanes / capacity_vph);

  const double jam_places = road.length_m < kShortRoadM ? road.length_m / kJamSpacingM
                                                        : std::round(road.length_m / kJamSpacingM);
  const double free_s = unhindered_s(road.length_m, road.cruise, road.cruise, road.cruise);
  road.slowest_s = static_cast<float>(unhindered_s(road.length_m, kStartingSpeed, road.cruise,
                                                   kStartingSpeed, 1 + 2 * kDriverSpread));
  road.wave_s = static_cast<float>(
      std::max(jam_places * road.headway_s - free_s, road.length_m / kFastestWave));
  const bool is_short = road.length_m < kShortRoadM;
  const double crossing_s = is_short ? road.slowest_s : free_s;
  road.places = static_cast<std::uint32_t>(std::max(
      1.0, std::round((crossing_s + road.wave_s) / road.headway_s + (is_short ? 0.5 : 0))));
  // Whoever waits for that room starts from a stand, and would otherwise leave a gap behind the
  // queue.
  const double starting_s =
      unhindered_s(road.length_m, kStartingSpeed, road.cruise, road.cruise) - free_s;
  if (!is_short)
    road.wave_s =
        static_cast<float>(std::max<double>(road.wave_s - starting_s, road.length_m / road.cruise));
  return road;
}

/// By the sideways acceleration that drivers accept on a kerb's radius.
double speed_round(double angle_degrees) {
  constexpr double kRightAngleSpeed = 6.5;
  const double half = std::abs(angle_degrees) * std::numbers::pi / 360;
  return std::max(3.0, kRightAngleSpeed / std::max(std::tan(std::min(half, 1.5)), 0.01));
}

/// The most at the line, of a driver who must look out.
double speed_under(Control control) {
  switch (control) {
    case Control::stop:
      return 1;
    case Control::give_way:
    case Control::equal:
      return 3.5;
    default:
      return HUGE_VAL;
  }
}

std::uint32_t lowest_bits(std::uint32_t count) { return (1U << count) - 1; }

}  // namespace

RoadLayout::RoadLayout(const Network& its_network, std::span<const StatedTurn> stated)
    : network(its_network), junctions(network) {
  const double unstated_limit_kmh = guess_free_flow_kmh(network);
  for (const Segment& segment : network.segments()) {
    Road& road = roads.emplace_back(road_of(segment, unstated_limit_kmh));
    road.first_lane = std::exchange(lanes, lanes + road.lanes);
  }
  for (SegmentIndex s = 0; s < network.size(); ++s) lay_turns(s);
  first_turns_.push_back(turns.size());
  for (const StatedTurn& turn : stated) take(turn);
  find_foes();
}

TurnIndex RoadLayout::turn_between(SegmentIndex from, SegmentIndex to) const {
  for (TurnIndex turn = first_turns_[from]; turn < first_turns_[from + 1]; ++turn) {
    if (turns[turn].to == to) return turn;
  }
  return kNone;
}

void RoadLayout::lay_turns(SegmentIndex from) {
  first_turns_.push_back(turns.size());
  const std::span<const SegmentIndex> next = network.successors(from);
  if (next.empty()) return;
  Road& road = roads[from];
  const SegmentIndex main = std::ranges::max(next, {}, [&](SegmentIndex to) {
    const double size =
        std::min(roads[to].capacity_vph() * roads[to].cruise, road.capacity_vph() * road.cruise);
    return size * (181 - std::abs(junctions.turn_angle(from, to)));
  });
  const Control control = junctions.control(from);
  const bool has_shape = network.segment(from).shape.size() > 1;
  for (const SegmentIndex to : next) {
    const double angle = junctions.turn_angle(from, to);
    // A lesser turn keeps to its side, so that it never blocks every lane.
    const std::uint32_t count =
        to == main ? road.lanes : std::clamp(road.lanes - 1, 1U, roads[to].lanes);
    const std::uint32_t shift = angle < junctions.turn_angle(from, main) ? road.lanes - count : 0;
    if (to == main) road.main_turn = turns.size();
    const double speed = std::min(
        {has_shape ? speed_round(angle) : HUGE_VAL, speed_under(control), 1.0 * roads[to].cruise});
    turns.push_back({to, lowest_bits(count) << shift, static_cast<float>(speed), 0, control});
  }
}

void RoadLayout::take(const StatedTurn& stated) {
  const auto from = network.find(stated.from);
  const auto to = network.find(stated.to);
  if (!from || !to || turn_between(*from, *to) == kNone) return;
  Turn& turn = turns[turn_between(*from, *to)];
  const std::uint32_t allowed = stated.lanes & lowest_bits(roads[*from].lanes);
  if (allowed != 0) turn.lanes = allowed;
  turn.control = stated.control;
  turn.length_m = static_cast<float>(stated.length_m);
  const double most = stated.speed_kmh > 0 ? kCruiseShare * stated.speed_kmh / kKmh : HUGE_VAL;
  turn.speed =
      static_cast<float>(std::min({most, speed_under(turn.control), 1.0 * roads[*to].cruise}));
  if (stated.control != Control::signal || stated.signal.greens.empty()) return;
  turn.signal = stated_signals.size();
  stated_signals.push_back(stated.signal);
}

void RoadLayout::find_foes() {
  const std::span<const Link> links = network.links();
  for (TurnIndex own = 0; own < turns.size(); ++own) {
    first_foes_.push_back(foes_.size());
    const Turn& turn = turns[own];
    const bool filters =
        turn.signal != kNone &&
        std::ranges::any_of(stated_signals[turn.signal].greens, &SignalPlan::Green::gives_way);
    if (!filters && (turn.control == Control::priority || turn.control == Control::signal))
      continue;
    for (const SegmentIndex other : junctions.approaches(junctions.at_end_of(links[own].from))) {
      for (TurnIndex foe = first_turns_[other]; foe < first_turns_[other + 1]; ++foe) {
        if (junctions.conflict(links[own], links[foe])) foes_.push_back(foe);
      }
    }
  }
  first_foes_.push_back(foes_.size());
}

}  // namespace roadsense::vehicles
