#include <doctest/doctest.h>

#include <map>

#include "sim/metrics/route_time.hpp"
#include "sim/scenario/load.hpp"
#include "sim/setup/traffic_setup.hpp"
#include "tests/sim/engine/runs.hpp"

namespace roadsense::test {

TEST_CASE("a route's expected time and interval hold for the traffic's own trips") {
  const Registry registry;
  const auto setup = SetupCache().prepare(
      load_scenario("city",
                    {{"network.generate.segments", "300"},
                     {"time", "{start: 07:00, duration: 1h, step: 30s, warmup: 20min}"}},
                    registry),
      [](const std::string& /*warning*/) {});
  Simulation simulation(setup, registry);
  // The fleet takes no room, so this is the same traffic.
  const auto traffic = make_traffic(*setup);
  std::map<std::uint64_t, RouteTime> foretold;
  double trips = 0;
  double inside = 0;
  while (simulation.step()) {
    traffic->advance_to(simulation.time_s());
    for (const TimedTrip& arrival : traffic->take_timed_trips()) {
      const RouteTime& route = foretold.at(arrival.trip);
      trips += 1;
      inside += route.low_s <= arrival.time_s && arrival.time_s <= route.high_s ? 1 : 0;
    }
    if (simulation.time_s() < 1200) continue;
    for (const TimedTrip& trip : traffic->time_next_trips(4)) {
      foretold[trip.trip] =
          time_route(setup->map->network, *setup->prior, simulation.field(), trip.route);
    }
  }
  REQUIRE(trips > 200);
  CHECK(inside / trips > 0.9);
  CHECK(inside / trips < 0.995);
  CHECK(std::abs(simulation.summary().at("travel_time_bias")) < 0.05);
}

}  // namespace roadsense::test
