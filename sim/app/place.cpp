#include "sim/app/place.hpp"

#include <fmt/format.h>
#include <chrono>

#include "sim/app/result_folder.hpp"
#include "sim/io/table/segment_list.hpp"
#include "sim/render/map/scene_info.hpp"
#include "sim/scenario/load.hpp"
#include "sim/setup/vehicle_setup.hpp"
#include "sim/study/placement/plan_report.hpp"

namespace roadsense {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kMostDetectors = 5000;
constexpr std::size_t kMostPrinted = 10;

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

/// Sites that are chosen by the layout alone do no better than random ones, so where the built-in
/// traffic can give earlier days, they are the history unless the scenario says otherwise.
Scenario with_simulated_history(Scenario scenario, const Network& network) {
  const TrafficOptions& traffic = scenario.traffic;
  if (scenario.model.history_origin.file.empty() && scenario.model.file.empty() &&
      !traffic.recorded && traffic.sumo.empty() &&
      traffic.model.value_or(usual_traffic_model(traffic, network)) == TrafficModel::vehicles)
    scenario.model.history_from_traffic = true;
  return scenario;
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

std::vector<std::string> command_to_repeat(const PlaceRequest& request, std::size_t count) {
  std::vector<std::string> words{"roadsense", "place", "scenario.yaml", "--count",
                                 std::to_string(count)};
  for (const auto& [flag, list] : {std::pair("--existing=", &request.existing),
                                   std::pair("--candidates=", &request.candidates)}) {
    if (list->empty()) continue;
    words.push_back(
        flag + (is_file(*list)
                    ? fs::proximate(fs::absolute(*list), fs::absolute(fs::path(request.out) / "."))
                          .string()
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

}  // namespace

std::unique_ptr<PlaceResult> place(const PlaceRequest& request, const Context& context) {
  DetectorRequest wanted;
  wanted.count = request.count.value_or(wanted.count);
  if (wanted.count < 1 || wanted.count > kMostDetectors) {
    throw InputError(fmt::format("--count {}: must be from 1 to {}", wanted.count, kMostDetectors));
  }
  auto result = std::make_unique<PlaceResult>();
  const Warn warn = result->warnings_to(context);
  const Scenario scenario = request.load(context.registry);
  ResultFolder folder("place", request.out,
                      request.inputs(scenario, {request.existing, request.candidates}), *result,
                      context);
  folder.claim({"detectors.csv", "detectors.yaml", "error-by-count.csv", "error-by-count.svg",
                "error-by-count.pdf", "map.png", "report.html", "scenario.yaml"});

  SetupCache setups;
  const RoadMap& map = *setups.map(scenario.network, warn);
  result->setup = setups.prepare(with_simulated_history(scenario, map.network), warn);
  const Setup& setup = *result->setup;
  wanted.existing = listed("--existing", request.existing, map, warn);
  if (!request.candidates.empty())
    wanted.candidates = listed("--candidates", request.candidates, map, warn);
  const auto began = std::chrono::steady_clock::now();
  const DetectorPlan& plan = result->plan = plan_detectors(setup, wanted);
  const std::chrono::duration<double> choosing = std::chrono::steady_clock::now() - began;
  result->check = check_plan(setup, plan);

  const PlanReport report{setup, plan, result->check, basemap_of(setup, request.no_basemap),
                          request.no_title};
  if (!report.caution().empty()) warn(report.caution());
  result->summary = {figures_of(report), {{"setup", setup.seconds}, {"choice", choosing.count()}}};
  const std::string yaml = scenario_yaml(setup.scenario, request.out, context.registry);
  report.add_to(result->files, {command_to_repeat(request, wanted.count), yaml}, request.light,
                result->warnings);
  result->files.add_text("scenario.yaml", yaml);
  result->files.add_text("detectors.yaml",
                         scenario_yaml(with_detectors(setup.scenario, map.network, plan),
                                       request.out, context.registry));
  folder.add_summary(scenario.seed, result->summary);
  folder.commit();

  for (std::size_t i = 0; i < std::min(plan.sites.size(), kMostPrinted); ++i) {
    result->text +=
        fmt::format("{:>3}  {}\n", i + 1, road_name(map.network.segment(plan.sites[i])));
  }
  result->text += report.expectation() + '\n' + report.outcome() + '\n';
  if (!request.out.empty()) result->text += "results in " + request.out + '\n';
  return result;
}

Command place_command() {
  const auto r = std::make_shared<PlaceRequest>();
  return {"place", "Choose where fixed detectors go, from the model and its history",
          "roadsense place city --count 10 --out results/detectors",
          r->report_arguments(
              {{"--out", "The folder for the results", &r->out, true},
               {"--count", "How many new detectors; 10 if left out", &r->count},
               {"--existing", "Detectors to build on: ids between commas, or a file of them",
                &r->existing},
               {"--candidates", "The allowed sites: ids between commas, or a file of them",
                &r->candidates},
               {"--light", "Draw map.png on white", &r->light}}),
          [r](const Context& context) { return place(*r, context); }};
}

}  // namespace roadsense
