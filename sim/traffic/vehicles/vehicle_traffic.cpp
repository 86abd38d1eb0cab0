#include "sim/traffic/vehicles/vehicle_traffic.hpp"

#include <map>
#include <utility>

#include "core/base/step_time.hpp"
#include "sim/traffic/incident_book.hpp"
#include "sim/traffic/random_incidents.hpp"
#include "sim/traffic/speed_averages.hpp"
#include "sim/traffic/vehicles/driving.hpp"
#include "sim/traffic/vehicles/probe_cars.hpp"
#include "sim/traffic/vehicles/route_choice.hpp"
#include "sim/traffic/vehicles/traffic_view.hpp"
#include "sim/traffic/vehicles/trip_timer.hpp"

namespace roadsense {
namespace vehicles {
namespace {

/// Trips are routed for this long at a time, so that many share each search.
constexpr double kBatchS = 2 * kHourS;
constexpr std::size_t kBatchTrips = 1'000'000;

class VehicleTraffic final : public TrafficSource {
 public:
  VehicleTraffic(const TrafficPlan& plan, TrafficDay day) : plan_(plan), day_(std::move(day)) {
    run_until(-day_.step_s);
    log_.begin_step();
    run_until(0);
    for (auto& [trip, equipped] : equipped_) equipped.drive.passages.emplace();
    std::erase_if(equipped_, [](const auto& entry) { return entry.second.has_ended; });
  }

  std::span<const double> advance_to(double time_s) override {
    if (!has_reached(queues_.now_s(), time_s)) begin_step(time_s - queues_.now_s());
    if (std::exchange(has_new_closures_, false)) {
      choice_.divert_on_road();
      choice_.divert(departing_before(slot_s_));
    }
    averages_.fill(time_s, log_.totals(), speeds_kmh_);
    for (SegmentIndex s = 0; s < speeds_kmh_.size(); ++s) {
      if (choice_.is_closed(s)) speeds_kmh_[s] = NAN;
    }
    return speeds_kmh_;
  }

  void set_closed(SegmentIndex segment, bool closed) override {
    choice_.set_closed(segment, closed);
    has_new_closures_ = has_new_closures_ || closed;
  }

  void start_incident(SegmentIndex segment, double duration_s, double severity) override {
    incidents_.add(segment, queues_.now_s(), duration_s, severity, false);
    settle_obstacles();
  }

  std::vector<TrafficIncident> take_new_incidents() override {
    return incidents_.take_new(queues_.now_s(), speeds_kmh_);
  }

  std::optional<Slowdown> slowdown(const Queue& incident,
                                   const Queue::Member& member) const override {
    const SegmentIndex s = member.segment;
    const Road& road = plan_.layout.roads[s];
    const double lost_s =
        queues_.crossing_s(s, road.cruise, road.cruise, 1) - road.length_m / road.cruise;
    return incidents_.slowdown(incident, member, queues_.now_s(), speeds_kmh_[s], lost_s);
  }

  double detector_kmh(SegmentIndex segment) const override { return log_.mean_kmh(segment); }

  void begin_step(double step_s) override {
    step_from_s_ = queues_.now_s();
    log_.begin_step();
    run_until(step_from_s_ + step_s);
  }

  bool reaches_junction(AgentId id, RoadPosition position) const override {
    return probes_.reaches_junction(id, position, step_from_s_);
  }

  Drive drive(AgentId id, RoadPosition position, const Turn& turn) override {
    return probes_.drive(id, position, step_from_s_, turn);
  }

  std::vector<EquippedDrive> take_equipped() override {
    for (const Vehicle& vehicle :
         day_.equipped.empty() ? std::span<const Vehicle>() : queues_.vehicles()) {
      EquippedDrive* equipped = vehicle.lane == kNone ? nullptr : equipped_drive_of(vehicle);
      if (equipped == nullptr) continue;
      queues_.for_each_on(vehicle.segment, [&](const Vehicle& other, double metres) {
        if (&other == &vehicle)
          equipped->drive.position = {vehicle.segment,
                                      metres / plan_.layout.roads[vehicle.segment].length_m};
      });
    }
    std::vector<EquippedDrive> all;
    for (auto& entry : std::exchange(equipped_, {})) all.push_back(std::move(entry.second));
    return all;
  }

  std::vector<TimedTrip> time_next_trips(std::size_t count) override {
    return timer_.begin(departing_before(queues_.now_s() + day_.step_s), count);
  }
  std::vector<TimedTrip> take_timed_trips() override { return timer_.take_arrivals(); }

  TrafficView view() const override { return view_of(plan_, queues_, log_, step_from_s_); }

