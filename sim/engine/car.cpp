#include "sim/engine/car.hpp"

#include <cmath>
#include <utility>

#include "core/base/step_time.hpp"

namespace roadsense {

double metres_along(const AgentState& car, const Network& network) {
  const auto length_m = [&](SegmentIndex s) { return network.segment(s).length_m; };
  double metres = -car.start_share * length_m(car.path.front());
  for (const SegmentIndex s : car.path) metres += length_m(s);
  return metres - (1 - car.end_share) * length_m(car.path.back());
}

void note_drive(Car& car, const std::optional<std::vector<TimedPassage>>& passages) {
  car.to_read.clear();
  if (passages) {
    car.agent.vehicle.reads_own_speed = true;
    for (const TimedPassage& passage : *passages)
      car.to_read.push_back({passage.segment, passage.speed_kmh});
  } else {
    for (const SegmentIndex s : std::span(car.state.path).subspan(1))
      car.to_read.push_back({s, ToRead::kTruth});
  }
}

TrafficSource::Driver bus_driver(Car& car, const OpenRoads& roads, const Network& network) {
  Vehicle& vehicle = car.agent.vehicle;
  return {vehicle.id,
          {vehicle.segment, vehicle.share},
          [&](double /*after_s*/) {
            const std::optional<NextRoad> next = car.bus->turn(roads);
            car.under_way = next.has_value();
            if (next) car.state.path.push_back(next->segment);
            return next;
          },
          [&](const Drive& drive) {
            vehicle.segment = drive.position.segment;
            vehicle.share = car.state.end_share = car.under_way ? drive.position.share : 1;
            note_drive(car, drive.passages);
            car.driven_m += metres_along(car.state, network);
          }};
}

double follow_trace(Car& car, const Network& network, double from_s, double until_s) {
  SegmentIndex& segment = car.agent.vehicle.segment;
  car.state.path = {segment};
  car.to_read.clear();
  car.driven.clear();
  double metres = 0;
  while (!car.trace.empty() && has_reached(until_s, car.trace.back().seen.time_s)) {
    const TraceRecord next = car.trace.back();
    const Observation& record = next.seen;
    car.trace.pop_back();
    const bool sets_out = !std::exchange(car.under_way, !next.ends_trip);
    const bool moved = record.segment != segment && !sets_out;
    if (sets_out) car.state.path = {record.segment};
    segment = record.segment;
    if (has_reached(from_s, record.time_s)) continue;
    if (!std::isnan(record.speed_kmh)) car.driven.push_back(next);
    if (moved) {
      car.state.path.push_back(segment);
      metres += network.segment(segment).length_m;
    }
    if (moved || sets_out || car.to_read.empty()) car.to_read.push_back({segment});
  }
  return metres;
}

}  // namespace roadsense
