#pragma once

#include <map>
#include <memory>

#include "sim/traffic/speed_field.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

/// Traffic with no vehicles in it: a field of speeds, with the queues of incidents laid over it.
class FieldTraffic final : public TrafficSource {
 public:
  /// `start_s` is on the field's clock. If `frozen`, that clock stands still. Where the field has
  /// no speed, the fleet drives at `free_flow_kmh`, which must outlive this.
  FieldTraffic(const Network& network, std::unique_ptr<SpeedField> field, double start_s,
               bool frozen, std::span<const double> free_flow_kmh);

  std::span<const double> advance_to(double time_s) override;
  void set_closed(SegmentIndex segment, bool closed) override;
  /// The segment loses `severity` of its speed, and a queue grows upstream until it clears.
  void start_incident(SegmentIndex segment, double duration_s, double severity) override;
  std::vector<TrafficIncident> take_new_incidents() override;
  bool reaches_junction(AgentId id, RoadPosition position, double step_s) const override;
  RoadPosition drive(AgentId id, RoadPosition position, double step_s, const Turn& turn) override;

 private:
  double crossing_s(SegmentIndex s) const;

  const Network& network_;
  std::unique_ptr<SpeedField> source_;
  double start_s_;
  bool frozen_;
  std::span<const double> free_flow_kmh_;
  std::vector<double> speeds_kmh_;
  double now_s_ = 0;
  std::vector<Queue> queues_;
  std::map<SegmentIndex, Queue> closures_;
  std::vector<TrafficIncident> new_incidents_;
  double incidents_taken_s_ = 0;
};

}  // namespace roadsense
