#include "sim/setup/vehicle_setup.hpp"

#include <fmt/format.h>
#include <cmath>

#include "core/base/parallel.hpp"
#include "core/base/step_time.hpp"
#include "sim/io/text/input_limits.hpp"
#include "sim/scenario/limits.hpp"
#include "sim/setup/period.hpp"
#include "sim/setup/sumo_setup.hpp"
#include "sim/traffic/vehicles/traffic_plan.hpp"

namespace roadsense {
namespace {

constexpr double kUsualAveragingS = 300;
constexpr std::size_t kEarlierDays = 6;

void refuse_keys_of_vehicles(const Scenario& scenario) {
  const TrafficOptions& traffic = scenario.traffic;
  const char* cause = traffic.recorded ? "this traffic is recorded" : "this traffic is a field";
  if (!traffic.demand.empty() || traffic.scale != 1 || traffic.daily_profile ||
      !traffic.profile.empty() || traffic.guided > 0) {
    throw traffic.origin.error(fmt::format(
        "traffic: 'demand', 'scale', 'profile' and 'guided' need traffic.model: vehicles, and {}",
        cause));
  }
  if (std::ranges::any_of(scenario.fleet, &FleetGroup::is_share_of_traffic)) {
    throw traffic.origin.error(fmt::format(
        "fleet.share: with no 'replay' it needs traffic.model: vehicles, and {}", cause));
  }
}

}  // namespace

TrafficModel usual_traffic_model(const TrafficOptions& traffic, const Network& network) {
  return !traffic.demand.empty() || !traffic.sumo.empty() || has_junctions(network)
             ? TrafficModel::vehicles
             : TrafficModel::field;
}

void settle_traffic_model(Scenario& scenario, const Network& network) {
  TrafficOptions& traffic = scenario.traffic;
  for (const FleetGroup& group : scenario.fleet) {
    if (group.is_share_of_traffic() && !group.types.empty() && traffic.sumo.empty())
      throw traffic.origin.error("fleet.types: it needs 'replay', or traffic.sumo");
  }
  if (traffic.recorded) return refuse_keys_of_vehicles(scenario);
  if (!traffic.model) traffic.model = usual_traffic_model(traffic, network);
  if (traffic.model == TrafficModel::field) {
    if (!traffic.incident_rate) traffic.incident_rate = 4;
    return refuse_keys_of_vehicles(scenario);
  }
  // Whoever brings their own demand asks what that does, and nothing else.
  if (!traffic.incident_rate)
    traffic.incident_rate = traffic.demand.empty() && traffic.sumo.empty() ? 1 : 0;
  if (!traffic.averaging_s) traffic.averaging_s = kUsualAveragingS;
  if (traffic.freeze && traffic.guided > 0)
    throw traffic.origin.error(
        "traffic.freeze: no trips are made in frozen traffic, so none can be guided");
  if (traffic.freeze && std::ranges::any_of(scenario.fleet, &FleetGroup::is_share_of_traffic)) {
    throw traffic.origin.error(
        "traffic.freeze: no trips are made in frozen traffic, so the fleet can be no share of "
        "them");
  }
}

void time_by_trips(Setup& setup, const DemandFile& demand) {
  if (demand.table.is_matrix) return;
  TimeOptions& time = setup.scenario.time;
  const double first_s = demand.table.rows.front().time_s;
  date_by_records(time, demand.clock, first_s);
  setup.start = resolve_start(time, nullptr);
  end_after_last_trip(
      time, demand.table.rows.back().time_s - start_on_clock(demand.clock, first_s, setup));
}

void end_after_last_trip(TimeOptions& time, double last_departure_s) {
  constexpr double kLastTripS = 900;
  if (!time.duration_s && !time.observations)
    time.duration_s = 60 * std::ceil((std::max(last_departure_s, 0.0) + kLastTripS) / 60);
}

double peak_factor(const TrafficOptions& traffic) {
  if (traffic.demand.empty()) return 1;
  return traffic.scale * (traffic.profile.empty() ? 1 : std::ranges::max(traffic.profile));
}

std::shared_ptr<const vehicles::TrafficPlan> plan_traffic(const Setup& setup,
                                                          const DemandFile* demand) {
  const TrafficOptions& traffic = setup.scenario.traffic;
  std::shared_ptr<DemandTable> table;
  if (demand != nullptr) table = std::make_shared<DemandTable>(demand->table);
  if (table && !table->is_matrix) {
    if (traffic.daily_profile || !traffic.profile.empty())
      throw traffic.origin.error("traffic.profile: these trips have times of their own");
    const double zero_s = start_on_clock(demand->clock, table->rows.front().time_s, setup);
    for (DemandTable::Row& row : table->rows) row.time_s -= zero_s;
  }
  try {
    return std::make_shared<vehicles::TrafficPlan>(setup.map->network, setup.map->turns, table,
                                                   peak_factor(traffic));
  } catch (const InputError& cause) {
    throw traffic.origin.error(cause.what());
  }
}

void count_trips(Setup& setup) {
  const vehicles::TrafficPlan& plan = *setup.traffic_plan;
  const TrafficOptions& traffic = setup.scenario.traffic;
  const TrafficDay day = traffic_day(setup);
  constexpr double kSlotS = vehicles::Demand::kSlotS;
  double all = 0;
  double in_run = 0;
  for (double slot_s = plan.demand->begins_s(); slot_s < day.duration_s; slot_s += kSlotS) {
    const double trips = plan.demand->expected_trips(slot_s, day.scale * plan.vph, day.profile);
    all += trips;
    if (slot_s >= 0) in_run += trips;
  }
  double most_vph = 0;
  for (const vehicles::Road& road : plan.layout.roads) most_vph += road.capacity_vph();
  // Trips that cannot even set out would pile up in memory.
  most_vph = std::clamp<double>(most_vph, 1e5, input_limit::kTrips);
  if (const double vph = all * kHourS / std::max(day.duration_s - plan.demand->begins_s(), kHourS);
      vph > most_vph) {
    throw traffic.origin.error(
        fmt::format("traffic: {:.0f} trips an hour are past this network's limit of {:.0f}; lower "
                    "traffic.scale",
                    vph, most_vph));
  }
  if (all == 0 && traffic.scale > 0 && !traffic.demand.empty() && traffic.profile.empty()) {
    throw InputError(traffic.demand, 0,
                     "has no trip within the run; plain seconds count from time.start");
  }
  for (FleetGroup& group : setup.scenario.fleet) {
    if (group.is_share_of_traffic()) count_share(group, in_run, traffic.origin);
  }
}

void count_share(FleetGroup& group, double trips, const Origin& origin) {
  group.agents = std::max<std::size_t>(std::llround(group.share.value_or(0) * trips), 1);
  if (group.agents <= limit::kAgents) return;
  throw origin.error(fmt::format(
      "fleet.share: that is some {} trips, and the limit is {}; lower it, or shorten the run",
      group.agents, limit::kAgents));
}

std::unique_ptr<TrafficSource> make_day(const Setup& setup, const TrafficDay& day) {
  return setup.sumo_plan ? make_sumo_traffic(*setup.sumo_plan, day, equipped_types(setup))
                         : make_vehicle_traffic(*setup.traffic_plan, day);
}

TrafficDay traffic_day(const Setup& setup) {
  const Scenario& scenario = setup.scenario;
  const auto date =
      static_cast<std::uint64_t>(std::llround(std::floor(setup.start.seconds / kDayS)));
  TrafficDay day{.seed = Random(scenario.seed, "traffic", date).below(SIZE_MAX),
                 .scale = scenario.traffic.scale,
                 .profile = {scenario.traffic.daily_profile || (scenario.traffic.demand.empty() &&
                                                                scenario.traffic.profile.empty()),
                             scenario.traffic.profile, setup.start.seconds},
                 .duration_s = scenario.traffic.freeze ? 0 : scenario.time.duration_s.value_or(0),
                 .step_s = scenario.time.step_s,
                 .averaging_s = scenario.traffic.averaging_s.value_or(kUsualAveragingS),
                 .incident_rate = scenario.traffic.incident_rate.value_or(0)};
  for (const FleetGroup& group : scenario.fleet) {
    if (group.is_share_of_traffic()) day.equipped.push_back(group.share.value_or(0));
  }
  return day;
}

SpeedGrid earlier_days(const Setup& setup) {
  TrafficDay like = traffic_day(setup);
  like.step_s = kUsualAveragingS;
  like.duration_s = std::clamp(like.duration_s, kHourS, kDayS - like.step_s);
  like.equipped.clear();
  like.is_earlier = true;
  const auto rows = static_cast<std::size_t>(like.duration_s / like.step_s) + 1;
  const std::size_t segments = setup.map->network.size();
  SpeedGrid grid{.dated = setup.start.dated};
  grid.times_s.resize(kEarlierDays * rows);
  grid.speeds_kmh.resize(grid.times_s.size() * segments);
  for (SegmentIndex s = 0; s < segments; ++s) grid.segments.push_back(s);
  parallel_for(kEarlierDays, [&](std::size_t number) {
    TrafficDay day = like;
    day.seed = Random(number, "earlier day").below(SIZE_MAX);
    const auto traffic = make_day(setup, day);
    // Whole weeks before, so that it is the same kind of day.
    const double start_s =
        setup.start.seconds - 7 * kDayS * static_cast<double>(kEarlierDays - number);
    for (std::size_t step = 0, row = number * rows; step < rows; ++step, ++row) {
      const double time_s = static_cast<double>(step) * day.step_s;
      grid.times_s[row] = start_s + time_s;
      std::ranges::copy(traffic->advance_to(time_s), &grid.speeds_kmh[row * segments]);
    }
  });
  return grid;
}

}  // namespace roadsense
