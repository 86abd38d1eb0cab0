#include <fmt/format.h>

#include <array>
#include <set>

#include "sim/io/text/text.hpp"
#include "sim/scenario/keys/blocks.hpp"
#include "sim/scenario/limits.hpp"

namespace roadsense::keys {
namespace {

constexpr std::array<std::string_view, 2> kMotions{"hop", "drive"};
constexpr std::array<std::string_view, 2> kFootprints{"own", "opposite"};
constexpr std::array<std::string_view, 2> kReplaySpeeds{"truth", "recorded"};
constexpr Range kSomeShare{Dimension::none, 1e-6, 1};
constexpr Range kBias{Dimension::speed, -kSpeed.max, kSpeed.max};

constexpr Range kPrice{Dimension::none, 0, 1e15};

void check_buses(const FleetGroup& o, const Entry& entry) {
  if (o.gtfs.empty()) {
    if (!o.routes.empty() || o.day)
      throw entry.error("'routes' and 'day' are for a group with 'gtfs'");
    return;
  }
  for (const char* key : {"agents", "replay", "policy", "start", "budget", "depot", "types"}) {
    if (!entry.find(key)) continue;
    throw entry.error(fmt::format(
        "buses follow their timetable, and take no '{}'; choose them with 'routes' or 'share'",
        key));
  }
  if (o.day && !o.day->dated) throw entry.error("'day' is a date, such as 2024-03-05");
}

void finish_group(FleetGroup& o, const Entry& entry) {
  check_buses(o, entry);
  const bool has_start = !o.start.empty() || !o.start_file.empty();
  if (has_start && !entry.find("agents")) o.agents = o.start.size();
  if (o.start.size() > o.agents) {
    throw entry.error(
        fmt::format("lists {} start segments for {} agents", o.start.size(), o.agents));
  }
  if (!o.replay.empty() && (o.policy || has_start)) {
    throw entry.error("agents that replay traces take no 'policy' and no 'start'");
  }
  if (o.replay.empty() && (o.every_s || o.speeds)) {
    throw entry.error("'every' and 'speeds' are for a group with 'replay'");
  }
  if (!o.types.empty() && !o.follows_file() && !o.share) o.share = 1;
  if (o.is_share_of_traffic() && (o.policy || has_start || o.budget || o.depot)) {
    throw entry.error(
        "a share of the traffic drives its own trips, and takes no 'policy', 'start', 'budget' or "
        "'depot'");
  }
  if (!o.replay.empty() && (o.budget || o.depot)) {
    throw entry.error("agents that replay traces take no 'budget' and no 'depot'");
  }
  if (o.recharge_s && !o.budget) throw entry.error("'recharge' needs a 'budget' to refill");
}

Binding budget(BudgetOptions& o) {
  const auto read = [&o](const Entry& entry) {
    const std::string& given = entry.text();
    const std::string last_unit = given.substr(given.find_last_of("0123456789") + 1);
    o.is_time = find_unit(last_unit, Dimension::time).has_value();
    if (!o.is_time && !find_unit(last_unit, Dimension::length)) {
      throw entry.error(
          fmt::format("expected a distance or a time, as 40km or 2h, not '{}'", given));
    }
    o.amount = entry.quantity(o.is_time ? kDuration : kLength);
  };
  const auto write = [&o](Output&) {
    return Value::scalar(
        format_quantity(o.amount, o.is_time ? Dimension::time : Dimension::length));
  };
  return Binding{read, write}.with_schema(R"({"type": "string", "examples": ["40km", "2h"]})");
}

Binding footprint(Footprint& o) {
  const auto is_word = [](const Entry& entry) {
    return entry.text().find_first_of("0123456789") == std::string::npos;
  };
  return either(is_word, choice(o.opposite, kFootprints).written_if(o.opposite),
                quantity(o.within_m, {Dimension::length, 0, 5000}));
}

Binding starts(FleetGroup& o) {
  const auto is_table = [](const Entry& entry) {
    return is_single(entry) &&
           is_one_of(lower_case(std::filesystem::path(entry.text()).extension().string()),
                     {".csv", ".tsv", ".txt", ".xlsx", ".gz"});
  };
  return either(is_table, path(o.start_file), segments(o.start));
}

Binding cost(CostOptions& o) {
  return block({{"each", quantity(o.each, kPrice), "Of one vehicle or detector."},
                {"per_km", quantity(o.per_km, kPrice).written_if(o.per_km > 0),
                 "Of each kilometre driven."}},
               "each");
}

Binding own_radio(FleetGroup& o) {
  return block({{"range", quantity(o.radio_range_m, kRadioRange), "How far their messages carry."}},
               "range");
}

Binding group(FleetGroup& o, const Registry& registry) {
  const auto own_policy = [&registry](PolicyChoice& p) { return policy(p, registry); };
  const Keys rows{
      {"name", text(o.name), "For events and overrides."},
      {"agents",
       count(o.agents, 1, limit::kAgents)
           .written_if(!o.is_share_of_traffic() && o.gtfs.empty() && o.agents > 0),
       "How many."},
      {"noise", quantity(o.noise_kmh, kSpeed), "The sensor's standard deviation."},
      {"bias", quantity(o.bias_kmh, kBias), "Added to every reading, unknown to the agents."},
      {"outliers", quantity(o.outlier_share, kShare), "The share of readings that are random."},
      {"motion", choice(o.motion, kMotions), "One segment a step, or at the true speed."},
      {"start", starts(o), "Where the first agents start: segments, or a table of them."},
      {"replay", path(o.replay), "Recorded traces to follow."},
      {"gtfs", path(o.gtfs), "A timetable of buses: a zip or a folder."},
      {"routes", list(o.routes, &literal), "Only the buses of these routes, by id or short name."},
      {"day", moment(o.day), "The date whose timetable they drive."},
      {"share", quantity(o.share, kSomeShare),
       "Of the traffic's trips, the replayed vehicles or the buses."},
      {"types", list(o.types, &literal), "Only the replayed vehicles, or SUMO's, of these types."},
      {"every", quantity(o.every_s, kDuration), "Keep one fix of each vehicle this often."},
      {"speeds", choice(o.speeds, kReplaySpeeds), "Read the true speeds, or report the recorded."},
      {"policy", optional(o.policy, own_policy), "Replaces the scenario's policy for this group."},
      {"budget", optional(o.budget, budget), "The distance or the time that one trip may take."},
      {"depot", optional(o.depot, segment), "Where trips start and end."},
      {"recharge", quantity(o.recharge_s, kOffset), "The wait until the next trip."},
      {"cost", optional(o.cost, cost), "Of each vehicle or detector, in any currency."},
      {"radio", own_radio(o), "Replaces radio.range for this group."},
      {"footprint", footprint(o.footprint),
       "Also read the opposite way, or all within a distance."},
  };
  return block(rows, "agents").then([&o](const Entry& entry) { finish_group(o, entry); });
}

void check_fleet(const std::vector<FleetGroup>& groups, const Entry& entry) {
  std::set<std::string> names;
  std::size_t agents = 0;
  double share = 0;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    if (!groups[g].name.empty() && !names.insert(groups[g].name).second) {
      throw entry.items()[g].error(fmt::format("two groups are named '{}'", groups[g].name));
    }
    agents += std::max<std::size_t>(groups[g].agents, 1);
    if (groups[g].is_share_of_traffic() && groups[g].types.empty())
      share += groups[g].share.value_or(0);
  }
  if (share > 1) throw entry.error("its shares of the traffic add up to more than 1");
  if (agents == 0 || agents > limit::kAgents) {
    throw entry.error(fmt::format("must have 1 to {} agents, not {}", limit::kAgents, agents));
  }
}

}  // namespace

Binding fleet(std::vector<FleetGroup>& groups, const Registry& registry) {
  Binding all = list(groups, [&registry](FleetGroup& o) { return group(o, registry); });
  if (groups.size() == 1) all.write = group(groups[0], registry).write;
  return all.then([&groups](const Entry& entry) { check_fleet(groups, entry); });
}

}  // namespace roadsense::keys
