#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <variant>

#include "sim/cli/command.hpp"
#include "sim/cli/result_files.hpp"
#include "sim/io/table/segment_list.hpp"
#include "sim/scenario/load.hpp"
#include "sim/study/placement/plan_report.hpp"

namespace roadsense {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kMostDetectors = 5000;
constexpr std::size_t kMostPrinted = 10;

struct PlaceArguments {
  ScenarioArguments scenario;
  std::string out;
  std::optional<std::uint64_t> count;
  std::string existing;
  std::string candidates;
  bool light = false;
};

/// A list is a file, or else ids between commas.
bool is_file(const std::string& list) {
  std::error_code too_long;
  return fs::exists(list, too_long) && !fs::is_directory(list, too_long);
}

std::vector<SegmentIndex> listed(const std::string& flag, const std::string& list,
                                 const RoadMap& map, const Warn& warn) {
  if (is_file(list)) return read_segment_list(list, map, warn);
  return segments_named(list, map.network, flag + " names no file, so it is read as ids");
}

/// `scenario` with a parked agent on each site for its fleet, wired to each other.
Scenario with_detectors(Scenario scenario, const Network& network, const DetectorPlan& plan) {
  FleetGroup detectors{.agents = plan.existing.size() + plan.sites.size(),
                       .noise_kmh = best_sensor_noise_kmh(scenario)};
  for (const auto* sites : {&plan.sites, &plan.existing}) {
    for (const SegmentIndex s : *sites) detectors.start.push_back({network.segment(s).id});
  }
  scenario.fleet = {detectors};
  scenario.policy = {"stationary"};
  scenario.radio = {};
  scenario.compare = {};
  scenario.model.window.reset();
  scenario.time.observations.reset();
  std::erase_if(scenario.events, [](const Event& event) {
    return !std::holds_alternative<event::Incident>(event.action);
  });
  return scenario;
}

std::vector<std::string> command_to_repeat(const PlaceArguments& arguments, std::size_t count) {
  std::vector<std::string> words{"roadsense", "place", "scenario.yaml", "--count",
                                 std::to_string(count)};
  for (const auto& [flag, list] : {std::pair("--existing=", &arguments.existing),
                                   std::pair("--candidates=", &arguments.candidates)}) {
    if (list->empty()) continue;
    words.push_back(flag +
                    (is_file(*list)
                         ? fs::proximate(fs::absolute(*list), fs::absolute(arguments.out)).string()
                         : *list));
  }
  return words;
}

std::vector<Figure> figures_of(const PlanReport& report) {
  const DetectorPlan& plan = report.plan;
  std::vector<Figure> figures{{"segments", static_cast<double>(report.setup.map->network.size())},
                              {"detectors", static_cast<double>(plan.sites.size())},
                              {"existing_detectors", static_cast<double>(plan.existing.size())},
                              {"expected_rmse", plan.rmse_kmh.back()},
                              {"expected_gain", plan.rmse_kmh.front() - plan.rmse_kmh.back()}};
  if (const auto& check = report.check) {
    figures.insert(figures.end(),
                   {{"prior_rmse", check->prior_rmse_kmh},
                    {"rmse", check->rows.back().rmse_kmh},
                    {"random_rmse", check->rows.back().random_rmse_kmh},
                    {"gain", check->gain_kmh()},
                    {"random_gain", check->random_gain_kmh()},
                    {"random_choices", static_cast<double>(check->random_choices)},
                    {"scored_segments", static_cast<double>(check->scored_segments)}});
  }
  return figures;
}

int place(const PlaceArguments& arguments, const Registry& registry, const Console& console) {
  DetectorRequest request;
  request.count = arguments.count.value_or(request.count);
  if (request.count < 1 || request.count > kMostDetectors) {
    throw InputError(
        fmt::format("--count {}: must be from 1 to {}", request.count, kMostDetectors));
  }
  const Scenario scenario = arguments.scenario.load(registry);
  std::vector<fs::path> inputs = arguments.scenario.inputs(scenario);
  for (const std::string* list : {&arguments.existing, &arguments.candidates}) {
    if (is_file(*list)) inputs.emplace_back(*list);
  }
  std::vector<std::string> names(kPlanFiles.begin(), kPlanFiles.end());
  names.insert(names.end(), {"summary.json", "scenario.yaml", "detectors.yaml"});
  Outputs outputs(inputs);
  StagedFolder& folder = outputs.folder(arguments.out, names);

  const auto setup = SetupCache().prepare(scenario, console.warn);
  const RoadMap& map = *setup->map;
  request.existing = listed("--existing", arguments.existing, map, console.warn);
  if (!arguments.candidates.empty()) {
    request.candidates = listed("--candidates", arguments.candidates, map, console.warn);
  }
  const auto began = std::chrono::steady_clock::now();
  const DetectorPlan plan = plan_detectors(*setup, request);
  const std::chrono::duration<double> choosing = std::chrono::steady_clock::now() - began;
  const std::optional<PlanCheck> check = check_plan(*setup, plan);

  const PlanReport report{*setup, plan, check};
  const std::string yaml = scenario_yaml(setup->scenario, arguments.out, registry);
  report.write({command_to_repeat(arguments, request.count), yaml}, arguments.light, folder);
  write_file(folder / "scenario.yaml", yaml);
  write_file(
      folder / "detectors.yaml",
      scenario_yaml(with_detectors(setup->scenario, map.network, plan), arguments.out, registry));
  write_summary(folder, scenario.seed,
                {figures_of(report), {{"setup", setup->seconds}, {"choice", choosing.count()}}});
  outputs.commit();
  if (!report.caution().empty()) console.warn(report.caution());

  for (std::size_t i = 0; i < std::min(plan.sites.size(), kMostPrinted); ++i) {
    console.print("{:>3}  {}\n", i + 1, road_name(map.network.segment(plan.sites[i])));
  }
  console.print("{}\n{}\nresults in {}\n", report.expectation(), report.outcome(), arguments.out);
  return 0;
}

}  // namespace

Command place_command() {
  const auto a = std::make_shared<PlaceArguments>();
  Command command{"place", "Choose where fixed detectors go, from the model and its history",
                  "roadsense place city --count 10 --out results/detectors",
                  a->scenario.arguments(), [a](const Registry& registry, const Console& console) {
                    return place(*a, registry, console);
                  }};
  command.arguments.insert(
      command.arguments.end(),
      {{"--out", "The folder for the results", &a->out, true},
       {"--count", "How many new detectors; 10 if left out", &a->count},
       {"--existing", "Detectors to build on: ids between commas, or a file of them", &a->existing},
       {"--candidates", "The allowed sites: ids between commas, or a file of them", &a->candidates},
       {"--light", "Draw map.png on white", &a->light}});
  return command;
}

}  // namespace roadsense
