#pragma once

#include <span>
#include <vector>

#include "sim/traffic/vehicles/road_layout.hpp"

namespace roadsense::vehicles {

/// The turns that lead onto each segment, with what they cost.
class TurnsIn {
 public:
  struct Arc {
    SegmentIndex from = 0;
    TurnIndex turn = 0;
    float cost_s = 0;
  };

  TurnsIn(const Network& network, std::span<const float> costs_s);

  std::span<const Arc> onto(SegmentIndex s) const {
    return {arcs_.data() + starts_[s], arcs_.data() + starts_[s + 1]};
  }
  std::size_t segments() const { return starts_.size() - 2; }
  /// Of a cheap turn.
  float small_cost_s() const { return small_cost_s_; }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<Arc> arcs_;
  float small_cost_s_ = 1;
};

/// The quickest ways to some segments, searched backwards as far as they are asked for. Routing is
/// most of the model's work, and buckets of costs (Dial's method) do it several times as fast as
/// GraphSearch's heap.
class RouteTree {
 public:
  /// `turns` must outlive it.
  explicit RouteTree(const TurnsIn& turns) : turns_(turns), labels_(turns.segments()) {}

  void restart(std::span<const SegmentIndex> targets);
  /// Settles every segment up to that cost. False once there is nothing left to settle.
  bool grow_to(float cost_s);
  /// Until that segment is settled, or found to have no way.
  void reach(SegmentIndex s);

  /// From the end of the segment. It may still fall, if it is beyond what was asked for.
  float cost_s(SegmentIndex s) const { return labels_[s].cost_s; }
  /// kNone on a target.
  TurnIndex next_turn(SegmentIndex s) const { return labels_[s].turn; }

 private:
  struct Label {
    float cost_s = INFINITY;
    TurnIndex turn = kNone;
  };
  struct Offer {
    SegmentIndex segment = 0;
    float cost_s = 0;
  };

  /// The last takes all greater costs.
  static constexpr std::size_t kBuckets = 4096;

  std::size_t bucket_of(float cost_s) const;
  void offer(SegmentIndex s, Label label);

  const TurnsIn& turns_;
  std::vector<Label> labels_;
  /// They keep their offers, which tell what to forget at a restart.
  std::vector<std::vector<Offer>> buckets_{kBuckets};
  float buckets_a_second_ = 1 / turns_.small_cost_s();
  std::size_t used_ = 0;
  std::size_t settled_ = 0;
};

}  // namespace roadsense::vehicles