  std::optional<TrafficTotals> totals() const override { return log_.totals(); }

  std::optional<TripTally> trips() const override {
    TripTally tally = tally_;
    for (const Vehicle& vehicle : queues_.vehicles()) {
      if (vehicle.segment != kNone)
        tally.driving_s += queues_.now_s() - std::max(vehicle.departure_s, 0.0);
    }
    return tally;
  }

  std::optional<std::pair<SegmentIndex, SegmentIndex>> draw_trip(Random& random) const override {
    return plan_.router.ends_of(plan_.demand->sample(1, random).front(), random);
  }

  void guide(std::span<const double> speeds_kmh) override {
    choice_.set_map(speeds_kmh);
    if (std::isinf(guidance_s_)) guidance_s_ = kGuidanceS * std::ceil(queues_.now_s() / kGuidanceS);
  }

 private:
  /// Makes all that is due happen, in an order that does not depend on where the steps fall.
  void run_until(double time_s) {
    while (true) {
      const double departure_s =
          departed_ < upcoming_.size() ? upcoming_[departed_].departure_s : HUGE_VAL;
      const double change_s = incidents_.next_change_s();
      const double next_s = std::min(
          {slot_s_, review_s_, guidance_s_, change_s, departure_s, averages_.next_note_s()});
      // A trip that departs at the very end of a step belongs to the next.
      if (next_s > time_s || (next_s == time_s && next_s != averages_.next_note_s())) break;
      queues_.run_until(next_s);
      if (next_s == averages_.next_note_s()) {
        averages_.note(log_.totals());
      } else if (next_s == slot_s_) {
        begin_slot();
      } else if (next_s == change_s) {
        settle_obstacles();
      } else if (next_s == review_s_) {
        choice_.review();
        review_s_ += RouteChoice::kReviewS;
      } else if (next_s == guidance_s_) {
        guidance_s_ += kGuidanceS;
        choice_.guide(departing_before(guidance_s_));
      } else {
        depart(std::move(upcoming_[departed_++]));
      }
    }
    queues_.run_until(time_s);
  }

  void begin_slot() {
    if (slot_s_ >= batch_end_s_) draw_batch();
    draw_incidents();
    slot_s_ += Demand::kSlotS;
    choice_.divert(departing_before(slot_s_));
  }

  std::span<Vehicle> departing_before(double time_s) {
    const std::span<Vehicle> waiting = std::span(upcoming_).subspan(departed_);
    return {waiting.begin(), std::ranges::lower_bound(waiting, time_s, {}, &Vehicle::departure_s)};
  }

  void draw_batch() {
    upcoming_.clear();
    departed_ = 0;
    std::vector<TripEnd> origins;
    const double until_s =
        std::clamp(day_.duration_s, slot_s_ + Demand::kSlotS, std::max(slot_s_, 0.0) + kBatchS);
    for (batch_end_s_ = slot_s_; batch_end_s_ < until_s && upcoming_.size() < kBatchTrips;
         batch_end_s_ += Demand::kSlotS) {
      std::vector<Departure> departures =
          plan_.demand->departures(batch_end_s_, day_.scale * plan_.vph, day_);
      std::ranges::stable_sort(departures, {}, &Departure::time_s);
      for (const Departure& departure : departures) {
        origins.push_back(departure.trip.from);
        upcoming_.push_back({.trip = trips_++,
                             .destination = departure.trip.to,
                             .departure_s = departure.time_s,
                             .pace = static_cast<float>(
                                 1 + kDriverSpread * std::clamp(drivers_.normal(), -2.0, 2.0)),
                             .lot = static_cast<float>(drivers_.uniform()),
                             .is_guided = guided_.uniform() < day_.guided});
      }
    }
    choice_.by_habit(upcoming_, origins);
  }

  void depart(Vehicle vehicle) {
    const double counts = vehicle.departure_s >= 0 ? 1 : 0;
    tally_.trips += counts;
    if (vehicle.route.first == kNone) {
      tally_.removals += counts;
    } else {
      queues_.add(std::move(vehicle));
    }
  }

  /// They strike where the traffic is.
  void draw_incidents() {
    if (day_.incident_rate <= 0) return;
    if (exposure_.empty()) {
      for (SegmentIndex s = 0; s < speeds_kmh_.size(); ++s) {
        exposure_.push_back((s > 0 ? exposure_.back() : 0) +
                            plan_.peak_flows_vph[s] * plan_.layout.roads[s].length_m);
      }
    }
    Random random(day_.seed, "incidents",
                  static_cast<std::uint64_t>(std::llround(slot_s_ / Demand::kSlotS)));
    for (const RandomIncident& drawn :
         random_incidents(day_.incident_rate, exposure_, Demand::kSlotS, random)) {
      incidents_.add(drawn.segment, slot_s_ + drawn.after_s, drawn.duration_s, drawn.severity,
                     true);
    }
  }

