#pragma once

#include <string>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace roadsense {

inline constexpr unsigned kScenarioVersion = 2;

/// Reads a path, or the name of a built-in scenario, with `overrides` applied in order.
Scenario load_scenario(const std::string& path_or_name, const std::vector<Override>& overrides,
                       const Registry& registry);

/// Reads YAML text as though it stood in `file`.
Scenario parse_scenario(const std::string& yaml, const std::filesystem::path& file,
                        const std::vector<Override>& overrides, const Registry& registry);

/// The items of a YAML flow sequence without its brackets, each as YAML text.
std::vector<std::string> split_yaml_values(const std::string& values);

/// YAML that reads back to exactly `scenario` from a file in `folder`.
std::string scenario_yaml(Scenario scenario, const std::filesystem::path& folder,
                          const Registry& registry);

/// The members of `scenario` that name a file.
std::vector<std::filesystem::path*> data_files(Scenario& scenario);

}  // namespace roadsense
