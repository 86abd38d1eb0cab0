#include "sim/setup/sumo_setup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "core/base/step_time.hpp"
#include "sim/io/network/formats/sumo_config.hpp"
#include "sim/io/text/moment.hpp"
#include "sim/io/text/text.hpp"
#include "sim/setup/period.hpp"
#include "sim/setup/vehicle_setup.hpp"
#include "sim/traffic/vehicles/traffic_plan.hpp"

namespace roadsense {
namespace {

void refuse_unfit_options(const SumoConfig& config, const std::filesystem::path& file) {
  if (config.is_on("mesosim"))
    throw InputError(
        file, 0,
        "the fleet drives only in SUMO's microscopic model; add sumo_args: [--mesosim=false]");
  for (const char* option : {"save-configuration", "save-template", "save-schema"}) {
    if (config.has(option))
      throw InputError(file, 0,
                       fmt::format("with '{}', SUMO writes a file and simulates nothing", option));
  }
}

bool needs_trips(const Scenario& scenario) {
  return std::ranges::any_of(scenario.fleet, [&](const FleetGroup& group) {
    return group.is_share_of_traffic() || scenario.steers(group, "taxi");
  });
}

std::vector<std::string> types_named(const FleetGroup& group, const Setup& setup) {
  std::vector<std::string> known;
  for (const auto& of_type : setup.sumo_plan->trips_by_type) known.push_back(of_type.first);
  std::vector<std::string> types;
  for (const std::string& wanted : group.types) {
    const std::size_t before = types.size();
    std::ranges::copy_if(known, std::back_inserter(types), [&](const std::string& type) {
      return is_of_type(lower_case(type), lower_case(wanted));
    });
    if (types.size() > before) continue;
    throw InputError(
        setup.sumo_plan->config, 0,
        fmt::format("no vehicle of the type {} sets out during the run; its types are {}",
                    in_quotes(wanted), fmt::join(known, ", ")));
  }
  return types;
}

}  // namespace

SumoPeriod time_by_sumo(Setup& setup) {
  const TrafficOptions& traffic = setup.scenario.traffic;
  TimeOptions& time = setup.scenario.time;
  const SumoConfig config(traffic.sumo, traffic.sumo_args);
  refuse_unfit_options(config, traffic.sumo);
  const double begin_s = config.number("begin").value_or(0);
  const double end_s = config.number("end").value_or(-1);
  // SUMO's seconds count from a midnight.
  const double first_day_s = midnight_before(begin_s);
  date_by_records(time, ProbeClock::dated,
                  midnight_before(resolve_start({}, nullptr).seconds) + begin_s - first_day_s);
  const double clock_s = resolve_start(time, nullptr).seconds;
  SumoPeriod period{first_day_s + clock_s - midnight_before(clock_s)};
  if (period.start_s < std::floor(begin_s) && period.start_s + kDayS < end_s)
    period.start_s += kDayS;
  if (period.start_s < std::floor(begin_s) || (end_s >= 0 && period.start_s >= end_s)) {
    throw time.origin.error(fmt::format(
        "time.start: that is second {:.0f} on SUMO's clock, which begins at {:.0f}{}",
        period.start_s, begin_s, end_s < 0 ? "" : fmt::format(" and ends at {:.0f}", end_s)));
  }
  period.start_s = std::max(period.start_s, begin_s);
  if (!time.duration_s && end_s >= 0) time.duration_s = end_s - period.start_s;
  if (!time.duration_s || needs_trips(setup.scenario))
    period.survey_s = time.duration_s.value_or(kDayS);
  return period;
}

SumoPlan plan_sumo(const Setup& setup, SumoPeriod period) {
  const TrafficOptions& traffic = setup.scenario.traffic;
  SumoPlan plan{&setup.map->network, traffic.sumo, traffic.sumo_args, period.start_s};
  if (traffic.scale != 1) {
    const double own = SumoConfig(traffic.sumo).number("scale").value_or(1);
    plan.arguments.push_back(fmt::format("--scale={}", traffic.scale * own));
  }
  // An empty road has the speed that the built-in model gives it when there is no traffic.
  const auto no_traffic = std::make_shared<DemandTable>(DemandTable{true, {{}}});
  plan.empty_kmh =
      vehicles::TrafficPlan(setup.map->network, setup.map->turns, no_traffic, 1).empty_kmh;
  if (period.survey_s > 0) survey_trips(plan, period.survey_s);
  return plan;
}

void count_sumo_trips(Setup& setup) {
  const SumoPlan& plan = *setup.sumo_plan;
  end_after_last_trip(setup.scenario.time, plan.last_departure_s);
  for (FleetGroup& group : setup.scenario.fleet) {
    if (!group.is_share_of_traffic()) continue;
    const std::vector<std::string> types = types_named(group, setup);
    double trips = 0;
    for (const auto& [type, count] : plan.trips_by_type) {
      if (types.empty() || std::ranges::count(types, type) > 0) trips += count;
    }
    count_share(group, trips, setup.scenario.traffic.origin);
  }
}

std::vector<std::vector<std::string>> equipped_types(const Setup& setup) {
  std::vector<std::vector<std::string>> types;
  for (const FleetGroup& group : setup.scenario.fleet) {
    if (group.is_share_of_traffic()) types.push_back(types_named(group, setup));
  }
  return types;
}

}  // namespace roadsense
