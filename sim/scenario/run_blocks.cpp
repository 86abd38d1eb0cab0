// The blocks that say what happens in a run.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "sim/scenario/blocks.hpp"
#include "sim/scenario/limits.hpp"
#include "sim/scenario/names.hpp"

namespace roadsense::block {
namespace {

constexpr Range kRadioRange{Dimension::length, 0, 1e9, spelling::kUnlimited};

double setting(const Entry& entry, const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::flag) return entry.flag() ? 1 : 0;
  const double number = entry.quantity({Dimension::none, parameter.min, parameter.max});
  if (parameter.kind == Parameter::Kind::integer && number != std::floor(number)) {
    throw entry.error("must be a whole number, not " + entry.text());
  }
  return number;
}

const Registry::Entry& named_policy(const Entry& name, const Registry& registry) {
  std::vector<std::string_view> names;
  for (const Registry::Entry& known : registry.entries()) names.push_back(known.name);
  return registry.entries()[name.choice(names)];
}

FleetGroup fleet_group(const Entry& entry, const Registry& registry) {
  FleetGroup group;
  std::optional<std::size_t> agents;
  entry.block([&](Block& keys) {
    if (const auto e = keys["name"]) group.name = e->text();
    if (const auto e = keys["agents"]) agents = e->count(1, limit::kAgents);
    if (const auto e = keys["noise"]) group.noise_kmh = e->quantity(kSpeed);
    if (const auto e = keys["motion"]) {
      group.motion = static_cast<Motion>(e->choice(spelling::kMotions));
    }
    if (const auto e = keys["start"]) {
      for (const Entry& item : e->items()) group.start.push_back(item.segment());
    }
    if (const auto e = keys["replay"]) group.replay = e->path();
    if (const auto e = keys["policy"]) group.policy = policy(*e, registry);
  });
  group.agents = agents.value_or(group.start.empty() ? group.agents : group.start.size());
  if (group.start.size() > group.agents) {
    throw entry.error(
        fmt::format("lists {} start segments for {} agents", group.start.size(), group.agents));
  }
  if (!group.replay.empty() && (group.policy || !group.start.empty())) {
    throw entry.error("agents that replay traces take no 'policy' and no 'start'");
  }
  return group;
}

event::Incident incident(const Entry& entry) {
  event::Incident action;
  entry.block([&](Block& keys) {
    if (const auto e = keys["segment"]) action.segment = e->segment();
    if (const auto e = keys["duration"]) action.duration_s = e->quantity(kDuration);
    if (const auto e = keys["severity"]) action.severity = e->quantity(kShare);
  });
  if (action.segment.id.empty()) throw entry.error("needs a 'segment'");
  return action;
}

event::Join join(const Entry& entry) {
  event::Join action;
  entry.block([&](Block& keys) {
    if (const auto e = keys["group"]) action.group = e->text();
    if (const auto e = keys["start"]) action.start = e->segment();
  });
  return action;
}

event::Retune retune(const Entry& entry) {
  event::Retune action;
  entry.block([&](Block& keys) {
    if (const auto e = keys["range"]) action.range_m = e->quantity(kRadioRange);
    if (const auto e = keys["loss"]) action.loss = e->quantity(kShare);
  });
  return action;
}

Event timed_event(const Entry& entry, const Registry& registry) {
  std::optional<double> at_s;
  std::vector<decltype(Event::action)> actions;
  entry.block([&](Block& keys) {
    if (const auto e = keys["at"]) at_s = e->quantity(kOffset);
    if (const auto e = keys["close"]) actions.emplace_back(event::Close{e->segment()});
    if (const auto e = keys["reopen"]) actions.emplace_back(event::Reopen{e->segment()});
    if (const auto e = keys["incident"]) actions.emplace_back(incident(*e));
    if (const auto e = keys["fail"]) {
      actions.emplace_back(event::Fail{static_cast<AgentId>(e->count(0, limit::kAgents))});
    }
    if (const auto e = keys["join"]) actions.emplace_back(join(*e));
    if (const auto e = keys["blackout"]) {
      actions.emplace_back(event::Blackout{e->quantity(kDuration)});
    }
    if (const auto e = keys["radio"]) actions.emplace_back(retune(*e));
    if (const auto e = keys["policy"]) {
      actions.emplace_back(event::SwitchPolicy{policy(*e, registry)});
    }
  });
  if (!at_s || actions.size() != 1) {
    throw entry.error(
        "an event has 'at' and exactly one of close, reopen, incident, fail, join, blackout, radio "
        "and policy");
  }
  return {*at_s, actions.front(), entry.value().origin};
}

/// A case may be applied from a copy of the scenario in another folder.
void anchor_paths(Value& value, const std::filesystem::path& folder) {
  constexpr std::array<std::string_view, 7> kPathKeys{"file",   "segments", "links",  "locations",
                                                      "replay", "network",  "traffic"};
  const std::string key = value.key.substr(value.key.rfind('.') + 1);
  std::error_code unreachable;
  if (!value.text.empty() && std::count(kPathKeys.begin(), kPathKeys.end(), key) > 0 &&
      std::filesystem::exists(folder / value.text, unreachable)) {
    value.text = folder / value.text;
  }
  for (Value& item : value.items) anchor_paths(item, folder);
}

CompareCase compare_case(const Entry& entry, const std::filesystem::path& folder) {
  CompareCase result{entry.value().key};
  for (const Entry& member : entry.members()) {
    Value value = member.value();
    anchor_paths(value, folder);
    result.overrides.push_back({value.key, flow_yaml(value), value.origin});
  }
  return result;
}

Instant day(const Entry& entry) {
  const Instant midnight = entry.instant();
  if (!midnight.dated || std::fmod(midnight.seconds, 86400) != 0) {
    throw entry.error("expected a date with no time, such as 2012-03-05");
  }
  return midnight;
}

}  // namespace

