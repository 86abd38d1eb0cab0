#include "sim/sumo/sumo_traffic.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/step_time.hpp"
#include "sim/sumo/host_process.hpp"
#include "sim/traffic/incident_book.hpp"
#include "sim/traffic/speed_averages.hpp"
#include "sim/traffic/vehicles/driving.hpp"

namespace roadsense {
namespace sumo {
namespace {

Launch launch_of(const SumoPlan& plan, std::uint64_t seed) {
  Launch launch{.arguments = {"--random=false", "--seed", std::to_string(seed % INT32_MAX)},
                .start_s = plan.start_s,
                .seed = seed};
  launch.arguments.insert(launch.arguments.end(), plan.arguments.begin(), plan.arguments.end());
  for (const Segment& segment : plan.network->segments()) launch.segments.push_back(segment.id);
  return launch;
}

class SumoTraffic final : public TrafficSource {
 public:
  SumoTraffic(const SumoPlan& plan, const TrafficDay& day, Launch launch)
      : plan_(plan),
        host_(plan.config, std::move(launch)),
        step_s_(day.step_s),
        averages_(network_, plan.empty_kmh, day.averaging_s, day.step_s),
        end_s_(-day.step_s) {
    finish_step({});
    end_s_ = 0;
    finish_step({});
    for (EquippedReport& equipped : report_.equipped) equipped.passages.clear();
    std::erase_if(report_.equipped,
                  [](const EquippedReport& equipped) { return equipped.has_ended; });
  }

  std::span<const double> advance_to(double time_s) override {
    if (!has_reached(end_s_, time_s)) end_s_ = time_s;
    if (now_s_ < end_s_) finish_step({});
    averages_.fill(time_s, report_.totals, speeds_kmh_);
    if (!closed_.empty() || !order_.closures.empty()) order_.present_kmh = speeds_kmh_;
    for (const SegmentIndex s : closed_) speeds_kmh_[s] = NAN;
    return speeds_kmh_;
  }

  void set_closed(SegmentIndex segment, bool closed) override {
    if (closed ? closed_.insert(segment).second : closed_.erase(segment) > 0)
      order_.closures.emplace_back(segment, closed);
  }
  void start_incident(SegmentIndex segment, double duration_s, double severity) override {
    incidents_.add(segment, now_s_, duration_s, severity, false);
  }
  std::vector<TrafficIncident> take_new_incidents() override {
    return incidents_.take_new(now_s_, speeds_kmh_);
  }

  std::optional<Slowdown> slowdown(const Queue& incident,
                                   const Queue::Member& member) const override {
    const Segment& road = network_.segment(member.segment);
    const double free_s = vehicles::kKmh * road.length_m /
                          road.speed_limit_kmh.value_or(plan_.empty_kmh[member.segment]);
    return incidents_.slowdown(incident, member, now_s_, speeds_kmh_[member.segment],
                               free_s * (1 / limit_share(incident.severity()) - 1));
  }

  double detector_kmh(SegmentIndex s) const override {
    const double seconds = report_.passed.seconds[s] - passed_before_.seconds[s];
    return seconds > 0
               ? vehicles::kKmh * (report_.passed.metres[s] - passed_before_.metres[s]) / seconds
               : NAN;
  }

  /// SUMO itself runs once the fleet's drivers are known.
  void begin_step(double step_s) override { end_s_ = now_s_ + step_s; }

  bool reaches_junction(AgentId id, RoadPosition position) const override {
    const auto car = on_road_.find(id);
    return car == on_road_.end() || car->second.segment != position.segment ||
           car->second.free_s < step_s_;
  }

  bool moves_fleet_together() const override { return true; }

  Drive drive(AgentId /*id*/, RoadPosition /*position*/, const Turn& /*turn*/) override {
    throw std::logic_error("in SUMO the fleet's vehicles must be driven together");
  }

  void drive_together(std::span<const Driver> drivers) override {
    Trips trips;
    for (const Driver& driver : drivers) trips.emplace(driver.id, Trip{&driver, {driver.position}});
    std::erase_if(on_road_, [&](const auto& entry) {
      const auto trip = trips.find(entry.first);
      if (trip != trips.end() && trip->second.drive.position.segment == entry.second.segment)
        return false;
      order_.steering.push_back({entry.first, Steering::Kind::leave});
      return true;
    });
    // One that is not on the road stays off it until it has somewhere to go.
    for (auto& [id, trip] : trips) {
      if (on_road_.contains(id)) continue;
      order_.steering.push_back({id, Steering::Kind::enter, trip.drive.position});
      if (!steer(trip, 0)) order_.steering.resize(order_.steering.size() - 2);
    }
    finish_step(&trips);
    on_road_.clear();
    for (CarReport& car : report_.cars) {
      Drive& drive = trips.at(car.id).drive;
      drive = {{drive.position.segment, car.share}, std::move(car.passages)};
      if (car.is_on_road) on_road_[car.id] = {drive.position.segment, car.free_s};
    }
    for (const Driver& driver : drivers) driver.on_driven(trips.at(driver.id).drive);
  }

