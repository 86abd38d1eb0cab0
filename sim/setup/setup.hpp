#pragma once

#include <memory>

#include "core/model/prior.hpp"
#include "core/road/footprints.hpp"
#include "sim/io/probes/probe_records.hpp"
#include "sim/scenario/scenario.hpp"

namespace roadsense {

struct SumoPlan;
struct Timetable;
namespace vehicles {
struct TrafficPlan;
}

/// All that is read or learned before a run. It is immutable, and none of it depends on the seed.
struct Setup {
  /// With the start, the duration and every learned value filled in: it repeats the run.
  Scenario scenario;
  std::shared_ptr<const RoadMap> map;
  /// Null for simulated traffic.
  std::shared_ptr<const SpeedTable> recorded;
  /// Null unless the traffic is of the built-in model's vehicles, and of SUMO's.
  std::shared_ptr<const vehicles::TrafficPlan> traffic_plan;
  std::shared_ptr<const SumoPlan> sumo_plan;
  /// `time.start` on the recording's clock; for simulated traffic, on the clock of its day.
  Instant start;
  std::shared_ptr<const Prior> prior;
  /// False if the prior's usual speeds are only a guess.
  bool has_history = false;
  /// By segment, for scoring and drawing. It may come from the truth, so agents have the prior's.
  std::vector<double> free_flow_kmh;
  /// By segment: what an error counts, from `task.weights`. All are 1 without.
  std::vector<double> weights;
  /// By segment: how often it had a value at the run's hours, before the start. 1 without history.
  std::vector<double> reading_chance;
  /// For each fleet group and segment, the others that are read from it; null if there are none.
  std::vector<std::shared_ptr<const Footprints>> footprints;
  /// For each fleet group, its recorded traces in seconds from `start`; null if it has none.
  std::vector<std::shared_ptr<const ProbeRecords>> traces;
  /// For each fleet group, that of all its feed's buses; null if it has no feed.
  std::vector<std::shared_ptr<const Timetable>> timetables;
  double seconds = 0;
};

double best_sensor_noise_kmh(const Scenario& scenario);

/// Prepares scenarios, reading and learning only once what several have in common.
/// Any number of threads may call it.
class SetupCache {
 public:
  SetupCache();
  ~SetupCache();
  std::shared_ptr<const RoadMap> map(const NetworkOptions& options, const Warn& warn);
  std::shared_ptr<const Setup> prepare(const Scenario& scenario, const Warn& warn);

 private:
  struct Caches;
  std::unique_ptr<Caches> caches_;
};

}  // namespace roadsense
