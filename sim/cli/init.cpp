#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/cli/network_argument.hpp"
#include "sim/io/network/formats/sumo_config.hpp"
#include "sim/io/network/link_reduction.hpp"
#include "sim/io/network/network_facts.hpp"
#include "sim/io/network/read_network.hpp"
#include "sim/io/text/quantity.hpp"
#include "sim/scenario/schema.hpp"

namespace roadsense {
namespace {

constexpr std::string_view kStarter =
    R"(# A roadsense scenario for {segments} segments and {length_km:.0f} km of road.
#   Watch it:  roadsense view THIS_FILE
#   Run it:    roadsense run THIS_FILE --out results
version: 2
seed: 1

network:
{network}
{traffic}
time:
  step: {step}  # about as long as a usual segment takes to drive
  {duration}
  warmup: {warmup}  # not scored

fleet:
  agents: {agents}
  noise: 3km/h  # of one measured speed

# Left out, the cars learn the model as they drive. To start from earlier days:
# model: {{history: true}}

fusion: d2fas-district  # or d2fas, d2fas-plus, raw, local; the central baseline is full
policy: greedy-variance  # or variance-reduction, hotspot; the baselines are stalest, tour, patrol

# Left out, all agents hear one another at every step.
# radio: {{range: 2km, loss: 0.1}}
)";

constexpr std::string_view kTrafficHint =
    R"(# The hidden truth. Left out, it is simulated, with demand made from the map.
# traffic:
#   file: speeds.csv          # a wide or a long table, or SUMO edgeData
#   unit: km/h
#   locations: detectors.csv  # where the table's ids are detectors, not segments
)";

constexpr std::string_view kSumoTraffic = R"(# The hidden truth. SUMO runs beside the fleet.
traffic:
  sumo: {}
  # sumo_args: [--time-to-teleport, 120]
)";

/// Grows with the width of the network and not with its area, so that a first run stays quick.
std::size_t fleet_size(std::size_t connected) {
  return std::clamp<std::size_t>(std::lround(std::sqrt(connected) / 3.5), 2, 32);
}

double step_for(double crossing_s) {
  constexpr std::array kRoundStepsS{10.0, 15.0, 20.0, 30.0, 60.0, 120.0};
  return *std::min_element(kRoundStepsS.begin(), kRoundStepsS.end(), [&](double a, double b) {
    return std::abs(a - crossing_s) < std::abs(b - crossing_s);
  });
}

struct Start {
  RoadMap map;
  /// The lines of the `network` block.
  std::string yaml = "  # A path may also be relative to this file.\n";
};

Start generated_start(const Context& context) {
  const GeneratedCity city;
  return {read_network({.generate = city}, context.warn),
          fmt::format("  generate: {{kind: city, segments: {}}}  # or file: town.osm.pbf\n",
                      city.segments)};
}

Start start_from(const NetworkArgument& network, const Context& context) {
  NetworkOptions options = network.scenario({}, context.registry).network;
  std::string yaml = "  # A path may also be relative to this file.\n";
  for (const auto& [key, value] : network.keys()) yaml += fmt::format("  {}: {}\n", key, value);
  if (!options.links.empty()) {
    const RoadMap listed = read_network(options, [](const std::string&) {});
    options.reduce_links = lists_near_pairs(listed.network.links().size(), listed.network.size());
    if (options.reduce_links) yaml += "  reduce_links: true  # the table lists every near pair\n";
  }
  yaml +=
      "  # bbox: [WEST, SOUTH, EAST, NORTH]\n"
      "  # classes: [motorway, trunk, primary, secondary, tertiary]\n";
  return {read_network(options, context.warn), yaml};
}

void init(const NetworkArgument& network, const Context& context) {
  if (network.file.empty() && !network.links.empty())
    throw InputError("--links needs a table of segments as NETWORK");
  const Start start =
      network.file.empty() ? generated_start(context) : start_from(network, context);
  const NetworkFacts facts = facts_of(start.map.network);
  const double step_s = step_for(facts.crossing_s);
  const double duration_s = step_s < 30 ? 3600 : step_s < 120 ? 7200 : 14400;
  const auto time = [](double seconds) { return format_quantity(seconds, Dimension::time); };
  const bool is_sumo = is_sumo_config(network.file);
  const std::string traffic = is_sumo ? fmt::format(kSumoTraffic, network.keys().front().second)
                                      : std::string(kTrafficHint);
  const std::string duration = is_sumo ? "# duration: 1h  # left out, until the configuration ends"
                                       : "duration: " + time(duration_s);
  fmt::print(kStarter, fmt::arg("traffic", traffic), fmt::arg("segments", start.map.network.size()),
             fmt::arg("length_km", facts.length_km), fmt::arg("network", start.yaml),
             fmt::arg("step", time(step_s)), fmt::arg("duration", duration),
             fmt::arg("warmup", time(duration_s / 12)),
             fmt::arg("agents", fleet_size(facts.connected)));
}

}  // namespace

Command init_command() {
  const auto network = std::make_shared<NetworkArgument>();
  const auto schema = std::make_shared<bool>();
  return {"init",
          "Print a starter scenario that suits a network",
          "roadsense init town.osm.pbf > town.yaml",
          {{"NETWORK", "A network's file or folder (default: a generated city)", &network->file},
           network->links_option(),
           {"--schema", "Print the JSON Schema of scenarios instead", schema.get()}},
          [network, schema](const Context& context) {
            *schema ? fmt::print("{}", scenario_schema(context.registry)) : init(*network, context);
            return nullptr;
          }};
}

}  // namespace roadsense
