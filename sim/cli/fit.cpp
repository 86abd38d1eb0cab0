#include <fmt/format.h>

#include <cmath>

#include "sim/cli/command.hpp"
#include "sim/io/output/staged_output.hpp"
#include "sim/predict/probe_setup.hpp"
#include "sim/setup/model_fitting.hpp"
#include "sim/setup/period.hpp"
#include "sim/setup/setup.hpp"

namespace roadsense {
namespace {

struct FitArguments {
  ScenarioArguments scenario;
  std::string observations;
  std::string out;
};

/// Only an earlier model may be replaced, since a model and a scenario look so alike by name.
void refuse_to_overwrite(const std::filesystem::path& out) {
  if (!std::filesystem::is_regular_file(out) || std::filesystem::is_empty(out)) return;
  if (!is_model_file(out))
    throw InputError(out, 0, "exists and is no model file; choose another --out");
}

int fit(const FitArguments& arguments, const Registry& registry) {
  Scenario scenario = arguments.scenario.load(registry);
  ModelOptions& options = scenario.model;
  if (arguments.observations.empty() && !options.history) {
    if (!scenario.traffic.recorded) {
      throw InputError(
          "there is nothing to learn from: give --observations, or a scenario with model.history "
          "or a traffic file");
    }
    options.history_from_traffic = true;
  }
  // It is not read, and a scenario may well name the model that is fitted for it.
  options.file.clear();
  std::vector<std::filesystem::path> inputs = arguments.scenario.inputs(scenario);
  inputs.emplace_back(arguments.observations);
  Outputs outputs(inputs);
  StagedFile& out = outputs.file(arguments.out);
  refuse_to_overwrite(arguments.out);

  Setup setup{scenario};
  std::vector<Observation> probes;
  if (arguments.observations.empty()) {
    read_network_and_traffic(setup, print_warning);
    // With no `time.start` there is no period to score, so all of the history counts.
    setup.start = resolve_start(scenario.time, setup.recorded.get());
    if (!scenario.time.start)
      setup.start.seconds = setup.recorded ? setup.recorded->end_s : kForever;
  } else {
    probes = probes_to_learn_from(setup, arguments.observations, print_warning);
  }
  double stated_noise_kmh = NAN;
  for (const Observation& probe : probes)
    stated_noise_kmh = std::fmin(stated_noise_kmh, probe.noise_kmh);
  const RoadMap& map = *setup.map;
  const ModelContext context{
      map, setup.recorded.get(), setup.start,
      stated_noise_kmh > 0 ? stated_noise_kmh : best_sensor_noise_kmh(scenario)};
  const Model model = fit_model(options, context, probes, print_warning).model;
  write_file(out.path(), model_yaml(model, map.network));
  outputs.commit();
  fmt::print("{}", model_block_yaml(model));
  if (model.history) {
    fmt::print("# history covers or borders {} of {} segments\n", model.history->segments.size(),
               map.network.size());
  }
  if (!probes.empty()) {
    fmt::print("# learned from {} probe records\n", probes.size());
  }
  fmt::print("# saved in {}, for model.file\n", arguments.out);
  return 0;
}

}  // namespace

Command fit_command() {
  const auto a = std::make_shared<FitArguments>();
  Command command{"fit", "Learn a model from history or probe records, and save it for model.file",
                  "roadsense fit town.yaml --out model.yaml", a->scenario.arguments(),
                  [a](const Registry& registry, const Console&) { return fit(*a, registry); }};
  command.arguments.insert(
      command.arguments.end(),
      {{"--observations", "Probe records to learn the parameters from", &a->observations},
       {"--out", "The model file to write", &a->out, true}});
  return command;
}

}  // namespace roadsense
