#include <fmt/format.h>

#include <chrono>

#include "sim/cli/command.hpp"
#include "sim/cli/progress.hpp"
#include "sim/cli/result_files.hpp"
#include "sim/cli/route_table.hpp"
#include "sim/io/table/csv_writer.hpp"
#include "sim/io/text/moment.hpp"
#include "sim/io/text/text.hpp"
#include "sim/playback/replay_file.hpp"
#include "sim/predict/prediction.hpp"
#include "sim/render/map/scene_info.hpp"
#include "sim/scenario/entry.hpp"
#include "sim/setup/traffic_setup.hpp"
#include "sim/study/runner/cluster.hpp"

namespace roadsense {
namespace {

struct PredictArguments {
  ScenarioArguments scenario;
  std::string observations;
  std::string out;
  std::vector<std::string> at;
  std::string ahead = "0s";
  std::string every;
  std::optional<double> holdout;
  std::string typical;
  std::vector<std::string> routes;
};

/// Reads a flag's value by the rules of a scenario.
double flag_quantity(const char* flag, const std::string& text, const Range& range) {
  Value value = Value::scalar(text);
  value.origin.file = flag;
  const std::filesystem::path no_folder;
  return Entry(value, "", no_folder).quantity(range);
}

PredictRequest request_of(const PredictArguments& arguments) {
  PredictRequest request{.observations = arguments.observations,
                         .at = arguments.at,
                         .ahead_s = flag_quantity("--ahead", arguments.ahead, kOffset),
                         .holdout = arguments.holdout,
                         .typical = arguments.typical};
  if (!arguments.every.empty())
    request.every_s = flag_quantity("--every", arguments.every, kDuration);
  return request;
}

/// The result's files, which one process alone writes.
class PredictionFiles {
 public:
  PredictionFiles(const std::filesystem::path& out,
                  const std::vector<std::filesystem::path>& inputs)
      : outputs_(inputs),
        folder_(outputs_.folder(out, {"summary.json", "field.csv", "fields.csv", "field.geojson",
                                      "map.png", RouteTable::kFileName})) {
    if (!exists(out / "summary.json") || summary_has(out, "fields")) {
      spare_own_file(out / RouteTable::kFileName, "routes");
      return;
    }
    throw InputError(
        out, 0,
        fmt::format(
            "holds {}, which would be overwritten; choose another folder for --out",
            exists(out / kReplayFileName) ? "a run" : "a summary.json that is no prediction's"));
  }

  void add_to_series(const Prediction& prediction) {
    const double time_s = prediction.last.time_s;
    const Field& field = prediction.last.field;
    const bool first = !series_;
    if (first) series_.emplace(folder_ / "fields.csv");
    CsvWriter table(*series_);
    if (first) table.row("time", "clock", "segment", "mean", "sd", "readings");
    const Setup& setup = prediction.setup;
    const std::string clock =
        prediction.dated ? format_moment({setup.start.seconds + time_s, true}) : "";
    for (SegmentIndex s = 0; s < field.mean.size(); ++s) {
      table.row(time_s, clock, setup.map->network.segment(s).id, field.mean[s], field.sd[s],
                prediction.last.readings[s]);
    }
  }

  void commit(const Prediction& prediction, const RunSummary& summary, const std::string& typical,
              const RouteTable& routes) {
    const Setup& setup = prediction.setup;
    Snapshot last{.time_s = prediction.last.time_s, .field = prediction.last.field};
    if (series_) series_->finish();
    if (setup.recorded && typical.empty()) {
      const auto truth = make_truth(setup);
      const auto speeds = truth->advance_to(last.time_s);
      last.truth.assign(speeds.begin(), speeds.end());
    }
    // With no date of the user's, the clock's own is made up.
    SceneInfo clock = clock_of(setup);
    clock.made_up = clock.made_up && !prediction.dated;
    write_field_files(folder_, setup, last,
                      {.title = typical.empty() ? "Predicted speed" : "Typical speed",
                       .time = typical.empty() ? clock.clock_at(last.time_s) : typical,
                       .readings = prediction.last.readings,
                       .unknown = prediction.last.unknown});
    write_summary(folder_, setup.scenario.seed, summary);
    routes.write(folder_);
    outputs_.commit();
  }