  std::vector<EquippedDrive> take_equipped() override {
    if (now_s_ < end_s_) finish_step({});
    std::vector<EquippedDrive> drives;
    for (EquippedReport& told : std::exchange(report_.equipped, {}))
      drives.push_back(
          {told.trip, told.group, {told.position, std::move(told.passages)}, told.has_ended});
    return drives;
  }

  std::vector<TimedTrip> time_next_trips(std::size_t count) override {
    return host_.ask({.until_s = -HUGE_VAL, .trips_to_time = count}).timed_from_now;
  }
  std::vector<TimedTrip> take_timed_trips() override { return std::exchange(timed_arrivals_, {}); }

  void guide(std::span<const double> speeds_kmh) override {
    order_.map_kmh.assign(speeds_kmh.begin(), speeds_kmh.end());
    for (SegmentIndex s = 0; s < speeds_kmh.size(); ++s) {
      if (std::isnan(speeds_kmh[s])) order_.map_kmh[s] = plan_.empty_kmh[s];
    }
  }

  std::optional<std::pair<SegmentIndex, SegmentIndex>> draw_trip(Random& random) const override {
    if (plan_.trip_ends.empty()) return {};
    return plan_.trip_ends[random.below(plan_.trip_ends.size())];
  }
  std::optional<TrafficTotals> totals() const override { return report_.totals; }
  std::optional<TripTally> trips() const override { return report_.trips; }

 private:
  /// One car's, through the present step.
  struct Trip {
    const Driver* driver = nullptr;
    Drive drive;
  };
  using Trips = std::map<AgentId, Trip>;
  struct OnRoad {
    SegmentIndex segment = 0;
    double free_s = 0;
  };

  /// SUMO takes no limit of 0.
  static double limit_share(double severity) { return std::max(1 - severity, 0.01); }

  /// Passes a driver's choice on. False if it stays.
  bool steer(Trip& trip, double after_s) {
    const std::optional<NextRoad> next = trip.driver->turn(std::clamp(after_s, 0.0, step_s_));
    if (next) trip.drive.position = {next->segment, 0};
    order_.steering.push_back({trip.driver->id, next ? Steering::Kind::turn : Steering::Kind::stay,
                               trip.drive.position, next ? next->halt_s : 0});
    return next.has_value();
  }

  /// With no `trips`, any car on the road drives to the end of what it was given.
  void finish_step(Trips* trips) {
    passed_before_ = std::move(report_.passed);
    for (bool is_last = false; !is_last;) {
      const double next_s = std::min({end_s_, averages_.next_note_s(), incidents_.next_change_s()});
      is_last = has_reached(next_s, end_s_);
      run_until(next_s, is_last, trips);
      while (has_reached(next_s, averages_.next_note_s())) averages_.note(report_.totals);
      for (const auto& [s, severity] : incidents_.settle(next_s))
        order_.limits.emplace_back(s, limit_share(severity));
    }
    now_s_ = end_s_;
  }

  void run_until(double time_s, bool ends_step, Trips* trips) {
    do {
      order_.until_s = time_s;
      order_.ends_step = ends_step;
      report_ = host_.ask(std::exchange(order_, {}));
      for (const AgentId id : report_.needs_turn) {
        if (trips != nullptr) {
          steer(trips->at(id), report_.now_s - now_s_);
        } else {
          order_.steering.push_back({id, Steering::Kind::stay});
        }
      }
    } while (!report_.needs_turn.empty());
    std::ranges::move(report_.timed_arrivals, std::back_inserter(timed_arrivals_));
  }

  const SumoPlan& plan_;
  const Network& network_ = *plan_.network;
  HostProcess host_;
  double step_s_;
  SpeedAverages averages_;
  /// Of the step that has begun.
  double end_s_;
  double now_s_ = -HUGE_VAL;
  /// What SUMO has yet to be told.
  Order order_;
  Report report_;
  TrafficTotals passed_before_;
  std::vector<double> speeds_kmh_ = plan_.empty_kmh;
  std::set<SegmentIndex> closed_;
  IncidentBook incidents_{network_};
  std::map<AgentId, OnRoad> on_road_;
  std::vector<TimedTrip> timed_arrivals_;
};

}  // namespace
}  // namespace sumo

void survey_trips(SumoPlan& plan, double duration_s) {
  sumo::Launch launch = sumo::launch_of(plan, 0);
  launch.survey_s = duration_s;
  sumo::Survey survey = sumo::HostProcess(plan.config, std::move(launch)).survey();
  plan.trips_by_type = std::move(survey.trips_by_type);
  plan.trip_ends = std::move(survey.trip_ends);
  plan.last_departure_s = survey.last_departure_s;
}

std::unique_ptr<TrafficSource> make_sumo_traffic(
    const SumoPlan& plan, const TrafficDay& day,
    const std::vector<std::vector<std::string>>& equipped_types) {
  sumo::Launch launch = sumo::launch_of(plan, day.seed);
  launch.guided = day.guided;
  for (std::size_t g = 0; g < day.equipped.size(); ++g)
    launch.equipped.push_back({day.equipped[g], equipped_types.at(g)});
  return std::make_unique<sumo::SumoTraffic>(plan, day, std::move(launch));
}

}  // namespace roadsense
