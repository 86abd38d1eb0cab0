#include "sim/app/run.hpp"

#include <fmt/format.h>
#include <cmath>

#include "core/base/interrupt.hpp"
#include "sim/app/field_result.hpp"
#include "sim/app/result_folder.hpp"
#include "sim/io/output/field_files.hpp"
#include "sim/io/text/text.hpp"
#include "sim/playback/replay_file.hpp"
#include "sim/scenario/load.hpp"
#include "sim/study/report/outcome_files.hpp"
#include "sim/study/report/run_findings.hpp"
#include "sim/study/report/run_report.hpp"

namespace roadsense {
namespace {

/// The tables that grow with every step.
class StepTables final : public Observer {
 public:
  explicit StepTables(ResultFolder& folder)
      : metrics_(folder.open_table("metrics.csv")),
        observations_(folder.open_table("observations.csv")) {
    write_observations_header(observations_);
  }

  void on_step(const Simulation& simulation) override {
    const Snapshot& step = simulation.snapshot();
    if (step.step == 0) {
      metrics_.cell("step").cell("time");
      for (const Figure& score : step.scores) metrics_.cell(score.name);
      metrics_.row("observations", "bytes_sent");
    }
    observed_ += step.observations.size();
    metrics_.cell(step.step).cell(step.time_s);
    for (const Figure& score : step.scores) metrics_.cell(score.value);
    metrics_.row(observed_, step.bytes_sent);
    write_observations(observations_, simulation.network(), step.observations);
  }

