#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>

#include "sim/scenario/keys/blocks.hpp"
#include "sim/scenario/limits.hpp"

namespace roadsense::keys {
namespace {

using namespace event;

Binding incident(Incident& o) {
  const Keys rows{
      {"segment", segment(o.segment), "A segment, a street or an OpenStreetMap way."},
      {"duration", quantity(o.duration_s, kDuration), "How long."},
      {"severity", quantity(o.severity, kShare),
       "The share of its capacity and speed that the road loses."},
  };
  return block(rows, "segment").then([&o](const Entry& entry) {
    if (o.segment.id.empty()) throw entry.error("needs a 'segment'");
  });
}

Binding join(Join& o) {
  const Keys rows{
      {"group", text(o.group), "Its group's name."},
      {"start", optional(o.start, segment), "Where it starts."},
  };
  return block(rows, "group");
}

Binding retune(Retune& o) {
  return block({
      {"range", quantity(o.range_m, kRadioRange), "The new range."},
      {"loss", quantity(o.loss, kShare), "The new chance of loss."},
  });
}

Keys actions(decltype(Event::action)& o, const Registry& registry) {
  const auto place = [](auto& a) { return segment(a.segment); };
  const auto fail = [](Fail& a) { return count(a.agent, 0, limit::kAgents); };
  const auto blackout = [](Blackout& a) { return quantity(a.duration_s, kDuration); };
  const auto new_policy = [&registry](SwitchPolicy& a) { return policy(a.policy, registry); };
  return {
      {"close", alternative<Close>(o, place), "Close this segment, street or OpenStreetMap way."},
      {"reopen", alternative<Reopen>(o, place), "Reopen it."},
      {"incident", alternative<Incident>(o, incident), "Start an incident."},
      {"fail", alternative<Fail>(o, fail), "This agent fails."},
      {"join", alternative<Join>(o, join), "An agent joins this group."},
      {"blackout", alternative<Blackout>(o, blackout), "The radio is silent this long."},
      {"radio", alternative<Retune>(o, retune), "Change the radio."},
      {"policy", alternative<SwitchPolicy>(o, new_policy), "Change the scenario's policy."},
  };
}

}  // namespace

Binding timed_event(Event& o, const Registry& registry) {
  const Keys rows = actions(o.action, registry);
  std::vector<std::string_view> names(rows.size());
  std::ranges::transform(rows, names.begin(), &Key::name);
  const auto finish = [&o, names](const Entry& entry) {
    o.origin = entry.value().origin;
    const auto given = [&](std::string_view key) { return entry.find(key).has_value(); };
    if (given("at") && std::ranges::count_if(names, given) == 1) return;
    throw entry.error(fmt::format("an event has 'at' and exactly one of {} and {}",
                                  fmt::join(names.begin(), names.end() - 1, ", "), names.back()));
  };
  return block(joined({{"at", quantity(o.at_s, kOffset), "From time.start."}}, rows))
      .then(finish)
      .with_schema(R"({"required": ["at"], "minProperties": 2, "maxProperties": 2})");
}

}  // namespace roadsense::keys
