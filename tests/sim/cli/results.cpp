#include "tests/sim/cli/results.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace roadsense::test {

std::map<std::string, std::vector<std::string>> read_columns(const std::filesystem::path& file) {
  std::istringstream lines(read_file(file));
  std::string line;
  std::getline(lines, line);
  std::istringstream header(line);
  std::vector<std::string> names;
  for (std::string name; std::getline(header, name, ',');) names.push_back(name);

  std::map<std::string, std::vector<std::string>> columns;
  while (std::getline(lines, line)) {
    std::istringstream cells(line);
    for (const std::string& name : names) std::getline(cells, columns[name].emplace_back(), ',');
  }
  return columns;
}

double summary_figure(const std::filesystem::path& folder, const std::string& name) {
  const auto value = nlohmann::json::parse(read_file(folder / "summary.json")).at(name);
  return value.is_null() ? std::nan("") : value.get<double>();
}

std::map<std::string, std::string> folder_content(const std::filesystem::path& folder) {
  std::map<std::string, std::string> content;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    content[file.path().filename()] = file.is_directory() ? "a folder" : read_file(file);
  }
  if (content.contains("summary.json")) {
    auto summary = nlohmann::json::parse(content["summary.json"]);
    summary.erase("seconds");
    content["summary.json"] = summary.dump();
  }
  return content;
}

std::string succeed(const std::vector<std::string>& arguments) {
  const Outcome outcome = run_roadsense(arguments);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  return outcome.out;
}

std::string refusal(const std::vector<std::string>& arguments) {
  const Outcome outcome = run_roadsense(arguments);
  REQUIRE_MESSAGE(outcome.status == 2, outcome.err);
  CHECK(outcome.out.empty());
  return outcome.err;
}

}  // namespace roadsense::test
