#include "sim/setup/setup.hpp"

#include <fmt/format.h>
#include <tbb/collaborative_call_once.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <list>
#include <mutex>
#include <tuple>

#include "core/base/quantile.hpp"
#include "core/model/profiles.hpp"
#include "sim/io/network/read_network.hpp"
#include "sim/io/speeds/read_speeds.hpp"
#include "sim/io/table/segment_list.hpp"
#include "sim/io/text/moment.hpp"
#include "sim/scenario/limits.hpp"
#include "sim/setup/bus_setup.hpp"
#include "sim/setup/feasibility.hpp"
#include "sim/setup/history_overlap.hpp"
#include "sim/setup/model_setup.hpp"
#include "sim/setup/named_roads.hpp"
#include "sim/setup/period.hpp"
#include "sim/setup/sumo_setup.hpp"
#include "sim/setup/task_setup.hpp"
#include "sim/setup/vehicle_setup.hpp"

namespace roadsense {
namespace {

/// Makes the value for each key once, while threads that want other keys go on.
template <typename Key, typename T>
class OnceCache {
 public:
  template <typename Make>
  std::shared_ptr<const T> get(const Key& key, Make make) {
    Slot& slot = slot_for(key);
    tbb::collaborative_call_once(slot.made, [&] { slot.value = std::make_shared<T>(make()); });
    return slot.value;
  }

 private:
  struct Slot {
    explicit Slot(Key given) : key(std::move(given)) {}
    Key key;
    tbb::collaborative_once_flag made;
    std::shared_ptr<const T> value;
  };

  Slot& slot_for(const Key& key) {
    const std::scoped_lock lock(mutex_);
    for (Slot& slot : slots_) {
      if (slot.key == key) return slot;
    }
    return slots_.emplace_back(key);
  }

