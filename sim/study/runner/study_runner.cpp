#include "sim/study/runner/study_runner.hpp"

#include <fmt/format.h>
#include <mutex>
#include <set>

#include "core/base/interrupt.hpp"
#include "sim/study/runner/build_id.hpp"

namespace roadsense {
namespace {

/// Seed by seed, so that slow and quick combinations mix and the time left is a fair guess.
std::vector<std::size_t> runs_to_make(const Study& study, const Cluster& cluster) {
  std::string missing;
  for (const RunRecord& record : study.records) missing += record.figures.empty() ? 'y' : 'n';
  missing = cluster.broadcast(missing);
  const Plan& plan = study.plan;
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
void prepare_day(const Plan& plan, std::size_t day, const StudyRunner& runner) {
  for (std::size_t combination = 0;; ++combination) {
    try {
      runner.setups.prepare(plan.scenario(plan.run({combination, day})), runner.warn);
      return;
    } catch (const InputError&) {
      if (combination + 1 == plan.combinations.size()) throw;
    }
  }
}

void settle_earlier_runs(const StudyRunner& runner, const Warn& warn_once, std::size_t saved,
                         std::size_t to_make) {
  const auto set_aside = runner.store->set_aside_outdated();
  if (set_aside) warn_once(*set_aside);
  if (!set_aside && saved == 0) return;
  runner.inform(fmt::format("{} of {} runs were saved earlier and are kept; {} will be run{}",
                            saved, saved + to_make, to_make, set_aside ? " with this build" : ""));
}

}  // namespace

void run_study(Study& study, StudyRunner runner) {
  const Plan& plan = study.plan;
  RunStore* store = runner.store;
  study.records.resize(plan.runs());
  for (std::size_t run = 0; store != nullptr && run < plan.runs(); ++run) {
    study.records[run] = store->load(run).value_or(RunRecord{});
  }
  if (runner.cluster.broadcast(library_build_id()) != library_build_id()) {
    throw InputError("the ranks run different builds of roadsense");
  }
  const std::vector<std::size_t> runs = runs_to_make(study, runner.cluster);
  std::size_t succeeded = plan.runs() - runs.size();
  std::size_t done = 0;

  // A run that is not made again does not warn again, so the store keeps what it said.
  const Warn warn_once = runner.warn;
  std::mutex storing;
  if (store != nullptr) {
    std::ranges::for_each(store->warnings, warn_once);
    runner.warn = [&](const std::string& line) {
      warn_once(line);
      const std::scoped_lock lock(storing);
      if (std::ranges::count(store->warnings, line) == 0) store->warnings.push_back(line);
    };
  }

  const auto work = [&](std::size_t job) {
    const bool is_mapped = plan.place(runs[job]).seed == 0;
    RunRecord record =
        simulate(plan.scenario(runs[job]), runner.registry, runner.setups, runner.warn, is_mapped);
    stop_if_interrupted();
    if (!is_mapped) record.maps = {};
    return record_json(record);
  };
  const auto take = [&](std::size_t job, const std::string& json) {
    const RunRecord& record = study.records[runs[job]] = parse_record(json).value();
    const std::scoped_lock lock(storing);
    if (record.error.empty() && store != nullptr) store->save(runs[job], json);
    succeeded += record.error.empty() ? 1 : 0;
    runner.progress(fmt::format("{} runs", runs.size()), ++done, runs.size());
  };
  try {
    std::set<std::size_t> days;
    for (const std::size_t run : runs) days.insert(plan.place(run).day);
    for (const std::size_t day : days) prepare_day(plan, day, runner);
    if (store != nullptr) settle_earlier_runs(runner, warn_once, succeeded, runs.size());
    if (!runs.empty()) runner.cluster.share({runs.size(), work, take});
  } catch (const Interrupted&) {
    if (store == nullptr) throw;
    runner.inform(fmt::format("{} of {} runs are saved: the same command goes on from there",
                              succeeded, plan.runs()));
    throw;
  }
  if (succeeded > 0 || !runner.cluster.leads()) return;
  const RunRecord& first = study.records.front();
  if (first.bad_input) throw InputError(first.error);
  throw std::runtime_error(first.error);
}

}  // namespace roadsense
