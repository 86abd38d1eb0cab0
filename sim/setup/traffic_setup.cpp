#include "sim/setup/traffic_setup.hpp"

#include <algorithm>
#include <cmath>

#include "sim/setup/vehicle_setup.hpp"
#include "sim/traffic/field_traffic.hpp"
#include "sim/traffic/guidance_yardsticks.hpp"
#include "sim/traffic/recorded/recorded_traffic.hpp"
#include "sim/traffic/synthetic/generated_traffic.hpp"

namespace roadsense {

namespace {

class StillField final : public SpeedField {
 public:
  explicit StillField(std::span<const double> speeds_kmh)
      : speeds_kmh_(speeds_kmh.begin(), speeds_kmh.end()) {}

  void speeds_at(double /*clock_s*/, std::span<double> speeds_kmh) override {
    std::ranges::copy(speeds_kmh_, speeds_kmh.begin());
  }

 private:
  std::vector<double> speeds_kmh_;
};

}  // namespace

std::unique_ptr<TrafficSource> make_traffic(const Setup& setup) {
  const Network& network = setup.map->network;
  const TrafficOptions& traffic = setup.scenario.traffic;
  FieldClock clock{setup.start.seconds, traffic.freeze, traffic.averaging_s.value_or(0),
                   setup.scenario.time.step_s};
  std::unique_ptr<SpeedField> field;
  if (traffic.guided > 0) {
    TrafficDay day = traffic_day(setup);
    day.guided = traffic.guided;
    return with_guidance_yardsticks([&] { return make_day(setup, day); }, *setup.prior);
  }
  if (setup.traffic_plan || setup.sumo_plan) {
    auto vehicles = make_day(setup, traffic_day(setup));
    if (!traffic.freeze) return vehicles;
    field = std::make_unique<StillField>(vehicles->advance_to(0));
  } else if (setup.recorded) {
    field = std::make_unique<RecordedTraffic>(*setup.recorded);
    clock.sample_s = std::min(clock.sample_s, setup.recorded->interval_s);
  } else {
    field = std::make_unique<GeneratedTraffic>(network, setup.scenario.seed,
                                               traffic.incident_rate.value_or(0));
  }
  return std::make_unique<FieldTraffic>(network, std::move(field), clock, setup.free_flow_kmh);
}

}  // namespace roadsense