  void settle_obstacles() {
    for (const auto& [segment, severity] : incidents_.settle(queues_.now_s()))
      queues_.set_capacity_share(segment, 1 - severity);
  }

  /// Null for a vehicle with no sensor.
  EquippedDrive* equipped_drive_of(const Vehicle& vehicle) {
    // Other digits of its lot than those that say how informed its driver is.
    double lot = std::fmod(1000.0 * vehicle.lot, 1);
    for (std::size_t share = 0; share < day_.equipped.size(); ++share) {
      if ((lot -= day_.equipped[share]) >= 0) continue;
      return &equipped_
                  .try_emplace(
                      vehicle.trip,
                      EquippedDrive{vehicle.trip, share, {{}, std::vector<TimedPassage>()}})
                  .first->second;
    }
    return nullptr;
  }

  void note_passage(const Vehicle& vehicle, double time_s) {
    log_.add(vehicle, time_s);
    timer_.note_passage(vehicle);
    choice_.note_passage(vehicle, time_s);
    EquippedDrive* equipped = day_.equipped.empty() ? nullptr : equipped_drive_of(vehicle);
    if (equipped == nullptr || !equipped->drive.passages) return;
    const double length_m = plan_.layout.roads[vehicle.segment].length_m;
    equipped->drive.passages->push_back(
        {vehicle.segment, kKmh * length_m / log_.time_on_s(vehicle, time_s)});
    equipped->drive.position = {vehicle.segment, 1};
  }

  void note_end(const Vehicle& vehicle, double time_s, bool arrived) {
    if (const auto equipped = equipped_.find(vehicle.trip); equipped != equipped_.end())
      equipped->second.has_ended = true;
    timer_.note_end(vehicle, time_s, arrived);
    if (time_s > 0) {
      tally_.driving_s += time_s - std::max(vehicle.departure_s, 0.0);
      // To be taken off the road must not count as time saved.
      for (const TurnIndex turn : std::span(vehicle.route.turns).subspan(vehicle.turns_made))
        tally_.driving_s += plan_.habits_s.front()[turn];
    }
    if (vehicle.departure_s < 0) return;
    (arrived ? tally_.arrivals : tally_.removals) += 1;
    if (arrived) tally_.trip_time_s += time_s - vehicle.departure_s;
  }

  const TrafficPlan& plan_;
  TrafficDay day_;
  /// The start of the next slot of demand.
  double slot_s_ = Demand::kSlotS * std::floor(std::min(plan_.demand->begins_s(),
                                                        -std::max(day_.averaging_s, day_.step_s)) /
                                               Demand::kSlotS);
  double batch_end_s_ = slot_s_;
  double review_s_ = RouteChoice::kReviewS * std::ceil(slot_s_ / RouteChoice::kReviewS);
  double guidance_s_ = HUGE_VAL;
  double step_from_s_ = 0;

  LaneQueues queues_{plan_,
                     slot_s_,
                     {[this](VehicleIndex v, double time_s) { note_passage(queues_[v], time_s); },
                      [this](VehicleIndex v, double time_s, bool arrived) {
                        note_end(queues_[v], time_s, arrived);
                      }}};
  PassageLog log_{plan_.layout, queues_};
  TripTimer timer_{plan_.layout};
  RouteChoice choice_{plan_, queues_};
  ProbeCars probes_{plan_, queues_, log_};
  SpeedAverages averages_{plan_.layout.network, plan_.empty_kmh, day_.averaging_s, day_.step_s};
  std::vector<double> speeds_kmh_ = plan_.empty_kmh;
  bool has_new_closures_ = false;

  Random drivers_{day_.seed, "drivers"};
  Random guided_{day_.seed, "guided drivers"};
  /// The present batch, in the order of departure.
  std::vector<Vehicle> upcoming_;
  std::size_t departed_ = 0;
  std::uint64_t trips_ = 0;
  TripTally tally_;
  /// By trip, since they were last taken.
  std::map<std::uint64_t, EquippedDrive> equipped_;

  /// Running sums of the distance driven on each segment.
  std::vector<double> exposure_;
  IncidentBook incidents_{plan_.layout.network};
};

}  // namespace
}  // namespace vehicles

std::unique_ptr<TrafficSource> make_vehicle_traffic(const vehicles::TrafficPlan& plan,
                                                    TrafficDay day) {
  return std::make_unique<vehicles::VehicleTraffic>(plan, std::move(day));
}

}  // namespace roadsense