 private:
  Outputs outputs_;
  StagedFolder& folder_;
  std::optional<OutputFile> series_;
};

void print_result(const Console& console, const RunSummary& summary,
                  const PredictArguments& arguments) {
  const auto value = [&](const char* name) { return figure(summary.figures, name); };
  console.print("{} predicted from {} of {}\n", counted(value("segments"), "segment"),
                counted(value("observations"), "record"), counted(value("agents"), "vehicle"));
  if (arguments.holdout) {
    console.print(
        "holdout of {:.0f} records: rmse {:.2f} km/h (prior {:.2f}), {:.1f}% inside the 95% band\n",
        value("holdout_observations"), value("rmse"), value("prior_rmse"),
        100 * value("coverage95"));
  }
}

int run_predict(const PredictArguments& arguments, const Registry& registry,
                const Console& console) {
  const auto began = std::chrono::steady_clock::now();
  const Cluster cluster;
  const Warn warn = cluster.leads() ? console.warn : [](const std::string&) {};
  const PredictRequest request = request_of(arguments);
  const Scenario scenario = arguments.scenario.load(registry);
  RouteTable routes(arguments.routes);
  std::optional<PredictionFiles> files;
  std::vector<std::filesystem::path> inputs = arguments.scenario.inputs(scenario);
  inputs.emplace_back(arguments.observations);
  if (cluster.leads()) files.emplace(arguments.out, inputs);

  std::optional<Progress> progress;
  const auto take = [&](const Prediction& so_far) {
    if (!files) return;
    if (!progress) progress.emplace("predict", so_far.fields);
    if (so_far.fields > 1 || request.every_s) files->add_to_series(so_far);
    routes.add(so_far);
    progress->advance();
  };
  const Prediction prediction = predict(scenario, request, warn, take, cluster.ranks());
  if (!files) return 0;

  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began;
  RunSummary summary{prediction.figures};
  if (const auto count = static_cast<double>(arguments.routes.size()); count > 0)
    summary.figures.push_back({"routes", count});
  summary.seconds = {{"total", spent.count()}};
  files->commit(prediction, summary, request.typical, routes);
  progress.reset();
  print_result(console, summary, arguments);
  routes.print(console);
  console.print("results in {}\n", arguments.out);
  return 0;
}

}  // namespace

Command predict_command() {
  const auto a = std::make_shared<PredictArguments>();
  Command command{"predict", "Map the speeds from your own probe records, with no simulation",
                  "roadsense predict town.yaml --observations probes.csv --ahead 15min --out now",
                  a->scenario.arguments(), [a](const Registry& registry, const Console& console) {
                    return run_predict(*a, registry, console);
                  }};
  command.arguments.insert(
      command.arguments.end(),
      {{"--observations", "The probe records: a table, GPX, or SUMO's floating car data",
        &a->observations, true},
       {"--out", "The folder for the results", &a->out, true},
       {"--at", "Predict at this date, time of day or offset, not at the last record; may repeat",
        &a->at},
       {"--ahead", "Forecast this much later, such as 15min", &a->ahead},
       {"--every", "Also predict at this interval from the first record on, into fields.csv",
        &a->every},
       {"--holdout", "Score the prediction on this share of the vehicles, such as 0.2",
        &a->holdout},
       {"--typical", "Map the usual speed in these hours, such as \"Mon-Fri 07:00-09:00\"",
        &a->typical},
       {"--route", "Time the quickest way between two segments, such as s1,s9; may repeat",
        &a->routes}});
  return command;
}

}  // namespace roadsense
