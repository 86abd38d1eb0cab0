#include "sim/app/predict.hpp"

#include <fmt/format.h>
#include <chrono>

#include "sim/app/field_result.hpp"
#include "sim/app/result_folder.hpp"
#include "sim/app/route_table.hpp"
#include "sim/io/text/moment.hpp"
#include "sim/io/text/text.hpp"
#include "sim/render/map/scene_info.hpp"
#include "sim/scenario/entry.hpp"
#include "sim/setup/traffic_setup.hpp"
#include "sim/study/runner/cluster.hpp"

namespace roadsense {
namespace {

/// Reads a flag's value by the rules of a scenario.
double flag_quantity(const char* flag, const std::string& text, const Range& range) {
  Value value = Value::scalar(text);
  value.origin.file = flag;
  const std::filesystem::path no_folder;
  return Entry(value, "", no_folder).quantity(range);
}

PredictRequest request_of(const MapRequest& arguments) {
  PredictRequest request{.observations = arguments.observations,
                         .at = arguments.at,
                         .ahead_s = flag_quantity("--ahead", arguments.ahead, kOffset),
                         .holdout = arguments.holdout,
                         .typical = arguments.typical};
  if (!arguments.every.empty())
    request.every_s = flag_quantity("--every", arguments.every, kDuration);
  return request;
}

void add_to_series(const Prediction& prediction, TableWriter& table) {
  const double time_s = prediction.last.time_s;
  const Field& field = prediction.last.field;
  const Setup& setup = prediction.setup;
  const std::string clock =
      prediction.dated ? format_moment({setup.start.seconds + time_s, true}) : "";
  for (SegmentIndex s = 0; s < field.mean.size(); ++s) {
    table.row(time_s, clock, setup.map->network.segment(s).id, field.mean[s], field.sd[s],
              prediction.last.readings[s]);
  }
}

std::string field_clock(const Prediction& prediction) {
  // With no date of the user's, the clock's own is made up.
  SceneInfo clock = clock_of(prediction.setup);
  if (prediction.dated) clock.caveat.clear();
  return clock.clock_at(prediction.last.time_s);
}

void add_last_field(PredictResult& result, const MapRequest& request) {
  const std::string& typical = request.typical;
  const Prediction& prediction = result.prediction;
  const Setup& setup = prediction.setup;
  Snapshot& last = result.last = {.time_s = prediction.last.time_s, .field = prediction.last.field};
  if (setup.recorded && typical.empty()) {
    const auto traffic = make_traffic(setup);
    const auto speeds = traffic->advance_to(last.time_s);
    last.truth.assign(speeds.begin(), speeds.end());
  }
  add_field_files(result.files, setup, last,
                  {.title = typical.empty() ? "Predicted speed" : "Typical speed",
                   .time = typical.empty() ? field_clock(prediction) : typical,
                   .readings = prediction.last.readings,
                   .unknown = prediction.last.unknown,
                   .basemap = basemap_of(setup, request.no_basemap)});
}

std::string prediction_text(const Prediction& prediction, const PredictRequest& request) {
  const auto value = [&](const char* name) { return figure(prediction.figures, name); };
  std::string text =
      fmt::format("{} predicted from {} of {}\n", counted(value("segments"), "segment"),
                  counted(value("observations"), "record"), counted(value("agents"), "vehicle"));
  if (request.typical.empty()) {
    text += fmt::format("the field is for {}, and {} recent enough to bear on it\n",
                        field_clock(prediction),
                        counted(value("recent_observations"), "record") +
                            (value("recent_observations") == 1 ? " is" : " are"));
  }
  if (!request.holdout) return text;
  return text + fmt::format(
                    "holdout of {:.0f} records: rmse {:.2f} km/h (prior {:.2f}), {:.1f}% inside "
                    "the 95% band\n",
                    value("holdout_observations"), value("rmse"), value("prior_rmse"),
                    100 * value("coverage95"));
}

}  // namespace

std::unique_ptr<PredictResult> predict(const MapRequest& request, const Context& context) {
  const auto began = std::chrono::steady_clock::now();
  const Cluster cluster;
  auto result = std::make_unique<PredictResult>();
  const PredictRequest fields = request_of(request);
  const Scenario scenario = request.load(context.registry);
  RouteTable routes(request.routes);
  if (!cluster.leads()) {
    predict(
        scenario, fields, [](const std::string&) {}, {}, cluster.ranks());
    return result;
  }
  ResultFolder folder("predict", request.out, request.inputs(scenario, {request.observations}),
                      *result, context);
  folder.claim({"field.csv", "map.png"});
  TableWriter* travel_times =
      request.routes.empty() ? nullptr : &folder.open_table("travel-times.csv");
  TableWriter* series = nullptr;
  std::string route_text;
  std::size_t done = 0;
  const auto take = [&](const Prediction& so_far) {
    if (done == 0 && (so_far.fields > 1 || fields.every_s)) {
      series = &folder.open_table("fields.csv")
                    .row("time", "clock", "segment", "mean", "sd", "readings");
    }
    if (series != nullptr) add_to_series(so_far, *series);
    if (travel_times != nullptr) route_text = routes.add(so_far, *travel_times);
    context.progress("predict", ++done, so_far.fields);
  };
  result->prediction =
      predict(scenario, fields, result->warnings_to(context), take, cluster.ranks());

  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began;
  result->summary = {result->prediction.figures, {{"total", spent.count()}}};
  if (travel_times != nullptr)
    result->summary.figures.push_back({"routes", static_cast<double>(request.routes.size())});
  add_last_field(*result, request);
  folder.add_summary(scenario.seed, result->summary);
  folder.commit();
  result->text = prediction_text(result->prediction, fields) + route_text;
  if (!request.out.empty()) result->text += "results in " + request.out + '\n';
  return result;
}

Command predict_command() {
  const auto r = std::make_shared<MapRequest>();
  return {
      "predict", "Map the speeds from your own probe records, with no simulation",
      "roadsense predict town.yaml --observations probes.csv --ahead 15min --out now",
      r->arguments(
          {{"--observations", "The probe records: a table, GPX, or SUMO's floating car data",
            &r->observations, true},
           {"--out", "The folder for the results", &r->out, true},
           {"--at",
            "Predict at this date, time of day or offset, not at the last record; may repeat",
            &r->at},
           {"--ahead", "Forecast this much later, such as 15min", &r->ahead},
           {"--every", "Also predict at this interval from the first record on, into fields.csv",
            &r->every},
           {"--holdout", "Score the prediction on this share of the vehicles, such as 0.2",
            &r->holdout},
           {"--typical", "Map the usual speed in these hours, such as \"Mon-Fri 07:00-09:00\"",
            &r->typical},
           {"--route", "Time the quickest way between two segments, such as s1,s9; may repeat",
            &r->routes},
           {"--no-basemap", kNoBasemapHelp, &r->no_basemap}}),
      [r](const Context& context) { return predict(*r, context); }};
}

}  // namespace roadsense
