#include <fmt/format.h>

#include <algorithm>

#include "sim/scenario/keys/blocks.hpp"
#include "sim/scenario/load.hpp"

namespace roadsense::keys {
namespace {

Binding version() {
  const auto check = [](const Entry& entry) {
    if (entry.count(1) <= kScenarioVersion) return;
    throw entry.error(
        fmt::format("must be at most {} in this release, not {}", kScenarioVersion, entry.text()));
  };
  return Binding{check, [](Output&) { return Value::scalar(std::to_string(kScenarioVersion)); }}
      .with_schema(
          fmt::format(R"({{"type": "integer", "minimum": 1, "maximum": {}}})", kScenarioVersion));
}

Binding congestion(double& below) {
  return block({{"below", quantity(below, kShare), "Slower than this share of free flow."}});
}

Binding route(std::vector<SegmentName>& stops) {
  return segments(stops).then([&stops](const Entry& entry) {
    if (stops.size() > 1) return;
    throw entry.error("a route is a list of its start and its end, as in routes: [[s1, s9]]");
  });
}

Binding score(ScoreOptions& o) {
  return block({
      {"routes", list(o.routes, route), "Lists of segments: a start, any to pass, and an end."},
      {"ahead", quantity(o.ahead_s, kDuration), "Also score forecasts for this much later."},
  });
}

Binding fusion(FusionMethod& o, const Registry& registry) {
  std::vector<std::string_view> names;
  for (const Registry::FusionEntry& known : registry.fusion_entries()) names.push_back(known.name);
  return registered(o.name, names).then([&o, &registry](const Entry&) {
    const auto known =
        std::ranges::find(registry.fusion_entries(), o.name, &Registry::FusionEntry::name);
    o = known->make ? user_fusion(known->name, known->make) : built_in_fusion(known->name);
  });
}

void finish_whole(Scenario& o, const Entry& entry) {
  if (o.network == NetworkOptions{}) o.network.file = o.traffic.sumo;
  if (o.network == NetworkOptions{}) throw entry.error("'network' is missing");
}

}  // namespace

Binding scenario(Scenario& o, const Registry& registry) {
  const auto one_event = [&registry](Event& e) { return timed_event(e, registry); };
  const Keys rows{
      // First, since a later format may have keys that this one lacks.
      {"version", version(), "The scenario format."},
      {"name", literal(o.name), "For titles."},
      {"seed", count(o.seed), "Fixes every random draw."},
      {"network", network(o.network), "A file, two tables, or a generated city."},
      {"traffic", traffic(o.traffic), "The hidden truth. With no file, it is simulated."},
      {"probes", block(probes(o.probes)), "How to read --observations and fleet.replay."},
      {"time", timing(o.time), "When the run takes place."},
      {"fleet", fleet(o.fleet, registry), "A number of agents, one group, or a list of groups."},
      {"model", model(o.model, registry.kernel_entries()),
       "The prior. What is left out is learned or derived."},
      {"fusion", fusion(o.fusion, registry), "How the agents' data becomes a map."},
      {"policy", policy(o.policy, registry), "Where agents drive."},
      {"task", task(o.task), "Which roads matter most."},
      {"radio", radio(o.radio), "Left out, all hear all at every step."},
      {"stations", segments(o.stations), "Segments with a fixed radio that hears and relays."},
      {"congestion", congestion(o.congested_below), "What counts as a jam."},
      {"score", score(o.score), "What the map is judged on, beside its error."},
      {"events", list(o.events, one_event), "What happens during the run."},
      {"compare", compare(o.compare), "For roadsense compare."},
  };
  return block(rows)
      .then([&o](const Entry& entry) { finish_whole(o, entry); })
      .with_schema(R"({"type": "object", "anyOf": [{"required": ["network"]},
          {"required": ["traffic"], "properties": {"traffic": {"required": ["sumo"]}}}]})");
}

}  // namespace roadsense::keys
