#include "sim/engine/learning/day_pool.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/interrupt.hpp"
#include "core/base/parallel.hpp"
#include "core/base/step_time.hpp"
#include "core/planning/policies/taxi.hpp"
#include "core/road/driving_time.hpp"
#include "sim/setup/traffic_setup.hpp"

namespace roadsense {
namespace {

/// A row for each step, and one more; in a row, a speed for each segment.
struct PooledDay {
  std::vector<float> true_kmh;
  /// Of the vehicles that left the segment in the step before; NaN if none did.
  std::vector<float> passing_kmh;
};

PooledDay simulate_day(const Setup& setup) {
  const TimeOptions& time = setup.scenario.time;
  const auto steps =
      static_cast<std::size_t>(steps_before(time.duration_s.value_or(0), time.step_s));
  const std::unique_ptr<TrafficSource> traffic = make_traffic(setup);
  PooledDay day;
  for (std::size_t step = 0; step <= steps; ++step) {
    stop_if_interrupted();
    const std::span<const double> truth =
        traffic->advance_to(static_cast<double>(step) * time.step_s);
    for (SegmentIndex s = 0; s < truth.size(); ++s) {
      day.true_kmh.push_back(static_cast<float>(truth[s]));
      day.passing_kmh.push_back(static_cast<float>(traffic->detector_kmh(s)));
    }
  }
  return day;
}

class PlayedBackTraffic final : public TrafficSource {
 public:
  PlayedBackTraffic(const Setup& setup, const PooledDay& day)
      : network_(setup.map->network), step_s_(setup.scenario.time.step_s), day_(day) {}

  std::span<const double> advance_to(double time_s) override {
    now_s_ = time_s;
    row_ = static_cast<std::size_t>(std::llround(time_s / step_s_)) * network_.size();
    const auto speeds = std::span(day_.true_kmh).subspan(row_, network_.size());
    truth_.assign(speeds.begin(), speeds.end());
    return truth_;
  }

  void set_closed(SegmentIndex /*segment*/, bool /*closed*/) override { refuse(); }
  void start_incident(SegmentIndex /*segment*/, double /*duration_s*/,
                      double /*severity*/) override {
    refuse();
  }
  std::vector<TrafficIncident> take_new_incidents() override { return {}; }
  std::optional<Slowdown> slowdown(const Queue& /*incident*/,
                                   const Queue::Member& /*member*/) const override {
    return {};
  }
  double detector_kmh(SegmentIndex segment) const override {
    return day_.passing_kmh[row_ + segment];
  }
  void begin_step(double /*step_s*/) override {}

  bool reaches_junction(AgentId id, RoadPosition position) const override {
    return crossing_of(id, position).leaves_s < now_s_ + step_s_;
  }

  Drive drive(AgentId id, RoadPosition position, const Turn& turn) override {
    crossings_.resize(std::max<std::size_t>(crossings_.size(), id + 1));
    Crossing& car = crossings_[id] = crossing_of(id, position);
    std::vector<TimedPassage> passages;
    while (car.leaves_s < now_s_ + step_s_) {
      const double left_s = std::max(car.leaves_s, now_s_);
      const auto next = turn(left_s - now_s_);
      if (std::exchange(car.is_timed, false)) {
        passages.push_back(
            {position.segment, 3.6 * network_.segment(position.segment).length_m / car.takes_s});
      }
      if (!next) break;
      position = {next->segment, 0};
      const double takes_s = time_on_s(next->segment);
      car = {next->segment, takes_s, left_s + takes_s, true};
    }
    position.share = std::min(1.0, 1 - (car.leaves_s - now_s_ - step_s_) / car.takes_s);
    // One that has driven no segment from its start reads the traffic around it.
    return car.is_timed || !passages.empty() ? Drive{position, passages} : Drive{position};
  }

 private:
  struct Crossing {
    std::optional<SegmentIndex> segment;
    double takes_s = 0;
    double leaves_s = 0;
    bool is_timed = false;
  };

  static void refuse() { throw std::logic_error("a day that is played back cannot change"); }

  double time_on_s(SegmentIndex s) const {
    const double passing_kmh = day_.passing_kmh[row_ + network_.size() + s];
    return driving_time_s(network_.segment(s).length_m,
                          std::isnan(passing_kmh) ? truth_[s] : passing_kmh);
  }

  Crossing crossing_of(AgentId id, RoadPosition position) const {
    if (id < crossings_.size() && crossings_[id].segment == position.segment) return crossings_[id];
    const double takes_s = time_on_s(position.segment);
    return {position.segment, takes_s, now_s_ + (1 - position.share) * takes_s};
  }

  const Network& network_;
  double step_s_;
  const PooledDay& day_;
  double now_s_ = 0;
  std::size_t row_ = 0;
  std::vector<double> truth_;
  /// By id.
  std::vector<Crossing> crossings_;
};

void check_poolable(const Setup& setup) {
  const Scenario& scenario = setup.scenario;
  if (!setup.traffic_plan || scenario.traffic.freeze) {
    throw InputError(
        "days: only moving traffic of vehicles is pooled, and not SUMO's, which the fleet changes");
  }
  if (scenario.time.observations) throw InputError("days: the run must end by time.duration alone");
  for (const FleetGroup& group : scenario.fleet) {
    if (group.is_share_of_traffic() || !group.gtfs.empty() || scenario.steers(group, kTaxiPolicy)) {
      throw InputError("days: a pooled day carries no buses, taxis or shares of its traffic");
    }
  }
  if (scenario.traffic.guided > 0) throw InputError("days: a pooled day has no guided drivers");
  for (const Event& happening : scenario.events) {
    if (std::holds_alternative<event::Close>(happening.action) ||
        std::holds_alternative<event::Reopen>(happening.action) ||
        std::holds_alternative<event::Incident>(happening.action)) {
      throw InputError("days: a pooled day cannot react to a closure or an incident in 'events'");
    }
  }
}

}  // namespace

Simulation::MakeTraffic pool_of_days(const Setup& setup, std::size_t days) {
  check_poolable(setup);
  const auto pool = std::make_shared<std::vector<PooledDay>>(days);
  parallel_for(days, [&](std::size_t day) {
    // Not those of small seeds, on which what was learned will be ranked.
    Setup of_day = setup;
    of_day.scenario.seed = Random(setup.scenario.seed, "pooled day", day).below(SIZE_MAX);
    (*pool)[day] = simulate_day(of_day);
  });
  return [pool](const Setup& run) {
    return std::make_unique<PlayedBackTraffic>(run, (*pool)[run.scenario.seed % pool->size()]);
  };
}

}  // namespace roadsense