  std::mutex mutex_;
  std::list<Slot> slots_;
};

void warn_of_sparse_truth(const SpeedTable& recorded, const Scenario& scenario,
                          const Network& network, const Warn& warn) {
  if (2 * recorded.segments.size() >= network.size()) return;
  warn(fmt::format(
      "the traffic file covers {} of {} segments, so the errors are not city-wide{}",
      recorded.segments.size(), network.size(),
      scenario.traffic.covered_only ? "" : "; traffic.covered_only: true keeps agents to those"));
}

/// The limit, or where there is none, what the traffic shows: 85% of a road's speeds lie below it.
std::vector<double> true_free_flow_kmh(const Network& network, const SpeedTable* recorded) {
  History seen;
  const auto lacks_limit = [&](SegmentIndex s) { return !network.segment(s).speed_limit_kmh; };
  if (recorded != nullptr && std::ranges::any_of(recorded->segments, lacks_limit)) {
    std::vector<std::vector<double>> speeds(recorded->segments.size());
    for (const Detector& detector : recorded->detectors) {
      for (const SpeedSeries::Value value : detector.series.values()) {
        if (std::isnan(value.kmh)) continue;
        for (const auto& column : detector.columns) speeds[column.index].push_back(value.kmh);
      }
    }
    for (std::size_t i = 0; i < speeds.size(); ++i) {
      if (speeds[i].empty()) continue;
      seen.segments.push_back(recorded->segments[i]);
      seen.free_flow_kmh.push_back(static_cast<float>(std::max(quantile(speeds[i], 0.85), 1.0)));
    }
  }
  return known_free_flow_kmh(network, &seen)
      .value_or(std::vector(network.size(), guess_free_flow_kmh(network)));
}

void warn_of_idle_keys(const Scenario& scenario, const Warn& warn) {
  const FusionMethod& fusion = scenario.fusion;
  const ModelOptions& model = scenario.model;
  std::vector<std::string_view> idle;
  if (!fusion.has_support && model.support.index() > 0) idle.emplace_back("model.support");
  if (!fusion.has_support && model.window) idle.emplace_back("model.window");
  if (!fusion.carries_trails && model.districts != DistrictOptions{})
    idle.emplace_back("model.districts");
  if (!fusion.has_increments && scenario.radio.increments > 0)
    idle.emplace_back("radio.increments");
  for (const std::string_view key : idle) {
    warn(fmt::format("{} has no effect with fusion '{}'", key, fusion.name));
  }
}

void check_traces(const ProbeRecords& traces, const std::filesystem::path& file, Instant start,
                  double duration_s) {
  const auto& records = traces.observations;
  if (records.empty() || records.back().time_s < 0 || records.front().time_s > duration_s) {
    throw InputError(file, 0,
                     fmt::format("has no record within the run, which starts at {} and lasts {}",
                                 format_moment(start), format_moment({duration_s, false})));
  }
}

/// By fleet group; null for one that is not replayed.
using Logs = std::vector<std::shared_ptr<const ProbeLog>>;

std::size_t drawn_vehicles(const FleetGroup& group, const ProbeRecords& traces) {
  const double wanted = group.share.value_or(1) * static_cast<double>(traces.vehicles.size());
  if (wanted <= limit::kAgents) return std::max<std::size_t>(std::lround(wanted), 1);
  throw InputError(group.replay, 0,
                   fmt::format("has more than {} vehicles; set the group's share", limit::kAgents));
}

ProbeRecords match_traces(ProbeLog log, const FleetGroup& group, const Setup& setup,
                          const Warn& warn) {
  if (!group.reads_truth()) require_speeds(log);
  select_fixes(log, group.types, group.every_s.value_or(0));
  log.count_from(checked_start_on_clock_of(log, setup, warn));
  return ProbeMatcher(log, *setup.map, setup.scenario.probes.snap_m)
      .records(group.reads_truth() ? ProbeUse::positions : ProbeUse::reports, warn);
}

/// A table ranks its sites, so fewer agents take the first.
void read_starts(Scenario& scenario, const RoadMap& map, const Warn& warn) {
  for (FleetGroup& group : scenario.fleet) {
    if (group.start_file.empty()) continue;
    std::vector<SegmentIndex> sites = read_segment_list(group.start_file, map, warn);
    if (group.agents == 0) group.agents = sites.size();
    if (group.agents > sites.size() && scenario.steers(group, "stationary")) {
      warn(fmt::format("{} lists {} sites for {} detectors, so the others stand at random",
                       group.start_file.filename().string(), sites.size(), group.agents));
    }
    sites.resize(std::min(sites.size(), group.agents));
    for (const SegmentIndex s : sites)
      group.start.push_back({map.network.segment(s).id, {group.start_file}});
    group.start_file.clear();
  }
}

void settle_period(Setup& setup, const DemandFile* demand, const Logs& logs, const Warn& warn) {
  if (demand != nullptr) time_by_trips(setup, *demand);
  TimeOptions& time = setup.scenario.time;
  // Simulated traffic has no date of its own, so it takes that of the fleet's traces.
  for (const auto& log : logs) {
    if (log && !setup.recorded) date_by_records(time, log->clock, log->first_s);
  }
  setup.start = resolve_start(time, setup.recorded.get());
  time.duration_s = resolve_duration(setup.scenario, setup.recorded.get(), setup.start, warn);
  // A date is written to the millisecond only, so a finer start stays an offset.
  if (setup.start.dated && setup.start.seconds == std::floor(setup.start.seconds)) {
    time.start = setup.start;
    time.start_is_time_of_day = false;
  } else if (!time.start) {
    time.start = Instant{};
  }
}

}  // namespace

double best_sensor_noise_kmh(const Scenario& scenario) {
  double best = scenario.fleet.front().noise_kmh;
  for (const FleetGroup& group : scenario.fleet) best = std::min(best, group.noise_kmh);
  return best;
}

// What was made from a map or a table is keyed by its address, which the cache keeps alive.
struct SetupCache::Caches {
  OnceCache<NetworkOptions, RoadMap> maps;
  OnceCache<std::tuple<const RoadMap*, SpeedFile>, SpeedTable> recordings;
  OnceCache<std::tuple<const RoadMap*, std::filesystem::path, TableOptions>, ProbeLog> logs;
  OnceCache<std::tuple<const ProbeLog*, double, std::vector<std::string>, std::optional<double>,
                       std::optional<ReplaySpeeds>>,
            ProbeRecords>
      traces;
  OnceCache<std::tuple<const RoadMap*, std::filesystem::path, TableOptions>, DemandFile> demands;
  OnceCache<std::tuple<const RoadMap*, const DemandFile*, Instant, double>,
            std::shared_ptr<const vehicles::TrafficPlan>>
      plans;
  OnceCache<std::tuple<const RoadMap*, std::filesystem::path, std::vector<std::string>, double,
                       double, double>,
            SumoPlan>
      sumo_plans;
  /// What sets earlier simulated days apart.
  using Days = std::tuple<const vehicles::TrafficPlan*, const SumoPlan*, double, DemandProfile,
                          double, double, double>;
  OnceCache<std::tuple<const RoadMap*, const SpeedTable*, Instant, double, bool, bool, bool,
                       ModelOptions, Days>,
            PreparedModel>
      models;
  OnceCache<std::filesystem::path, GtfsFeed> feeds;
  OnceCache<std::tuple<const RoadMap*, const GtfsFeed*, GtfsFeed::Day, double, double, double>,
            Timetable>
      timetables;
  OnceCache<std::tuple<const RoadMap*, Footprint>, Footprints> footprints;
  OnceCache<std::tuple<const RoadMap*, const SpeedTable*>, std::vector<double>> free_flows;

