#include "sim/cli/command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "sim/scenario/input_files.hpp"
#include "sim/scenario/load.hpp"

namespace roadsense {

std::vector<Argument> ScenarioArguments::arguments() {
  return {
      {"SCENARIO", "A YAML file, or the name of a built-in scenario such as city", &scenario, true},
      {"--set", "KEY=VALUE: change a dotted key of the scenario; may repeat", &set},
      {"--seed", "Replace the scenario's seed", &seed}};
}

std::vector<Override> ScenarioArguments::overrides() const {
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

Scenario ScenarioArguments::load(const Registry& registry) const {
  return load_scenario(scenario, overrides(), registry);
}

std::vector<std::filesystem::path> ScenarioArguments::inputs(const Scenario& loaded) const {
  std::vector<std::filesystem::path> files = input_files(loaded);
  files.emplace_back(scenario);
  return files;
}

void print_warning(const std::string& text) {
  // On a terminal, a progress bar may be standing on the line.
  fmt::print(stderr, "{}warning: {}\n", isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "", text);
}

Console terminal() {
  return {[](const std::string& text) { fmt::print("{}", text); }, print_warning};
}

}  // namespace roadsense
