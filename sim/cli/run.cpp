#include <fmt/format.h>

#include <array>
#include <functional>

#include "core/base/interrupt.hpp"
#include "core/base/parallel.hpp"
#include "sim/cli/command.hpp"
#include "sim/cli/progress.hpp"
#include "sim/cli/result_files.hpp"
#include "sim/io/output/field_files.hpp"
#include "sim/io/table/csv_writer.hpp"
#include "sim/playback/replay_file.hpp"
#include "sim/playback/stepper.hpp"
#include "sim/scenario/load.hpp"
#include "sim/study/report/outcome_files.hpp"
#include "sim/study/report/run_report.hpp"

namespace roadsense {
namespace {

struct RunArguments {
  ScenarioArguments scenario;
  std::string out;
  bool light = false;
  bool svg = false;
  bool beliefs = false;
};

/// The files that grow with every step. They are streamed, so a long run needs no more memory.
class StepFiles {
 public:
  StepFiles(StagedFolder& folder, const Setup& setup)
      : network_(setup.map->network),
        metrics_(folder / "metrics.csv"),
        observations_(folder / "observations.csv") {
    write_observations_header(observations_);
  }

  void add(const Snapshot& snapshot) {
    observed_ += snapshot.observations.size();
    CsvWriter row(metrics_);
    if (snapshot.step == 0) {
      row.cell("step").cell("time");
      for (const Figure& score : snapshot.scores) row.cell(score.name);
      row.row("observations", "bytes_sent");
    }
    row.cell(snapshot.step).cell(snapshot.time_s);
    for (const Figure& score : snapshot.scores) row.cell(score.value);
    row.cell(observed_).cell(snapshot.bytes_sent).end_row();
    write_observations(observations_, network_, snapshot.observations);
  }

  void finish() {
    metrics_.finish();
    observations_.finish();
  }

 private:
  const Network& network_;
  OutputFile metrics_;
  OutputFile observations_;
  std::size_t observed_ = 0;
};

void write_beliefs(StagedFolder& folder, const Network& network, const Engine& engine,
                   const Snapshot& last) {
  OutputFile file(folder / "beliefs.csv");
  CsvWriter csv(file);
  csv.row("agent", "segment", "mean", "sd");
  for (const AgentState& agent : last.agents) {
    stop_if_interrupted();
    const Field field = engine.belief_of(agent.id);
    for (SegmentIndex s = 0; s < field.mean.size(); ++s) {
      csv.row(agent.id, network.segment(s).id, field.mean[s], field.sd[s]);
    }
  }
  file.finish();
}

std::vector<std::string> result_names() {
  // The replay marks a run. A summary could be that of `predict`, beside the user's scenario.yaml.
  std::vector<std::string> names{
      kReplayFileName, "summary.json", "metrics.csv",   "observations.csv", "field.csv",
      "field.geojson", "map.png",      "scenario.yaml", "map.svg",          "beliefs.csv"};
  names.insert(names.end(), kRunReportFiles.begin(), kRunReportFiles.end());
  names.insert(names.end(), kOutcomeFiles.begin(), kOutcomeFiles.end());
  return names;
}

RunSummary simulate_into(StagedFolder& folder, const std::shared_ptr<const Setup>& setup,
                         const std::string& yaml, const RunArguments& arguments,
                         const Registry& registry) {
  Engine engine(setup, registry);
  Progress progress("run", engine.planned_steps());
  StepFiles files(folder, *setup);
  const SceneInfo scene_info = make_scene_info(*setup, engine.planned_steps());
  RunReport report(*setup, engine, scene_info);
  ReplayWriter replay(scene_info, engine.planned_steps());
  const Snapshot* last = nullptr;
  do {
    last = &engine.step();
    files.add(*last);
    report.add(*last);
    replay.add(*last, engine.finished(), [&](AgentId id) { return own_map_in(engine, id); });
    progress.advance();
  } while (!engine.finished());
  files.finish();

  RunSummary summary = engine.summary();
  FieldLook look{"Best of all cars' maps", scene_info.clock_at(last->time_s), scene_info.made_up,
                 arguments.light};
  look.svg = arguments.svg;
  if (arguments.beliefs) write_beliefs(folder, setup->map->network, engine, *last);
  const std::array<std::function<void()>, 4> jobs{
      [&] { replay.write(folder / kReplayFileName); },
      [&] { write_field_files(folder, *setup, *last, look); },
      [&] { write_outcome_files(*setup, summary, folder); },
      [&] { report.write(summary, yaml, folder); }};
  parallel_for(jobs.size(), [&](std::size_t job) { jobs[job](); });
  write_file(folder / "scenario.yaml", yaml);
  write_summary(folder, setup->scenario.seed, summary);
  return summary;
}

int run(const RunArguments& arguments, const Registry& registry, const Console& console) {
  const Scenario scenario = arguments.scenario.load(registry);
  Outputs outputs(arguments.scenario.inputs(scenario));
  StagedFolder& folder = outputs.folder(arguments.out, result_names());
  for (const char* name : kOutcomeFiles) spare_own_file(folder.destination() / name, "incidents");
  const auto setup = SetupCache().prepare(scenario, console.warn);
  const std::string yaml = scenario_yaml(setup->scenario, arguments.out, registry);
  const RunSummary summary = simulate_into(folder, setup, yaml, arguments, registry);
  outputs.commit();
  print_result(console, scenario.name, summary);
  console.print("results in {}\n", arguments.out);
  return 0;
}

}  // namespace

Command run_command() {
  const auto arguments = std::make_shared<RunArguments>();
  Command command{"run", "Simulate a scenario with no window, and save the results",
                  "roadsense run city --set fleet.agents=16 --out results/city",
                  arguments->scenario.arguments(),
                  [arguments](const Registry& registry, const Console& console) {
                    return run(*arguments, registry, console);
                  }};
  command.arguments.push_back({"--out", "The folder for the results", &arguments->out, true});
  command.arguments.push_back({"--light", "Draw map.png on white", &arguments->light});
  command.arguments.push_back({"--svg", "Draw the map as map.svg too", &arguments->svg});
  command.arguments.push_back(
      {"--beliefs", "Save each car's own last map in beliefs.csv", &arguments->beliefs});
  return command;
}

}  // namespace roadsense