  Logs read_data(Setup& setup, const Warn& warn) {
    const Scenario& scenario = setup.scenario;
    const RoadMap& map = *setup.map;
    if (const auto& source = scenario.traffic.recorded) {
      setup.recorded = recordings.get({&map, *source}, [&] {
        SpeedTable table = read_speeds(*source, map, warn);
        warn_of_sparse_truth(table, scenario, map.network, warn);
        return table;
      });
    }
    setup.free_flow_kmh = *free_flows.get({&map, setup.recorded.get()}, [&] {
      return true_free_flow_kmh(map.network, setup.recorded.get());
    });
    Logs read;
    for (const FleetGroup& group : scenario.fleet) {
      const auto make = [&] { return read_probe_log(group.replay, scenario.probes, map, warn); };
      read.push_back(group.replay.empty() ? nullptr
                                          : logs.get({&map, group.replay, scenario.probes}, make));
    }
    return read;
  }

  const DemandFile* demand_of(const Setup& setup, const Warn& warn) {
    const Scenario& scenario = setup.scenario;
    if (scenario.traffic.demand.empty()) return nullptr;
    const auto read = [&] {
      return read_demand(scenario.traffic.demand, scenario.probes, *setup.map, warn);
    };
    return demands.get({setup.map.get(), scenario.traffic.demand, scenario.probes}, read).get();
  }

  void plan_sumo_traffic(Setup& setup) {
    const TrafficOptions& traffic = setup.scenario.traffic;
    if (traffic.sumo.empty()) return;
    const SumoPeriod period = time_by_sumo(setup);
    setup.sumo_plan = sumo_plans.get({setup.map.get(), traffic.sumo, traffic.sumo_args,
                                      traffic.scale, period.start_s, period.survey_s},
                                     [&] { return plan_sumo(setup, period); });
    count_sumo_trips(setup);
  }

  void plan_vehicles(Setup& setup, const DemandFile* demand) {
    const TrafficOptions& traffic = setup.scenario.traffic;
    if (traffic.model != TrafficModel::vehicles || setup.sumo_plan) return;
    setup.traffic_plan =
        *plans.get({setup.map.get(), demand, demand != nullptr ? setup.start : Instant{},
                    peak_factor(traffic)},
                   [&] { return plan_traffic(setup, demand); });
    count_trips(setup);
  }

  void find_traces(Setup& setup, const Logs& read, const Warn& warn) {
    setup.traces.resize(read.size());
    for (std::size_t g = 0; g < read.size(); ++g) {
      if (!read[g]) continue;
      FleetGroup& group = setup.scenario.fleet[g];
      const bool has_speeds = read[g]->has_speeds || read[g]->kind != ProbeLog::Kind::readings;
      if (!group.speeds) group.speeds = has_speeds ? ReplaySpeeds::recorded : ReplaySpeeds::truth;
      setup.traces[g] = traces.get({read[g].get(), start_on_clock_of(*read[g], setup), group.types,
                                    group.every_s, group.speeds},
                                   [&] { return match_traces(*read[g], group, setup, warn); });
      check_traces(*setup.traces[g], group.replay, setup.start, *setup.scenario.time.duration_s);
      group.agents = drawn_vehicles(group, *setup.traces[g]);
    }
  }

  void find_buses(Setup& setup, bool start_has_date, const Warn& warn) {
    const double start_s = setup.start.seconds - midnight_before(setup.start.seconds);
    const double duration_s = setup.scenario.time.duration_s.value_or(0);
    const double snap_m = setup.scenario.probes.snap_m;
    for (FleetGroup& group : setup.scenario.fleet) {
      auto& timetable = setup.timetables.emplace_back();
      if (group.gtfs.empty()) continue;
      const auto feed = feeds.get(group.gtfs, [&] { return read_gtfs(group.gtfs, warn); });
      const GtfsFeed::Day day = settle_service_day(group, *feed, setup, start_has_date, warn);
      timetable = timetables.get(
          {setup.map.get(), feed.get(), day, start_s, duration_s, snap_m},
          [&] { return make_timetable(*feed, *setup.map, day, start_s, duration_s, snap_m); });
      count_buses(group, *timetable, warn);
    }
  }

