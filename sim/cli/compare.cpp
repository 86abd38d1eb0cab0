#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <mutex>
#include <set>

#include "core/base/interrupt.hpp"
#include "sim/cli/command.hpp"
#include "sim/cli/progress.hpp"
#include "sim/io/output/staged_output.hpp"
#include "sim/metrics/registered_metrics.hpp"
#include "sim/scenario/input_files.hpp"
#include "sim/scenario/load.hpp"
#include "sim/study/report/study_answers.hpp"
#include "sim/study/report/study_report.hpp"
#include "sim/study/report/tables.hpp"
#include "sim/study/runner/build_id.hpp"
#include "sim/study/runner/cluster.hpp"
#include "sim/study/runner/store.hpp"

namespace roadsense {
namespace {

constexpr std::uint64_t kDefaultSeeds = 10;

struct CompareArguments {
  ScenarioArguments scenario;
  std::vector<std::string> vary;
  std::optional<std::uint64_t> seeds;
  std::string metric;
  std::string baseline;
  std::string target;
  std::string out;

  /// The call that these arguments came from, less `--out`.
  std::vector<std::string> words() const {
    std::vector<std::string> words{"roadsense", "compare", scenario.scenario};
    const auto add = [&](const std::string& option, const std::string& value) {
      if (!value.empty()) words.insert(words.end(), {option, value});
    };
    for (const std::string& value : scenario.set) add("--set", value);
    if (scenario.seed) add("--seed", std::to_string(*scenario.seed));
    for (const std::string& value : vary) add("--vary", value);
    add("--seeds", std::to_string(seeds.value_or(kDefaultSeeds)));
    add("--metric", metric);
    add("--baseline", baseline);
    add("--target", target);
    return words;
  }
};

/// A task with weights is judged by them.
const char* usual_metric(const Plan& plan) {
  const auto has_weights = [](const Combination& combination) {
    const WeightOptions& o = combination.scenario.task.weights;
    return !o.file.empty() || !o.segments.empty() || !o.listed.empty() ||
           o.classes != WeightOptions().classes;
  };
  return std::ranges::any_of(plan.combinations, has_weights) ? "weighted_rmse" : "agent_rmse";
}

/// One process's part in a study. Only the leader reads and writes the study's folder.
class Comparison {
 public:
  Comparison(const CompareArguments& arguments, const Registry& registry, const Console& console)
      : arguments_(arguments), registry_(registry), console_(console) {
    study_.plan = make_plan({arguments.scenario.scenario, arguments.scenario.overrides(),
                             arguments.vary, arguments.seeds.value_or(kDefaultSeeds)},
                            registry, setups_, warn_);
    metric_ = find_metric(arguments.metric.empty() ? usual_metric(study_.plan) : arguments.metric,
                          registry);
    if (!arguments.baseline.empty()) baselines_ = find_baselines(study_.plan, arguments.baseline);
    if (!arguments.target.empty()) target_ = parse_target(arguments.target, study_.plan, registry);
  }

  int run() {
    if (cluster_.leads()) open_folder();
    if (cluster_.broadcast(library_build_id()) != library_build_id()) {
      throw InputError("the ranks run different builds of roadsense");
    }
    const std::vector<std::size_t> runs = runs_to_make();
    try {
      make(runs);
    } catch (const Interrupted&) {
      if (cluster_.leads()) {
        fmt::print(stderr, "{} of {} runs are saved: the same command goes on from there\n", saved_,
                   study_.plan.runs());
      }
      throw;
    }
    return cluster_.leads() ? conclude() : 0;
  }

 private:
  std::vector<std::filesystem::path> inputs() const {
    std::vector<std::filesystem::path> files = arguments_.scenario.inputs(study_.plan.base);
    for (const Combination& combination : study_.plan.combinations) {
      for (const auto& file : input_files(combination.scenario)) files.push_back(file);
    }
    return files;
  }

  void open_folder() {
    std::vector<std::string> names{RunStore::kManifestName, "runs.csv",           "ranking.csv",
                                   "agent-ranking.csv",     "ranking-within.csv", "curves.csv",
                                   "scenario.yaml"};
    names.insert(names.end(), kStudyReportFiles.begin(), kStudyReportFiles.end());
    folder_ = &outputs_.emplace(inputs()).folder(arguments_.out, names);
    store_.emplace(*folder_, study_.plan, registry_);
    for (std::size_t run = 0; run < study_.plan.runs(); ++run) {
      study_.records.push_back(store_->load(run).value_or(RunRecord{}));
      if (!study_.records.back().figures.empty()) ++saved_;
    }
  }

  /// Seed by seed, so that slow and quick combinations mix and the time left is a fair guess.
  std::vector<std::size_t> runs_to_make() const {
    std::string missing;
    for (const RunRecord& record : study_.records) missing += record.figures.empty() ? 'y' : 'n';
    missing = cluster_.broadcast(missing);
    const Plan& plan = study_.plan;
    if (missing.size() != plan.runs()) throw InputError("the ranks were given different studies");
    std::vector<std::size_t> runs;
    for (std::size_t seed = 0; seed < plan.seeds; ++seed) {
      for (std::size_t run = seed; run < plan.runs(); run += plan.seeds) {
        if (missing[run] == 'y') runs.push_back(run);
      }
    }
    return runs;
  }

  /// Here the shared set-up has every thread, where inside a run the others would wait for it. A
  /// fault that strikes every combination, such as a day with no data, stops the study at once.
  void prepare(std::size_t day) {
    const Plan& plan = study_.plan;
    for (std::size_t combination = 0;; ++combination) {
      try {
        setups_.prepare(plan.scenario(plan.run({combination, day})), warn_);
        return;
      } catch (const InputError&) {
        if (combination + 1 == plan.combinations.size()) throw;
      }
    }
  }

