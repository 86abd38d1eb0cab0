#include "sim/setup/traffic_setup.hpp"

#include <cmath>

#include "sim/traffic/field_traffic.hpp"
#include "sim/traffic/recorded/recorded_traffic.hpp"
#include "sim/traffic/synthetic/generated_traffic.hpp"

namespace roadsense {

std::unique_ptr<TrafficSource> make_traffic(const Setup& setup) {
  const Network& network = setup.map->network;
  const TrafficOptions& traffic = setup.scenario.traffic;
  std::unique_ptr<SpeedField> field;
  if (setup.recorded) {
    field = std::make_unique<RecordedTraffic>(*setup.recorded);
  } else {
    field = std::make_unique<GeneratedTraffic>(network, setup.scenario.seed, traffic.incident_rate);
  }
  return std::make_unique<FieldTraffic>(network, std::move(field), setup.start.seconds,
                                        traffic.freeze, setup.free_flow_kmh);
}

double speed_to_read(const Setup& setup, SegmentIndex s, double time_s, double truth_kmh) {
  if (!std::isnan(truth_kmh) || !setup.recorded) return truth_kmh;
  // A step's time may fall a rounding short of its row.
  const double clock_s = setup.start.seconds + (setup.scenario.traffic.freeze ? 0 : time_s) + 1e-6;
  if (!setup.recorded->gaps_are_empty_at(clock_s)) return truth_kmh;
  return setup.map->network.segment(s).speed_limit_kmh.value_or(setup.free_flow_kmh[s]);
}

}  // namespace roadsense
