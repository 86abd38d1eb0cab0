// The vehicle model against results that can be worked out by hand.
#include <doctest/doctest.h>

#include <cmath>
#include <utility>

#include "sim/io/network/generated/city.hpp"
#include "sim/traffic/vehicles/driving.hpp"
#include "sim/traffic/vehicles/lane_queues.hpp"
#include "sim/traffic/vehicles/traffic_plan.hpp"
#include "sim/traffic/vehicles/vehicle_traffic.hpp"

namespace roadsense::vehicles {
namespace {

constexpr double kPieceM = 100;
constexpr double kLimitKmh = 54;
constexpr double kCruise = kCruiseShare * kLimitKmh / kKmh;

doctest::Approx within(double share, double value) {
  return doctest::Approx(value).epsilon(share).scale(0);
}

/// One lane, cut into pieces that are named from 0.
std::vector<Segment> straight_pieces(int count) {
  std::vector<Segment> segments;
  segments.reserve(count);
  for (int s = 0; s < count; ++s) {
    segments.push_back(
        {std::to_string(s), "", {{s * kPieceM, 0}, {(s + 1) * kPieceM, 0}}, kPieceM, kLimitKmh});
  }
  return segments;
}

Network in_a_line(std::vector<Segment> segments) {
  std::vector<Link> links;
  for (SegmentIndex s = 1; s < segments.size(); ++s) links.push_back({s - 1, s});
  return {std::move(segments), std::move(links)};
}

/// From end to end, at even headways unless `random` is given.
std::shared_ptr<DemandTable> stream(const Network& network, double vph, double until_s,
                                    Random* random = nullptr) {
  auto table = std::make_shared<DemandTable>();
  double time_s = 0;
  while (time_s < until_s) {
    table->rows.push_back({time_s, 0, static_cast<TripEnd>(network.size() - 1)});
    time_s += 3600 / vph * (random != nullptr ? -std::log1p(-random->uniform()) : 1);
  }
  return table;
}

TrafficTotals totals_at(TrafficSource& traffic, double time_s) {
  traffic.advance_to(time_s);
  return traffic.totals().value_or(TrafficTotals());
}

double mean_trip_s(const TrafficPlan& plan, double duration_s) {
  const auto traffic = make_vehicle_traffic(plan, {.duration_s = duration_s, .step_s = duration_s});
  traffic->advance_to(duration_s);
  const TripTally tally = traffic->trips().value_or(TripTally());
  REQUIRE(tally.arrivals == tally.trips);
  return tally.trip_time_s / tally.arrivals;
}

TEST_CASE("vehicles are conserved, in a town that is overloaded") {
  const Network city = generate_city({.segments = 200});
  const TrafficPlan plan(city, {}, nullptr, 1);
  std::size_t ended = 0;
  LaneQueues queues(plan, 0,
                    {[](VehicleIndex, double) {}, [&](VehicleIndex, double, bool) { ++ended; }});
  Random random(1, "trips");
  const auto requests = plan.demand->sample(static_cast<std::size_t>(plan.vph), random);
  std::size_t added = 0;
  for (Route& route : plan.router.routes(requests, plan.habits_s.front())) {
    queues.run_until(1200.0 * static_cast<double>(added) / static_cast<double>(requests.size()));
    queues.add({.trip = added++, .route = std::move(route)});
  }
  std::size_t on_road = 0;
  for (SegmentIndex s = 0; s < city.size(); ++s) {
    std::size_t here = 0;
    queues.for_each_on(s, [&](const Vehicle&, double) { ++here; });
    CHECK(here <= plan.layout.roads[s].lanes * plan.layout.roads[s].places);
    on_road += here;
  }
  const auto waiting = std::ranges::count_if(queues.vehicles(), [](const Vehicle& vehicle) {
    return vehicle.segment != kNone && vehicle.lane == kNone;
  });
  CHECK(on_road > added / 5);
  CHECK(ended + on_road + waiting == added);
  queues.run_until(6 * 3600);
  CHECK(ended == added);
}

TEST_CASE("a bottleneck passes its capacity, and its queue grows at the shock wave's speed") {
  constexpr double kDemandVph = 1500;
  constexpr SegmentIndex kNeck = 78;
  for (const double capacity_vph : {600.0, 1000.0}) {
    std::vector<Segment> segments = straight_pieces(80);
    segments[kNeck].capacity_vph = capacity_vph;
    const Network road = in_a_line(segments);
    const TrafficPlan plan(road, {}, stream(road, kDemandVph, 3600), 1);
    const auto traffic =
        make_vehicle_traffic(plan, {.duration_s = 3600, .step_s = 60, .averaging_s = 60});
    // Of the triangular diagram.
    const double wave = 1 / (3600 / kSaturationFlowVph / kJamSpacingM - 1 / kCruise);
    const double free_density = kDemandVph / 3600 / kCruise;
    const double queue_density = 1 / kJamSpacingM - capacity_vph / 3600 / wave;
    const auto queue_m = [&](int minutes_from, int minutes_to) {
      for (int minute = minutes_from; minute < minutes_to; ++minute)
        traffic->advance_to(60 * minute);
      const auto speeds = traffic->advance_to(60 * minutes_to).first(kNeck);
      return kPieceM * static_cast<double>(std::ranges::count_if(
                           speeds, [](double kmh) { return kmh < 0.6 * kLimitKmh; }));
    };
    const double early_m = queue_m(0, 12);
    const double early = totals_at(*traffic, 720).vehicles[kNeck];
    const double late_m = queue_m(13, 48);
    CHECK((totals_at(*traffic, 2880).vehicles[kNeck] - early) / 0.6 == within(0.01, capacity_vph));
    CHECK((late_m - early_m) / 2160 ==
          within(0.05, (kDemandVph - capacity_vph) / 3600 / (queue_density - free_density)));
  }
}

TEST_CASE("an isolated signal delays as Webster says") {
  constexpr double kHours = 12;
  const Network road = in_a_line(straight_pieces(6));
  for (const auto [cycle_s, green_s, vph] :
       {std::array{60.0, 30.0, 450.0}, {60.0, 30.0, 700.0}, {90.0, 30.0, 400.0}}) {
    Random random(1, "arrivals");
    const auto trips = stream(road, vph, 3600 * kHours, &random);
    const StatedTurn signal{
        .from = "3", .to = "4", .control = Control::signal, .signal = {cycle_s, 0, {{0, green_s}}}};
    // Random arrivals queue a little to get onto the road at all, which is no part of the delay.
    const double delay_s =
        mean_trip_s(TrafficPlan(road, {&signal, 1}, trips, 1), 3600 * (kHours + 1)) -
        mean_trip_s(TrafficPlan(road, {}, trips, 1), 3600 * (kHours + 1));
    const double flow = vph / 3600;
    const double share = green_s / cycle_s;
    const double x = vph / (share * kSaturationFlowVph);
    const double webster_s = cycle_s * std::pow(1 - share, 2) / (2 * (1 - share * x)) +
                             x * x / (2 * flow * (1 - x)) -
                             0.65 * std::cbrt(cycle_s / (flow * flow)) * std::pow(x, 2 + 5 * share);
    CHECK(delay_s == within(0.15, webster_s));
  }
}

TEST_CASE("segments that are shorter than a car do not throttle the flow") {
  std::vector<Segment> segments = straight_pieces(12);
  for (std::size_t s = 3; s < 9; ++s) segments[s].length_m = 3;
  const Network road = in_a_line(segments);
  const TrafficPlan plan(road, {}, stream(road, 1750, 3600), 1);
  const auto traffic = make_vehicle_traffic(plan, {.duration_s = 3600, .step_s = 1800});
  const double early = totals_at(*traffic, 1800).vehicles.back();
  CHECK(2 * (totals_at(*traffic, 3600).vehicles.back() - early) == within(0.01, 1750));
}

TEST_CASE("an incident takes its share of the capacity, and gives it back") {
  const Network road = in_a_line(straight_pieces(60));
  const TrafficPlan plan(road, {}, stream(road, 1200, 7200), 1);
  const auto traffic = make_vehicle_traffic(plan, {.duration_s = 7200, .step_s = 600});
  auto vph_until = [&, last = 0.0](double time_s) mutable {
    const double count = totals_at(*traffic, time_s).vehicles.back();
    return 6 * (count - std::exchange(last, count));
  };
  vph_until(600);
  traffic->start_incident(55, 1200, 0.7);
  vph_until(1200);
  CHECK(vph_until(1800) == within(0.03, 0.3 * kSaturationFlowVph));
  vph_until(2400);
  CHECK(vph_until(3000) == within(0.03, kSaturationFlowVph));
}

TEST_CASE("the lesser road's capacity falls with the flow that it gives way to") {
  const auto arm = [](const char* id, Point from, Point to, RoadClass rank) {
    return Segment{id, "", {from, to}, 500, kLimitKmh, 1, rank};
  };
  const Network cross({arm("west", {-500, 0}, {0, 0}, RoadClass::primary),
                       arm("east", {0, 0}, {500, 0}, RoadClass::primary),
                       arm("south", {0, -500}, {0, 0}, RoadClass::residential),
                       arm("north", {0, 0}, {0, 500}, RoadClass::residential)},
                      {{0, 1}, {2, 3}, {0, 3}});
  const auto passed = [&](double main_vph) {
    const auto flows =
        std::make_shared<DemandTable>(DemandTable{true, {{0, 0, 1, main_vph}, {0, 2, 3, 1800}}});
    const TrafficPlan plan(cross, {}, flows, 1);
    const auto traffic = make_vehicle_traffic(plan, {.duration_s = 3600, .step_s = 3600});
    const TrafficTotals before = totals_at(*traffic, 0);
    const TrafficTotals after = totals_at(*traffic, 3600);
    CHECK(after.vehicles[1] - before.vehicles[1] == within(0.05, main_vph));
    return after.vehicles[3] - before.vehicles[3];
  };
  const double against_light = passed(200);
  const double against_heavy = passed(1200);
  CHECK(against_light > 1200);
  CHECK(against_heavy < 0.5 * against_light);
  CHECK(against_heavy > 100);
}

}  // namespace
}  // namespace roadsense::vehicles
