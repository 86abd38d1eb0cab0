#include "sim/app/use_case.hpp"

#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <algorithm>

#include "sim/app/budget.hpp"
#include "sim/app/compare.hpp"
#include "sim/app/fit.hpp"
#include "sim/app/match.hpp"
#include "sim/app/place.hpp"
#include "sim/app/predict.hpp"
#include "sim/app/run.hpp"
#include "sim/scenario/input_files.hpp"
#include "sim/scenario/load.hpp"

namespace roadsense {

std::vector<Argument> ScenarioRequest::arguments(const std::vector<Argument>& more) {
  std::vector<Argument> all{
      {"SCENARIO", "A YAML file, or the name of a built-in scenario such as city", &scenario, true},
      {"--set", "KEY=VALUE: change a dotted key of the scenario; may repeat", &set},
      {"--seed", "Replace the scenario's seed", &seed}};
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

std::vector<Argument> ReportRequest::report_arguments(std::vector<Argument> more) {
  more.push_back({"--no-basemap", kNoBasemapHelp, &no_basemap});
  more.push_back(
      {"--no-title", "Leave the titles out of the charts' files, for a paper", &no_title});
  return arguments(more);
}

std::vector<Override> ScenarioRequest::overrides() const {
  std::vector<Override> changes;
  for (const std::string& pair : set) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos) {
      throw InputError(fmt::format("--set {}: expected KEY=VALUE, such as fleet.agents=4", pair));
    }
    changes.push_back({pair.substr(0, equals), pair.substr(equals + 1)});
  }
  if (seed) changes.push_back({"seed", std::to_string(*seed)});
  return changes;
}

Scenario ScenarioRequest::load(const Registry& registry) const {
  return load_scenario(scenario, overrides(), registry);
}

std::vector<std::filesystem::path> ScenarioRequest::inputs(
    const Scenario& loaded, const std::vector<std::string>& more) const {
  std::vector<std::filesystem::path> files = input_files(loaded);
  files.emplace_back(scenario);
  files.insert(files.end(), more.begin(), more.end());
  return files;
}

Warn Result::warnings_to(const Context& context) {
  return [this, warn = context.warn](const std::string& line) {
    const std::scoped_lock lock(warnings_mutex_);
    if (std::ranges::count(warnings, line) == 0) warn(warnings.emplace_back(line));
  };
}

std::vector<Command> use_cases() {
  return {run_command(),   compare_command(), predict_command(), match_command(),
          place_command(), budget_command(),  fit_command()};
}

void on_threads(std::optional<std::uint64_t> threads, const std::function<void()>& work) {
  constexpr std::uint64_t kMostThreads = 1024;
  if (!threads) return work();
  if (*threads < 1 || *threads > kMostThreads) {
    throw InputError(fmt::format("--threads: must be from 1 to {}", kMostThreads));
  }
  const tbb::global_control most(tbb::global_control::max_allowed_parallelism, *threads);
  tbb::task_arena(static_cast<int>(*threads)).execute(work);
}

}  // namespace roadsense
