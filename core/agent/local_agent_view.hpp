#pragma once

#include <algorithm>
#include <vector>

#include "core/agent/peer_table.hpp"
#include "core/agent/trip.hpp"
#include "core/fusion/fleet_map.hpp"
#include "core/model/neighbours.hpp"
#include "core/road/driving_time.hpp"
#include "core/road/footprints.hpp"
#include "core/road/open_roads.hpp"
#include "core/road/segment_numbers.hpp"

namespace roadsense {

/// What every agent knows at one step without being told.
struct CommonKnowledge {
  const Network& network;
  const Prior& prior;
  std::span<const PriorMoments> moments;
  double time_s = 0;
  double step_s = 0;
  double congested_below = 0;
  /// Empty where every segment counts alike.
  std::span<const double> weights;
  std::span<const double> reading_chance;
  const Neighbours* neighbours = nullptr;
  /// Of the agents whose group has none of its own.
  double radio_range_m = kForever;
};

/// An agent's place and make.
struct Vehicle {
  AgentId id = 0;
  SegmentIndex segment = 0;
  /// How far along the segment it is, from 0 to 1.
  double share = 0.5;
  /// What is left of its plan.
  Walk walk;
  /// What its sensor has beyond the fleet's best one, in (km/h)^2.
  double extra_noise_variance = 0;
  /// It moves at the traffic's speed, and not a segment a step.
  bool drives = false;
  /// Null if it reads only the segment that it is on.
  const Footprints* footprints = nullptr;
  std::optional<double> radio_range_m;
  /// Empty if it has no budget.
  std::optional<Trip> trip;
  /// With the closures that its agent knows of.
  const OpenRoads* roads = nullptr;
  const std::vector<AgentView::Teammate>* team = nullptr;
  /// Its policy is a declared yardstick.
  bool sees_truth = false;
  /// It has found that it reads its own speed, and not that of the traffic around it.
  bool reads_own_speed = false;
  /// It holds back its broadcasts.
  bool is_silent = false;
  /// Those of this step that have a speed.
  std::vector<Reading> readings = {};
};

/// One agent's view at one step. It follows the vehicle as that moves.
class LocalAgentView final : public AgentView {
 public:
  /// `map` is the belief's whole map, or null to work out segments as they are asked for.
  /// `truth` is empty but for a yardstick.
  LocalAgentView(const CommonKnowledge& common, const Vehicle& vehicle, const PeerTable& peers,
                 const Belief& belief, const Map* map, std::span<const double> truth = {})
      : common_(common),
        vehicle_(vehicle),
        peers_(peers),
        belief_(belief),
        map_(map),
        truth_(truth) {}

  AgentId id() const override { return vehicle_.id; }
  SegmentIndex segment() const override { return vehicle_.segment; }
  double time_s() const override { return common_.time_s; }
  double step_s() const override { return common_.step_s; }
  const Network& network() const override { return common_.network; }
  std::span<const SegmentIndex> successors(SegmentIndex s) const override {
    return vehicle_.roads->successors(s);
  }
  std::span<const SegmentIndex> remaining_walk() const override { return vehicle_.walk; }
  bool drives() const override { return vehicle_.drives; }
  double travel_time_s(SegmentIndex s) const override;
  double usual_travel_time_s(SegmentIndex s) const override;
  Visit last_visit(SegmentIndex s) const override { return peers_.last_visit(s); }
  double announced_visit_s(SegmentIndex s, AgentId below) const override;
  std::span<const Teammate> team() const override {
    return vehicle_.team != nullptr ? *vehicle_.team : AgentView::team();
  }

  std::span<const Reading> readings() const override { return vehicle_.readings; }

  double mean(SegmentIndex s) const override;
  double variance(SegmentIndex s) const override;
  void prefetch(std::span<const SegmentIndex> segments) const override;
  std::vector<double> covariance(std::span<const SegmentIndex> rows,
                                 std::span<const SegmentIndex> columns) const override;
  std::vector<double> coupling(std::span<const SegmentIndex> rows,
                               std::span<const SegmentIndex> columns) const override;

  double unrest(SegmentIndex s) const override;

  double prior_variance(SegmentIndex s) const override;
  std::vector<double> prior_covariance(std::span<const SegmentIndex> rows,
                                       std::span<const SegmentIndex> columns) const override;
  double noise_variance(SegmentIndex s) const override;
  double memory_s() const override { return prior().time_scale_s; }
  double congested_below(SegmentIndex s) const override {
    return common_.congested_below * common_.prior.free_flow_kmh[s];
  }
  double prior_mean(SegmentIndex s) const override;
  std::span<const Neighbour> correlated(SegmentIndex s) const override {
    return common_.neighbours != nullptr ? common_.neighbours->of(s) : AgentView::correlated(s);
  }
  double reading_chance(SegmentIndex s) const override {
    return common_.reading_chance.empty() ? 1 : common_.reading_chance[s];
  }
  bool learns_usual_speeds() const override;

  double weight(SegmentIndex s) const override {
    return common_.weights.empty() ? 1 : common_.weights[s];
  }
  std::span<const SegmentIndex> footprint(SegmentIndex s) const override {
    if (vehicle_.footprints == nullptr) return {};
    return (*vehicle_.footprints)[s];
  }
  double radio_range_m() const override {
    return vehicle_.radio_range_m.value_or(common_.radio_range_m);
  }
  Budget budget() const override { return vehicle_.trip ? vehicle_.trip->budget() : Budget{}; }
  double cost(SegmentIndex s) const override { return vehicle_.trip ? vehicle_.trip->cost(s) : 0; }
  double cost_home(SegmentIndex s) const override {
    return vehicle_.trip ? vehicle_.trip->cost_home(s) : 0;
  }
  double true_speed(SegmentIndex s) const override {
    return truth_.empty() ? AgentView::true_speed(s) : truth_[s];
  }

 private:
  /// Both as the agent has learned them.
  const Prior& prior() const;
  PriorMoments moments(SegmentIndex s) const;
  Estimate estimate(SegmentIndex s) const;
  double scale(SegmentIndex s) const { return common_.moments[s].scale; }
  std::vector<double> scaled(std::vector<double> block, std::span<const SegmentIndex> rows,
                             std::span<const SegmentIndex> columns) const;

  const CommonKnowledge& common_;
  const Vehicle& vehicle_;
  const PeerTable& peers_;
  const Belief& belief_;
  const LearnedModel* learned_ = belief_.learned();
  const Map* map_;
  std::span<const double> truth_;
  mutable SegmentNumbers asked_;
  /// By their numbers in `asked_`.
  mutable std::vector<Estimate> known_;
};

}  // namespace roadsense
