#pragma once

#include <map>
#include <memory>

#include "sim/traffic/speed_field.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

struct FieldClock {
  /// Of the run, on the field's clock.
  double start_s = 0;
  /// That clock stands still.
  bool frozen = false;
  /// The period of the mean that is a road's true speed; 0 for its speed of the moment.
  double averaging_s = 0;
  /// How often the field may change.
  double sample_s = 60;
};

/// Traffic with no vehicles in it: a field of speeds, with the queues of incidents laid over it.
class FieldTraffic final : public TrafficSource {
 public:
  /// Where the field has no speed, the fleet drives at `free_flow_kmh`, which must outlive this.
  FieldTraffic(const Network& network, std::unique_ptr<SpeedField> field, FieldClock clock,
               std::span<const double> free_flow_kmh);

  std::span<const double> advance_to(double time_s) override;
  void set_closed(SegmentIndex segment, bool closed) override;
  /// The segment loses `severity` of its speed, and a queue grows upstream until it clears.
  void start_incident(SegmentIndex segment, double duration_s, double severity) override;
  std::vector<TrafficIncident> take_new_incidents() override;
  std::optional<Slowdown> slowdown(const Queue& incident,
                                   const Queue::Member& member) const override;
  double detector_kmh(SegmentIndex segment) const override { return speeds_kmh_[segment]; }
  void begin_step(double step_s) override { step_s_ = step_s; }
  bool reaches_junction(AgentId id, RoadPosition position) const override;
  Drive drive(AgentId id, RoadPosition position, const Turn& turn) override;

 private:
  void sample(double time_s);
  double crossing_s(SegmentIndex s) const;
  double halt_left_s(AgentId id) const;

  const Network& network_;
  std::unique_ptr<SpeedField> source_;
  double start_s_;
  bool frozen_;
  std::span<const double> free_flow_kmh_;
  std::vector<double> speeds_kmh_;
  double averaging_s_;
  double sample_s_;
  /// By time: the samples of the present period.
  std::map<double, std::vector<double>> samples_;
  std::vector<double> means_kmh_;
  double now_s_ = 0;
  double step_s_ = 0;
  /// By agent: what the last step left of a halt.
  std::vector<double> halts_s_;
  std::vector<Queue> queues_;
  std::map<SegmentIndex, Queue> closures_;
  std::vector<TrafficIncident> new_incidents_;
  double incidents_taken_s_ = 0;
};

}  // namespace roadsense
