#include "sim/app/fit.hpp"

#include <fmt/format.h>
#include <cmath>

#include "sim/app/result_folder.hpp"
#include "sim/predict/probe_setup.hpp"
#include "sim/setup/model_fitting.hpp"
#include "sim/setup/period.hpp"

namespace roadsense {
namespace {

/// Only an earlier model may be replaced, since a model and a scenario look so alike by name.
void refuse_to_overwrite(const std::filesystem::path& out) {
  if (!std::filesystem::is_regular_file(out) || std::filesystem::is_empty(out)) return;
  if (!is_model_file(out))
    throw InputError(out, 0, "exists and is no model file; choose another --out");
}

}  // namespace

std::unique_ptr<FitResult> fit(const FitRequest& request, const Context& context) {
  auto result = std::make_unique<FitResult>();
  const Warn warn = result->warnings_to(context);
  Scenario scenario = request.load(context.registry);
  ModelOptions& options = scenario.model;
  if (request.observations.empty() && !options.history) {
    if (!scenario.traffic.recorded) {
      throw InputError(
          "there is nothing to learn from: give --observations, or a scenario with model.history "
          "or a traffic file");
    }
    options.history_from_traffic = true;
  }
  // It is not read, and a scenario may well name the model that is fitted for it.
  options.file.clear();
  Outputs outputs(request.inputs(scenario, {request.observations}));
  StagedFile* out = request.out.empty() ? nullptr : &outputs.file(request.out);
  refuse_to_overwrite(request.out);

  Setup setup{scenario};
  std::vector<Observation> probes;
  if (request.observations.empty()) {
    read_network_and_traffic(setup, warn);
    // With no `time.start` there is no period to score, so all of the history counts.
    setup.start = resolve_start(scenario.time, setup.recorded.get());
    if (!scenario.time.start)
      setup.start.seconds = setup.recorded ? setup.recorded->end_s : kForever;
  } else {
    probes = probes_to_learn_from(setup, request.observations, warn);
  }
  double stated_noise_kmh = NAN;
  for (const Observation& probe : probes)
    stated_noise_kmh = std::fmin(stated_noise_kmh, probe.noise_kmh);
  const RoadMap& map = *setup.map;
  const ModelContext data{
      map, setup.recorded.get(), setup.start,
      stated_noise_kmh > 0 ? stated_noise_kmh : best_sensor_noise_kmh(scenario)};
  const Model& model = result->model = fit_model(options, data, probes, warn).model;
  result->files.add_text("model.yaml", model_yaml(model, map.network));
  if (out != nullptr) save(result->files.all().front(), out->path());
  outputs.commit();
  result->text = model_block_yaml(model);
  if (model.history) {
    result->text += fmt::format("# history covers or borders {} of {} segments\n",
                                model.history->segments.size(), map.network.size());
  }
  if (!probes.empty()) {
    result->text += fmt::format("# learned from {} probe records\n", probes.size());
  }
  if (out != nullptr) result->text += fmt::format("# saved in {}, for model.file\n", request.out);
  return result;
}

Command fit_command() {
  const auto r = std::make_shared<FitRequest>();
  return {"fit", "Learn a model from history or probe records, and save it for model.file",
          "roadsense fit town.yaml --out model.yaml",
          r->arguments(
              {{"--observations", "Probe records to learn the parameters from", &r->observations},
               {"--out", "The model file to write", &r->out, true}}),
          [r](const Context& context) { return fit(*r, context); }};
}

}  // namespace roadsense
