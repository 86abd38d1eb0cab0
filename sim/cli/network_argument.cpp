#include "sim/cli/network_argument.hpp"

#include <fmt/format.h>

#include "sim/io/network/companions.hpp"
#include "sim/io/packed/archive.hpp"
#include "sim/io/table/columns.hpp"
#include "sim/io/text/text.hpp"
#include "sim/scenario/load.hpp"

namespace roadsense {
namespace {

namespace fs = std::filesystem;

std::string yaml_path(const fs::path& path) {
  std::error_code unreachable;
  if (!fs::exists(file_on_disk(path), unreachable))
    throw InputError(path, 0, "no such file or folder");
  // fmt's escapes for a quoted string are all YAML's too.
  return fmt::format("{:?}", fs::absolute(path).lexically_normal().string());
}

std::size_t count_rows(const fs::path& table) {
  CsvReader reader(table);
  std::size_t rows = 0;
  while (reader.next()) ++rows;
  return rows;
}

/// The segment table and the link table, if a folder holds just two tables and is not GMNS.
std::vector<fs::path> table_pair_in(const fs::path& folder) {
  if (!is_directory(folder) || !gmns_table(folder, "link").empty()) return {};
  std::vector<fs::path> tables;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (lower_case(file.extension().string()) == ".csv") tables.push_back(file);
  }
  if (tables.size() != 2) return {};
  // With no header to tell them apart, the links are the longer table.
  const auto rank = [](const fs::path& file) {
    const auto has_positions = [](Cells row) { return find_position_columns(row).has_value(); };
    return std::pair(!has_positions(Table(file, has_positions).header()), count_rows(file));
  };
  if (rank(tables[1]) < rank(tables[0])) std::swap(tables[0], tables[1]);
  return tables;
}

}  // namespace

Argument NetworkArgument::links_option() {
  return {"--links", "The table of links, where the network is a table of segments", &links};
}

std::vector<std::pair<std::string, std::string>> NetworkArgument::keys() const {
  const auto tables = links.empty() ? table_pair_in(file) : std::vector<fs::path>{file, links};
  if (tables.empty()) return {{"file", yaml_path(file)}};
  return {{"segments", yaml_path(tables[0])}, {"links", yaml_path(tables[1])}};
}

Scenario NetworkArgument::scenario(const std::vector<Override>& overrides,
                                   const Registry& registry) const {
  std::string yaml = "network:\n";
  for (const auto& [key, value] : keys()) yaml += fmt::format("  {}: {}\n", key, value);
  return parse_scenario(yaml, file, overrides, registry);
}

}  // namespace roadsense