 private:
  TableWriter& metrics_;
  TableWriter& observations_;
  std::size_t observed_ = 0;
};

void write_beliefs(TableWriter& table, const Simulation& simulation) {
  table.row("agent", "segment", "mean", "sd");
  for (const AgentState& agent : simulation.snapshot().agents) {
    stop_if_interrupted();
    const Field field = simulation.belief(agent.id);
    for (SegmentIndex s = 0; s < field.mean.size(); ++s) {
      table.row(agent.id, simulation.network().segment(s).id, field.mean[s], field.sd[s]);
    }
  }
}

std::string trips_text(const TrafficOptions& traffic, const RunSummary& summary) {
  const auto value = [&](const char* key) { return figure(summary.figures, key); };
  std::string text = fmt::format("{} traffic, {} demand: {}, {:.0f} arrived, {:.0f} removed",
                                 traffic.sumo.empty() ? "simulated" : "SUMO's",
                                 traffic.has_made_up_demand() ? "made-up" : "given",
                                 counted(value("traffic_trips"), "trip"), value("traffic_arrivals"),
                                 value("traffic_removals"));
  if (value("traffic_teleports") > 0)
    text += ", " + counted(value("traffic_teleports"), "teleport");
  if (value("traffic_arrivals") > 0)
    text += fmt::format(", {:.1f} min a trip", value("traffic_trip_time") / 60);
  return text + '\n';
}

}  // namespace

std::unique_ptr<RunResult> run(const RunRequest& request, const Context& context) {
  auto result = std::make_unique<RunResult>();
  const Scenario scenario = request.load(context.registry);
  ResultFolder folder("run", request.out, request.inputs(scenario), *result, context);
  folder.claim({kReplayFileName, "field.csv", "map.png", "scenario.yaml", "segments.csv",
                "incidents.csv", "report.html", "over-time.svg", "calibration.svg", "over-time.pdf",
                "calibration.pdf"});
  if (request.svg) folder.claim({"map.svg"});
  if (request.beliefs) folder.claim({"beliefs.csv"});
  if (!scenario.score.routes.empty()) folder.claim({"travel-times.csv"});
  StepTables tables(folder);
  result->setup = SetupCache().prepare(scenario, result->warnings_to(context));
  const Setup& setup = *result->setup;
  if (setup.map->projection) folder.claim({"field.geojson", "segments.geojson"});

  Simulation simulation(result->setup, context.registry);
  const SceneInfo scene = make_scene_info(setup, simulation.planned_steps(), request.no_basemap);
  const auto report = std::make_shared<RunReport>(setup, scene, simulation.planned_steps());
  simulation.add_observer(tables);
  simulation.add_observer(*report);
  if (!request.out.empty()) {
    const auto replay = std::make_shared<ReplayWriter>(scene);
    simulation.add_observer(*replay);
    result->files.add(kReplayFileName, [replay](std::ostream& out) { out << replay->bytes(); });
  }
  while (simulation.step()) {
    context.progress("run", simulation.snapshot().step + 1, simulation.planned_steps());
  }
  result->summary = simulation.outcome();
  result->last = simulation.snapshot();

  if (request.beliefs) write_beliefs(folder.open_table("beliefs.csv"), simulation);
  const std::string yaml = scenario_yaml(setup.scenario, request.out, context.registry);
  add_field_files(result->files, setup, result->last,
                  {.title = "Best of all cars' maps",
                   .time = scene.clock_at(result->last.time_s),
                   .caveat = scene.caveat,
                   .light = request.light,
                   .svg = request.svg,
                   .basemap = scene.basemap});
  add_outcome_files(result->files, setup, result->summary);
  report->add_to(result->files, result->summary, yaml, result->warnings, request.no_title);
  result->files.add_text("scenario.yaml", yaml);
  folder.add_summary(setup.scenario.seed, result->summary, &setup.scenario.traffic);
  folder.commit();
  result->text = run_text(scenario.name, result->summary);
  if ((setup.traffic_plan || setup.sumo_plan) && !scenario.traffic.freeze)
    result->text += trips_text(scenario.traffic, result->summary);
  if (const double cost = figure(result->summary.figures, "cost"); !std::isnan(cost))
    result->text += "the fleet costs " + money(cost) + '\n';
  if (scenario.traffic.guided > 0)
    result->text += guidance_text(scenario.traffic, result->summary.figures) + '\n';
  if (!request.out.empty()) result->text += "results in " + request.out + '\n';
  return result;
}

std::string run_text(const std::string& name, const RunSummary& summary) {
  const auto value = [&](const char* key) { return figure(summary.figures, key); };
  std::string text =
      fmt::format("{}: {} on {}, {}, {}, {:.1f} s\n", name, counted(value("agents"), "agent"),
                  counted(value("segments"), "segment"), counted(value("steps"), "step"),
                  counted(value("observations"), "observation"), figure(summary.seconds, "total"));
  if (!std::isnan(value("agent_rmse"))) {
    text += fmt::format(
        "a car's own map: agent_rmse {:.2f} km/h (prior {:.2f}), {:.1f}% inside the 95% band\n",
        value("agent_rmse"), value("prior_rmse"), 100 * value("agent_coverage95"));
    if (summary.prior_is_a_guess) {
      text += fmt::format(
          "that prior is a guess: each road's own mean speed, as history could give it, is off by "
          "{:.2f}\n",
          value("road_mean_rmse"));
    }
  }
  if (!std::isnan(value("station_rmse"))) {
    text += fmt::format("the stations' map: station_rmse {:.2f} km/h\n", value("station_rmse"));
  }
  if (!std::isnan(value("rmse"))) {
    text += fmt::format("the best of all cars' maps, which no car holds: rmse {:.2f} km/h\n",
                        value("rmse"));
  }
  if (const std::string note = sampling_note(summary.figures); !note.empty()) {
    text += fmt::format("{}\n", note);
  }
  return text;
}

Command run_command() {
  const auto r = std::make_shared<RunRequest>();
  return {"run", "Simulate a scenario with no window, and save the results",
          "roadsense run city --set fleet.agents=16 --out results/city",
          r->report_arguments(
              {{"--out", "The folder for the results", &r->out, true},
               {"--light", "Draw map.png on white", &r->light},
               {"--svg", "Draw the map as map.svg too", &r->svg},
               {"--beliefs", "Save each car's own last map in beliefs.csv", &r->beliefs}}),
          [r](const Context& context) { return run(*r, context); }};
}

}  // namespace roadsense
