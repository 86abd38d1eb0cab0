#include "sim/app/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include "core/base/interrupt.hpp"
#include "sim/app/result_folder.hpp"
#include "sim/metrics/registered_metrics.hpp"
#include "sim/scenario/input_files.hpp"
#include "sim/scenario/load.hpp"
#include "sim/study/report/study_report.hpp"
#include "sim/study/report/tables.hpp"
#include "sim/study/runner/study_runner.hpp"

namespace roadsense {
namespace {

constexpr std::uint64_t kDefaultSeeds = 10;

/// The call that a request stands for, less `--out`.
std::vector<std::string> words_of(const CompareRequest& request) {
  std::vector<std::string> words{"roadsense", "compare", request.scenario};
  const auto add = [&](const std::string& option, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {option, value});
  };
  for (const std::string& value : request.set) add("--set", value);
  if (request.seed) add("--seed", std::to_string(*request.seed));
  for (const std::string& value : request.vary) add("--vary", value);
  add("--seeds", std::to_string(request.seeds.value_or(kDefaultSeeds)));
  add("--metric", request.metric);
  add("--baseline", request.baseline);
  add("--target", request.target);
  return words;
}

std::vector<std::filesystem::path> inputs_of(const CompareRequest& request, const Plan& plan) {
  std::vector<std::filesystem::path> files = request.inputs(plan.base);
  for (const Combination& combination : plan.combinations) {
    for (const auto& file : input_files(combination.scenario)) files.push_back(file);
  }
  return files;
}

std::string study_text(const CompareResult& result, const std::optional<Target>& target) {
  std::string text;
  for (const TextTable& table : ranking_tables(result.study.plan, result.ranking)) {
    text += aligned(table) + '\n';
  }
  text += ranking_note(result.study.plan, result.ranking) + '\n';
  if (!target) return text;
  return text + fmt::format("\n{}:\n  {}\n", target_question(*target),
                            fmt::join(target_answers(result.study, *target), "\n  "));
}

}  // namespace

std::unique_ptr<CompareResult> compare(const CompareRequest& request, const Context& context) {
  const Cluster cluster;
  const Registry& registry = context.registry;
  auto result = std::make_unique<CompareResult>();
  const Warn warn = cluster.leads() ? result->warnings_to(context) : [](const std::string&) {};
  SetupCache setups;
  Study& study = result->study;
  study.plan = make_plan(
      {request.scenario, request.overrides(), request.vary, request.seeds.value_or(kDefaultSeeds)},
      registry, setups, warn);
  const std::string& named =
      request.metric.empty() ? study.plan.base.compare.metric : request.metric;
  const Metric metric = find_metric(named.empty() ? usual_metric(study.plan) : named, registry);
  std::vector<std::size_t> baselines;
  if (!request.baseline.empty()) baselines = find_baselines(study.plan, request.baseline);
  std::optional<Target> target;
  if (!request.target.empty()) target = parse_target(request.target, study.plan, registry);

  ResultFolder folder("compare", cluster.leads() ? request.out : "", inputs_of(request, study.plan),
                      *result, context, RunStore::kManifestName);
  folder.claim({"runs.csv", "ranking.csv", "curves.csv", "scenario.yaml", "report.html",
                "ranking.svg", "over-time.svg", "calibration.svg", "ranking.pdf", "over-time.pdf",
                "calibration.pdf"});
  std::optional<RunStore> store;
  if (folder.staged() != nullptr) store.emplace("compare", *folder.staged(), study.plan, registry);
  run_study(study, {cluster, registry, setups, store ? &*store : nullptr, warn, context.inform,
                    context.progress});
  if (!cluster.leads()) return result;

  const Ranking& ranking = result->ranking = rank(study, metric, baselines);
  for (const std::string& failure : study.failures()) warn(failure);
  result->complete = study.failures().empty();
  const std::string yaml = scenario_yaml(study.plan.base, request.out, registry);
  ResultFiles& files = result->files;
  files.add_text("scenario.yaml", yaml);
  files.add_table("runs.csv", [&](TableWriter& table) { write_runs(study, table); });
  files.add_table("ranking.csv",
                  [&](TableWriter& table) { write_ranking(study.plan, ranking, table); });
  files.add_table("curves.csv",
                  [&](TableWriter& table) { write_curves(study, ranking.metric, table); });
  add_study_report(files,
                   {study,
                    ranking,
                    target,
                    {words_of(request), yaml},
                    result->warnings,
                    request.no_basemap,
                    request.no_title},
                   setups);
  if (store) files.add_text(RunStore::kManifestName, store->manifest(folder.file_names()));
  folder.commit();
  result->text = study_text(*result, target);
  if (!request.out.empty()) {
    result->text +=
        "\nReport: " + (std::filesystem::path(request.out) / "report.html").string() + '\n';
  }
  return result;
}

Command compare_command() {
  const auto r = std::make_shared<CompareRequest>();
  return {
      "compare", "Run every combination on the same seeds, and rank them",
      "roadsense compare city --vary policy=greedy-variance,patrol --vary fleet.agents=4,8 "
      "--seeds 20 --out study",
      r->report_arguments(
          {{"--vary", "KEY=A,B,...: try each value (default: every policy)", &r->vary},
           {"--seeds", fmt::format("Seeds for each combination (default {})", kDefaultSeeds),
            &r->seeds},
           {"--metric", "The figure to rank on (default agent_rmse or weighted_rmse)", &r->metric},
           {"--baseline", "The value or case to take differences from (default: the best)",
            &r->baseline},
           {"--target", "METRIC=VALUE: find the smallest fleet that meets it", &r->target},
           {"--out", "The study's folder; a study that was cut short goes on", &r->out, true}}),
      [r](const Context& context) { return compare(*r, context); }};
}

}  // namespace roadsense
