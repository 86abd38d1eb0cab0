#include "sim/scenario/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <fstream>

#include "sim/io/network/formats/sumo_config.hpp"
#include "sim/io/text/assets.hpp"
#include "sim/io/text/memory_file.hpp"
#include "sim/scenario/keys/blocks.hpp"
#include "sim/scenario/limits.hpp"
#include "sim/scenario/migration.hpp"
#include "sim/scenario/overrides.hpp"

namespace roadsense {
namespace fs = std::filesystem;
namespace {

Scenario defaults(const fs::path& file, const fs::path& folder, const Registry& registry) {
  Scenario scenario;
  // Many are called scenario.yaml, and their folders tell them apart.
  const std::string name = file.stem() == "scenario" ? folder.filename() : file.stem();
  scenario.name = boost::locale::conv::utf_to_utf<char>(name);
  scenario.time.origin.file = file;
  scenario.model.origin.file = file;
  const Value nothing;
  keys::policy(scenario.policy, registry).read({nothing, "policy", folder});
  return scenario;
}

std::string read_text(const fs::path& file) {
  if (fs::is_regular_file(file) && fs::file_size(file) > limit::kScenarioBytes) {
    throw InputError(
        file, 0, fmt::format("is too large for a scenario (over {} bytes)", limit::kScenarioBytes));
  }
  std::ifstream in(file, std::ios::binary);
  if (!in) throw InputError(file, 0, "cannot be read");
  std::string text;
  for (char letter = 0; text.size() <= limit::kScenarioBytes && in.get(letter);) text += letter;
  // yaml-cpp does not take a lone carriage return for a line's end, as YAML does.
  if (text.find('\n') == std::string::npos) std::replace(text.begin(), text.end(), '\r', '\n');
  return text;
}

/// Data given by mistake would otherwise get a baffling message about YAML.
void refuse_data_file(const fs::path& file) {
  for (const char* ending :
       {".osm", ".pbf", ".gz", ".xml", ".graphml", ".geojson", ".tntp", ".csv", ".zip"}) {
    if (file.extension() != ending) continue;
    throw InputError(file, 0, "is data, not a scenario; 'roadsense init NETWORK' prints one");
  }
}

std::string built_in_yaml(const std::string& name) {
  std::vector<std::string_view> names;
  constexpr std::string_view kFolder = "scenarios/";
  constexpr std::string_view kEnding = ".yaml";
  for (const Asset& file : assets()) {
    std::string_view stem = file.path;
    if (!stem.starts_with(kFolder) || !stem.ends_with(kEnding)) continue;
    stem.remove_prefix(kFolder.size());
    stem.remove_suffix(kEnding.size());
    if (stem == name) return std::string(file.bytes);
    names.push_back(stem);
  }
  std::error_code unreachable;
  if (fs::is_directory(name, unreachable)) {
    throw InputError(name, 0, "is a folder; give a scenario's file, such as a run's scenario.yaml");
  }
  throw InputError(name, 0, "no such file or built-in scenario " + suggestion(name, names));
}

}  // namespace

Scenario parse_scenario(const std::string& yaml, const fs::path& file,
                        const std::vector<Override>& overrides, const Registry& registry) {
  Value root = parse_yaml(yaml, file);
  if (root.kind != Value::Kind::map) {
    throw InputError(file, root.origin.line,
                     "expected a scenario: a block of keys with at least 'network'");
  }
  migrate_scenario(root);
  for (const Override& change : overrides) apply_override(root, change);

  const fs::path folder = fs::weakly_canonical(fs::absolute(file).parent_path());
  Scenario scenario = defaults(file, folder, registry);
  keys::scenario(scenario, registry).read({root, "", folder});
  return scenario;
}

Scenario load_scenario(const std::string& path_or_name, const std::vector<Override>& overrides,
                       const Registry& registry) {
  const fs::path file = path_or_name;
  if (const auto yaml = MemoryFile::bytes_at(file))
    return parse_scenario(*yaml, file, overrides, registry);
  std::error_code unreachable;
  // A folder of results may well be named after the built-in scenario that made it.
  if (!fs::exists(file, unreachable) || fs::is_directory(file)) {
    return parse_scenario(built_in_yaml(path_or_name), file, overrides, registry);
  }
  if (is_sumo_config(file)) {
    // fmt's escapes for a quoted string are all YAML's too.
    return parse_scenario(fmt::format("traffic: {{sumo: {:?}}}", file.filename().string()), file,
                          overrides, registry);
  }
  refuse_data_file(file);
  return parse_scenario(read_text(file), file, overrides, registry);
}

std::vector<std::string> split_yaml_values(const std::string& values) {
  std::vector<std::string> texts;
  for (const Value& item : parse_yaml_piece("[" + values + "]", {values}).items) {
    texts.push_back(flow_yaml(item));
  }
  return texts;
}

std::string scenario_yaml(Scenario scenario, const fs::path& folder, const Registry& registry) {
  keys::Output output{fs::weakly_canonical(fs::absolute(folder / "."))};
  return block_yaml(keys::scenario(scenario, registry).write(output));
}

std::vector<fs::path*> data_files(Scenario& scenario) {
  keys::Output output;
  const Registry built_in;
  keys::scenario(scenario, built_in).write(output);
  return output.files;
}

}  // namespace roadsense