TimeOptions time(const Entry& entry) {
  TimeOptions options;
  options.origin = entry.value().origin;
  entry.block([&](Block& keys) {
    if (const auto e = keys["start"]) {
      options.start = e->instant();
      options.start_is_time_of_day =
          !options.start->dated && e->text().find(':') != std::string::npos;
    }
    if (const auto e = keys["duration"]) options.duration_s = e->quantity(kDuration);
    if (const auto e = keys["observations"]) {
      options.observations = e->count(1, limit::kAgents * limit::kSteps);
    }
    if (const auto e = keys["step"]) options.step_s = e->quantity(kDuration);
    if (const auto e = keys["warmup"]) options.warmup_s = e->quantity(kOffset);
  });
  if (options.duration_s) check_step_count(*options.duration_s, options);
  return options;
}

PolicyChoice policy(const Entry& entry, const Registry& registry) {
  PolicyChoice choice;
  entry.block([&](Block& keys) {
    const auto name = keys["name"];
    const Registry::Entry& known =
        name ? named_policy(*name, registry) : *registry.find(choice.name);
    choice.name = known.name;
    for (const Parameter& parameter : known.parameters) {
      const auto e = keys[parameter.name];
      choice.settings[parameter.name] = e ? setting(*e, parameter) : parameter.default_value;
    }
  });
  return choice;
}

std::vector<FleetGroup> fleet(const Entry& entry, const Registry& registry) {
  std::vector<FleetGroup> groups;
  std::set<std::string> names;
  std::size_t agents = 0;
  for (const Entry& item : entry.items()) {
    const FleetGroup& group = groups.emplace_back(fleet_group(item, registry));
    if (!group.name.empty() && !names.insert(group.name).second) {
      throw item.error(fmt::format("two groups are named '{}'", group.name));
    }
    agents += group.agents;
  }
  if (agents == 0 || agents > limit::kAgents) {
    throw entry.error(fmt::format("must have 1 to {} agents, not {}", limit::kAgents, agents));
  }
  return groups;
}

RadioOptions radio(const Entry& entry) {
  RadioOptions options;
  entry.block([&](Block& keys) {
    if (const auto e = keys["range"]) options.range_m = e->quantity(kRadioRange);
    if (const auto e = keys["loss"]) options.loss = e->quantity(kShare);
    if (const auto e = keys["corruption"]) options.corruption = e->quantity(kShare);
    if (const auto e = keys["delay"]) options.delay_s = e->quantity(kOffset);
    if (const auto e = keys["every"]) options.every_s = e->quantity(kOffset);
    if (const auto e = keys["budget"]) {
      options.budget = static_cast<std::size_t>(e->quantity({Dimension::bytes, 0, 1e12}));
    }
    if (const auto e = keys["hops"]) options.hops = static_cast<int>(e->count(1, 255));
    if (const auto e = keys["precision"]) {
      options.precision = static_cast<Precision>(e->choice(spelling::kPrecisions));
    }
    if (const auto e = keys["increments"]) options.increments = static_cast<int>(e->count(0, 1000));
  });
  return options;
}

std::vector<Event> events(const Entry& entry, const Registry& registry) {
  std::vector<Event> timed;
  for (const Entry& item : entry.items()) timed.push_back(timed_event(item, registry));
  return timed;
}

CompareOptions compare(const Entry& entry, const std::filesystem::path& folder) {
  CompareOptions options;
  entry.block([&](Block& keys) {
    if (const auto e = keys["cases"]) {
      for (const Entry& member : e->members())
        options.cases.push_back(compare_case(member, folder));
    }
    if (const auto e = keys["days"]) {
      for (const Entry& item : e->items()) options.days.push_back(day(item));
    }
  });
  return options;
}

}  // namespace roadsense::block
