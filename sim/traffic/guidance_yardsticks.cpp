#include "sim/traffic/guidance_yardsticks.hpp"

#include <array>

#include "core/base/parallel.hpp"

namespace roadsense {
namespace {

class GuidanceYardsticks final : public TrafficSource {
 public:
  GuidanceYardsticks(const std::function<std::unique_ptr<TrafficSource>()>& make,
                     const Prior& prior)
      : prior_(prior) {
    parallel_for(days_.size(), [&](std::size_t i) { days_[i] = make(); });
  }

  std::span<const double> advance_to(double time_s) override {
    std::array<std::span<const double>, kDays> speeds_kmh;
    parallel_for(kDays, [&](std::size_t i) { speeds_kmh[i] = days_[i]->advance_to(time_s); });
    time_s_ = time_s;
    perfect_kmh_ = speeds_kmh[kPerfect];
    return speeds_kmh[kOwn];
  }

  void guide(std::span<const double> speeds_kmh) override {
    std::vector<double> usual_kmh(speeds_kmh.size());
    parallel_each(usual_kmh.size(),
                  [&](SegmentIndex s) { usual_kmh[s] = prior_.profile->at(s, time_s_).mean_kmh; });
    own().guide(speeds_kmh);
    days_[kPerfect]->guide(perfect_kmh_);
    days_[kUsual]->guide(usual_kmh);
  }

  std::optional<GuidanceSavings> savings() const override {
    const auto driving_s = [&](std::size_t i) {
      return days_[i]->trips().value_or(TripTally{}).driving_s;
    };
    const double unguided_s = driving_s(kUnguided);
    return GuidanceSavings{unguided_s - driving_s(kOwn), unguided_s - driving_s(kPerfect),
                           unguided_s - driving_s(kUsual)};
  }

  void set_closed(SegmentIndex segment, bool closed) override {
    for (const auto& day : days_) day->set_closed(segment, closed);
  }
  void start_incident(SegmentIndex segment, double duration_s, double severity) override {
    for (const auto& day : days_) day->start_incident(segment, duration_s, severity);
  }
  void begin_step(double step_s) override {
    parallel_for(kDays, [&](std::size_t i) { days_[i]->begin_step(step_s); });
  }

  std::vector<TrafficIncident> take_new_incidents() override { return own().take_new_incidents(); }
  std::optional<Slowdown> slowdown(const Queue& incident,
                                   const Queue::Member& member) const override {
    return own().slowdown(incident, member);
  }
  double detector_kmh(SegmentIndex segment) const override { return own().detector_kmh(segment); }
  bool reaches_junction(AgentId id, RoadPosition position) const override {
    return own().reaches_junction(id, position);
  }
  Drive drive(AgentId id, RoadPosition position, const Turn& turn) override {
    return own().drive(id, position, turn);
  }
  bool moves_fleet_together() const override { return own().moves_fleet_together(); }
  void drive_together(std::span<const Driver> drivers) override { own().drive_together(drivers); }
  std::vector<EquippedDrive> take_equipped() override { return own().take_equipped(); }
  std::vector<TimedTrip> time_next_trips(std::size_t count) override {
    return own().time_next_trips(count);
  }
  std::vector<TimedTrip> take_timed_trips() override { return own().take_timed_trips(); }
  std::optional<std::pair<SegmentIndex, SegmentIndex>> draw_trip(Random& random) const override {
    return own().draw_trip(random);
  }
  TrafficView view() const override { return own().view(); }
  std::optional<TrafficTotals> totals() const override { return own().totals(); }
  std::optional<TripTally> trips() const override { return own().trips(); }

 private:
  enum : std::size_t { kOwn, kUnguided, kPerfect, kUsual, kDays };

  TrafficSource& own() const { return *days_[kOwn]; }

  const Prior& prior_;
  std::array<std::unique_ptr<TrafficSource>, kDays> days_;
  double time_s_ = 0;
  std::span<const double> perfect_kmh_;
};

}  // namespace

std::unique_ptr<TrafficSource> with_guidance_yardsticks(
    const std::function<std::unique_ptr<TrafficSource>()>& make, const Prior& prior) {
  return std::make_unique<GuidanceYardsticks>(make, prior);
}

}  // namespace roadsense