  void set_task(Setup& setup, const Warn& warn) {
    const Network& network = setup.map->network;
    setup.weights = segment_weights(setup.scenario.task.weights, *setup.map, warn);
    std::shared_ptr<const SpeedTable> history;
    if (const auto& file = setup.scenario.model.history;
        file && setup.scenario.model.file.empty()) {
      // Learning the model warns of this file's faults.
      history = recordings.get({setup.map.get(), *file}, [&] {
        return read_speeds(*file, *setup.map, [](const std::string&) {});
      });
    }
    setup.reading_chance = reading_chances(setup, history.get());
    for (const FleetGroup& group : setup.scenario.fleet) {
      auto& table = setup.footprints.emplace_back();
      const Footprint& wanted = group.footprint;
      if (wanted == Footprint{}) continue;
      table = footprints.get({setup.map.get(), wanted}, [&] {
        return wanted.within_m ? segments_within(network, *wanted.within_m)
                               : opposite_segments(network);
      });
    }
  }

  void learn_model(Setup& setup, const Warn& warn) {
    ModelOptions& options = setup.scenario.model;
    ModelContext context{*setup.map,
                         setup.recorded.get(),
                         setup.start,
                         best_sensor_noise_kmh(setup.scenario),
                         setup.scenario.traffic.freeze,
                         setup.scenario.fusion.learns,
                         setup.scenario.fusion.has_support};
    Days days;
    if ((setup.traffic_plan || setup.sumo_plan) && options.history_from_traffic) {
      const TrafficDay day = traffic_day(setup);
      days = {setup.traffic_plan.get(), setup.sumo_plan.get(), day.scale,        day.profile,
              day.duration_s,           day.averaging_s,       day.incident_rate};
      context.simulate_history = [&] { return earlier_days(setup); };
    }
    const auto model =
        models.get({&context.map, context.traffic, context.start, context.sensor_noise_kmh,
                    context.frozen, context.can_learn, context.has_support, options, days},
                   [&] { return prepare_model(options, context, warn); });
    setup.prior = model->prior;
    options = model->options;
    setup.has_history = model->has_history;
    if (model->span && setup.recorded) {
      const double duration_s = context.frozen ? 1 : setup.scenario.time.duration_s.value_or(0);
      refuse_overlap(*model->span, options.file, context.traffic, setup.start,
                     setup.start.seconds + duration_s);
    }
    if (!options.window && context.has_support)
      options.window = derive_window(setup.scenario, setup.map->network.size());
  }
};

SetupCache::SetupCache() : caches_(std::make_unique<Caches>()) {}

SetupCache::~SetupCache() = default;

std::shared_ptr<const RoadMap> SetupCache::map(const NetworkOptions& options, const Warn& warn) {
  return caches_->maps.get(options, [&] { return read_network(options, warn); });
}

std::shared_ptr<const Setup> SetupCache::prepare(const Scenario& scenario, const Warn& warn) {
  const auto began = std::chrono::steady_clock::now();
  auto setup = std::make_shared<Setup>();
  setup->scenario = scenario;
  warn_of_idle_keys(scenario, warn);
  setup->map = map(scenario.network, warn);
  settle_traffic_model(setup->scenario, setup->map->network);
  tell_of_road_events(scenario, *setup->map, warn);
  const Logs logs = caches_->read_data(*setup, warn);
  const DemandFile* demand = caches_->demand_of(*setup, warn);
  caches_->plan_sumo_traffic(*setup);
  settle_period(*setup, demand, logs, warn);
  read_starts(setup->scenario, *setup->map, warn);
  caches_->find_buses(*setup, scenario.time.start && scenario.time.start->dated, warn);
  check_feasible(setup->scenario, setup->map->network);
  caches_->plan_vehicles(*setup, demand);
  caches_->find_traces(*setup, logs, warn);
  caches_->set_task(*setup, warn);
  caches_->learn_model(*setup, warn);
  setup->seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return setup;
}

}  // namespace roadsense
