#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/road/junctions.hpp"

namespace roadsense::vehicles {

/// A link's place in `Network::links()`.
using TurnIndex = std::uint32_t;
inline constexpr std::uint32_t kNone = ~std::uint32_t{0};

/// A segment as lanes, each with a triangular fundamental diagram.
struct Road {
  std::uint32_t first_lane = 0;
  std::uint32_t lanes = 1;
  /// The vehicles that one lane holds.
  std::uint32_t places = 1;
  /// The turn that most vehicles take; kNone at a dead end.
  TurnIndex main_turn = kNone;
  float length_m = 0;
  float cruise = 0;
  /// Between two vehicles of one lane, at capacity.
  float headway_s = 0;
  /// How long room that is freed at its end takes to reach its start.
  float wave_s = 0;
  /// The longest that a vehicle takes which finds no queue.
  float slowest_s = 0;

  double capacity_vph() const { return 3600.0 * lanes / headway_s; }
};

struct Turn {
  SegmentIndex to = 0;
  /// A bit for each lane that leads there.
  std::uint32_t lanes = 0;
  /// The most at the line, for the bend and for looking out.
  float speed = 0;
  /// Across the junction.
  float length_m = 0;
  Control control = Control::priority;
  /// In the plan's signals, for Control::signal.
  std::uint32_t signal = kNone;

  /// The gap that it needs in the traffic that it gives way to.
  double critical_gap_s() const {
    return control == Control::equal ? 2.5 : control == Control::stop ? 5.5 : 4.5;
  }
};

/// A network as the vehicle model drives it.
struct RoadLayout {
  /// `its_network` must outlive it.
  RoadLayout(const Network& its_network, std::span<const StatedTurn> stated);

  TurnIndex first_turn(SegmentIndex s) const { return first_turns_[s]; }
  /// kNone if there is no such link.
  TurnIndex turn_between(SegmentIndex from, SegmentIndex to) const;
  /// Those that it gives way to.
  std::span<const TurnIndex> foes(TurnIndex turn) const {
    return {foes_.data() + first_foes_[turn], foes_.data() + first_foes_[turn + 1]};
  }

  const Network& network;
  JunctionMap junctions;
  std::vector<Road> roads;
  std::vector<Turn> turns;
  /// Those that the source gives. Other signals have none until the traffic is assigned.
  std::vector<SignalPlan> stated_signals;
  std::size_t lanes = 0;

 private:
  void lay_turns(SegmentIndex from);
  void take(const StatedTurn& stated);
  void find_foes();

  std::vector<TurnIndex> first_turns_;
  std::vector<std::uint32_t> first_foes_;
  std::vector<TurnIndex> foes_;
};

}  // namespace roadsense::vehicles