  void settle_earlier_runs(std::size_t to_make) {
    const auto set_aside = store_->set_aside_outdated();
    if (set_aside) warn_(*set_aside);
    if (!set_aside && saved_ == 0) return;
    fmt::print(stderr, "{} of {} runs were saved earlier and are kept; {} will be run{}\n", saved_,
               study_.plan.runs(), to_make, set_aside ? " with this build" : "");
  }

  void make(const std::vector<std::size_t>& runs) {
    std::set<std::size_t> days;
    for (const std::size_t run : runs) days.insert(study_.plan.place(run).day);
    for (const std::size_t day : days) prepare(day);
    if (cluster_.leads()) settle_earlier_runs(runs.size());
    if (runs.empty()) return;
    std::optional<Progress> progress;
    if (cluster_.leads()) progress.emplace(fmt::format("{} runs", runs.size()), runs.size());
    const auto work = [&](std::size_t job) {
      RunRecord record = simulate(study_.plan.scenario(runs[job]), registry_, setups_, warn_);
      stop_if_interrupted();
      if (study_.plan.place(runs[job]).seed > 0) record.maps = {};
      return record_json(record);
    };
    const auto take = [&](std::size_t job, const std::string& json) {
      RunRecord& record = study_.records[runs[job]] = parse_record(json).value();
      if (record.error.empty()) {
        store_->save(runs[job], json);
        ++saved_;
      }
      progress->advance();
    };
    cluster_.share({runs.size(), work, take});
  }

  int conclude() {
    const auto& records = study_.records;
    if (saved_ == 0 && records.front().bad_input) throw InputError(records.front().error);
    if (saved_ == 0) throw std::runtime_error(records.front().error);
    const Ranking ranking = rank(study_, metric_, baselines_);
    write_files(ranking);
    for (const TextTable& table : ranking_tables(study_.plan, ranking)) {
      console_.print("{}\n", aligned(table));
    }
    console_.print("{}\n", ranking_note(study_.plan, ranking));
    for (const std::string& sentence : ranking_differences(study_))
      console_.print("{}\n", sentence);
    if (target_) {
      console_.print("\n{}:\n  {}\n", target_question(*target_),
                     fmt::join(target_answers(study_, *target_), "\n  "));
    }
    console_.print("\nReport: {}\n",
                   (std::filesystem::path(arguments_.out) / "report.html").string());
    for (const std::string& failure : study_.failures()) console_.warn(failure);
    return saved_ == records.size() ? 0 : 1;
  }

  void write_files(const Ranking& ranking) {
    StagedFolder& folder = *folder_;
    const std::string scenario =
        scenario_yaml(study_.plan.base, std::filesystem::absolute(arguments_.out), registry_);
    write_file(folder / RunStore::kManifestName, store_->manifest());
    write_file(folder / "scenario.yaml", scenario);
    write_file(folder / "runs.csv", runs_csv(study_));
    // With no --metric, scripts rely on finding `rmse` in ranking.csv.
    const std::string listed = arguments_.metric.empty() ? "rmse" : arguments_.metric;
    for (const auto& [file, name] :
         {std::pair("ranking.csv", listed.c_str()), std::pair("agent-ranking.csv", "agent_rmse")}) {
      write_file(folder / file, ranking_csv(study_.plan, rank(study_, find_metric(name, registry_),
                                                              baselines_, Apart::fleet_sizes)));
    }
    if (study_.plan.entry_factor) {
      write_file(folder / "ranking-within.csv", ranking_csv(study_.plan, ranking));
    }
    write_file(folder / "curves.csv", curves_csv(study_));
    write_study_report(study_, ranking, target_, {arguments_.words(), scenario}, folder);
    outputs_->commit();
  }

  /// Every run would give the same warnings.
  void warn_once(const std::string& text) {
    const std::lock_guard lock(warning_mutex_);
    if (cluster_.leads() && warnings_.insert(text).second) console_.warn(text);
  }

  const CompareArguments& arguments_;
  const Registry& registry_;
  const Console& console_;
  const Cluster cluster_;
  Metric metric_;
  std::vector<std::size_t> baselines_;
  std::optional<Target> target_;
  std::mutex warning_mutex_;
  std::set<std::string> warnings_;
  Warn warn_ = [this](const std::string& text) { warn_once(text); };
  SetupCache setups_;
  Study study_;
  std::optional<Outputs> outputs_;
  StagedFolder* folder_ = nullptr;
  std::optional<RunStore> store_;
  std::size_t saved_ = 0;
};

}  // namespace

Command compare_command() {
  const auto given = std::make_shared<CompareArguments>();
  auto arguments = given->scenario.arguments();
  arguments.insert(
      arguments.end(),
      {{"--vary", "KEY=A,B,...: try each value (default: every policy)", &given->vary},
       {"--seeds", fmt::format("Seeds for each combination (default {})", kDefaultSeeds),
        &given->seeds},
       {"--metric",
        "The figure to rank on (default agent_rmse or weighted_rmse; rmse in ranking.csv)",
        &given->metric},
       {"--baseline", "The value or case to take differences from (default: the best)",
        &given->baseline},
       {"--target", "METRIC=VALUE: find the smallest fleet that meets it", &given->target},
       {"--out", "The study's folder; a study that was cut short goes on", &given->out, true}});
  return {"compare", "Run every combination on the same seeds, and rank them",
          "roadsense compare city --vary policy=greedy-variance,patrol --vary fleet.agents=4,8 "
          "--seeds 20 --out study",
          arguments, [given](const Registry& registry, const Console& console) {
            return Comparison(*given, registry, console).run();
          }};
}

}  // namespace roadsense
