#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/step_time.hpp"
#include "sim/cli/network_argument.hpp"
#include "sim/io/gtfs/service_days.hpp"
#include "sim/io/network/network_facts.hpp"
#include "sim/io/network/read_network.hpp"
#include "sim/io/speeds/read_speeds.hpp"
#include "sim/io/text/clock.hpp"
#include "sim/io/text/moment.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

using Json = nlohmann::ordered_json;

struct InspectOptions {
  ScenarioRequest source;
  NetworkArgument network;
  bool json = false;
};

/// A bare word that is no file may be a built-in scenario.
bool names_scenario(const std::filesystem::path& path) {
  const std::string ending = lower_case(path.extension().string());
  return ending == ".yaml" || ending == ".yml" || (ending.empty() && !is_directory(path));
}

double to_thousandths(double value) { return std::round(value * 1000) / 1000; }

Json describe(const RoadMap& map) {
  const NetworkFacts facts = facts_of(map.network);
  const auto& segments = map.network.segments();
  Json report{{"segments", map.network.size()},
              {"links", map.network.links().size()},
              {"connected", facts.connected},
              {"length_km", to_thousandths(facts.length_km)},
              {"speed_limit_kmh", {{"min", nullptr}, {"median", nullptr}, {"max", nullptr}}},
              {"signals", signal_junctions(map.network)},
              {"give_way", std::ranges::count(segments, Control::give_way, &Segment::control)},
              {"stop", std::ranges::count(segments, Control::stop, &Segment::control)},
              {"capacities", std::ranges::count_if(segments,
                                                   [](const Segment& segment) {
                                                     return segment.capacity_vph.has_value();
                                                   })},
              {"on_earth", map.projection != nullptr},
              {"left_out", Json::array()}};
  if (const auto& limit = facts.speed_limit_kmh) {
    report["speed_limit_kmh"] = {{"min", to_thousandths(limit->min)},
                                 {"median", to_thousandths(limit->median)},
                                 {"max", to_thousandths(limit->max)}};
  }
  for (const LeftOut& loss : map.left_out) {
    report["left_out"].push_back({{"reason", loss.reason}, {"count", loss.count}});
  }
  return report;
}

Json describe(const SpeedTable& speeds) {
  return {{"segments", speeds.segments.size()},
          {"times", speeds.times_s.size()},
          {"start", format_moment({speeds.times_s.front(), speeds.dated})},
          {"end", format_moment({speeds.end_s, speeds.dated})},
          {"missing_share", to_thousandths(speeds.missing_share())}};
}

Json describe(const GtfsFeed& feed) {
  const ServiceDays days = service_days(feed);
  const std::vector<TripRun> runs = runs_between(feed, days.typical, 0, kDayS);
  std::vector<std::string> names;
  std::ranges::transform(feed.routes, std::back_inserter(names), &GtfsFeed::Route::name);
  std::ranges::sort(names);
  return {{"routes", feed.routes.size()},
          {"routes_off_road", feed.routes_off_road},
          {"trips", feed.trips.size()},
          {"stops", feed.stops.size()},
          {"shapes", feed.shapes.size()},
          {"first_day", format_date(days.first * kDayS)},
          {"last_day", format_date(days.last * kDayS)},
          {"typical_day", day_text(days.typical)},
          {"trips_that_day",
           std::ranges::count_if(runs, [](const TripRun& run) { return run.start_s >= 0; })},
          {"hours_that_day", hours_text(runs)},
          {"route_names", names}};
}

void print_line(std::string_view name, const std::string& text) {
  fmt::print("{:<17}{}\n", name, text);
}

void print_feed(const Json& feed) {
  for (const auto& item : feed.items()) {
    const Json& value = item.value();
    print_line(item.key(),
               value.is_array()
                   ? fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), ", "))
               : value.is_string() ? value.get<std::string>()
                                   : value.dump());
  }
}

void print_for_people(const Json& report) {
  const auto number = [](const Json& object, const char* key) { return object[key].get<double>(); };
  for (const char* key : {"segments", "links", "connected"}) print_line(key, report[key].dump());
  print_line("length_km", fmt::format("{:.1f}", number(report, "length_km")));
  const Json& limit = report["speed_limit_kmh"];
  print_line("speed_limit_kmh",
             limit["min"].is_null()
                 ? "none given"
                 : fmt::format("min {:.0f}, median {:.0f}, max {:.0f}", number(limit, "min"),
                               number(limit, "median"), number(limit, "max")));
  print_line("signals", counted(report["signals"], "junction"));
  for (const char* key : {"give_way", "stop", "capacities"})
    print_line(key, counted(report[key], "segment"));
  print_line("on_earth", report["on_earth"] == true ? "yes" : "no");
  for (const Json& loss : report["left_out"]) {
    print_line("left_out",
               fmt::format("{}: {}", loss["reason"].get<std::string>(), loss["count"].dump()));
  }
  if (!report.contains("traffic")) return;
  const Json& traffic = report["traffic"];
  print_line("traffic",
             fmt::format("{} at {} from {} to {}, {:.1f}% missing",
                         counted(traffic["segments"], "segment"), counted(traffic["times"], "time"),
                         traffic["start"].get<std::string>(), traffic["end"].get<std::string>(),
                         100 * number(traffic, "missing_share")));
}

void inspect(InspectOptions& options, const Context& context) {
  const Registry& registry = context.registry;
  if (is_gtfs(options.source.scenario)) {
    const Json feed = describe(read_gtfs(options.source.scenario, context.warn));
    return options.json ? fmt::print("{}\n", feed.dump(2)) : print_feed(feed);
  }
  options.network.file = options.source.scenario;
  const bool is_scenario = options.network.links.empty() && names_scenario(options.network.file);
  const Scenario scenario = is_scenario
                                ? options.source.load(registry)
                                : options.network.scenario(options.source.overrides(), registry);
  const RoadMap map = read_network(scenario.network, context.warn);
  Json report = describe(map);
  if (const auto& recorded = scenario.traffic.recorded) {
    report["traffic"] = describe(read_speeds(*recorded, map, context.warn));
  }
  for (const FleetGroup& group : scenario.fleet) {
    if (!group.gtfs.empty())
      report["gtfs"].push_back(describe(read_gtfs(group.gtfs, context.warn)));
  }
  if (options.json) return fmt::print("{}\n", report.dump(2));
  print_for_people(report);
  for (const Json& feed : report.value("gtfs", Json::array())) print_feed(feed);
}

}  // namespace

Command inspect_command() {
  const auto options = std::make_shared<InspectOptions>();
  std::vector<Argument> arguments = options->source.arguments();
  arguments.front().name = "FILE";
  arguments.front().help = "A network's file or folder, a GTFS feed, or a scenario";
  arguments.push_back(options->network.links_option());
  arguments.push_back({"--json", "Print JSON", &options->json});
  return {"inspect", "Show what is read from a network, a feed or a scenario, and what is left out",
          "roadsense inspect town.osm.pbf", std::move(arguments),
          [options](const Context& context) {
            inspect(*options, context);
            return nullptr;
          }};
}

}  // namespace roadsense
