#include "sim/io/network/companions.hpp"

#include <algorithm>

#include "sim/io/network/formats/sumo_config.hpp"
#include "sim/io/packed/archive.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

std::string tntp_stem(const fs::path& net_file) {
  const std::string name = net_file.filename().string();
  return name.substr(0, std::min(lower_case(name).rfind("_net"), name.rfind('.')));
}

}  // namespace

fs::path gmns_table(const fs::path& folder, const std::string& name) {
  return find_file(folder.empty() ? "." : folder, {name + ".csv", name + ".txt"});
}

std::string tntp_nodes_name(const fs::path& net_file) { return tntp_stem(net_file) + "_node.tntp"; }

fs::path tntp_nodes_beside(const fs::path& net_file) {
  const std::string stem = tntp_stem(net_file);
  return find_file(folder_of(net_file),
                   {stem + "_node.tntp", stem + "_nodes.tntp", stem + "_node.txt"});
}

std::vector<fs::path> network_files(const fs::path& named) {
  if (file_on_disk(named) != named) return {file_on_disk(named)};
  if (is_sumo_config(named)) return {named, SumoConfig(named).network()};
  std::vector<fs::path> files{named};
  const std::string name = lower_case(named.filename().string());
  std::error_code unreadable;
  const bool is_folder = fs::is_directory(named, unreadable);
  if (name.find("_net") != std::string::npos || name.find(".tntp") != std::string::npos)
    files.push_back(tntp_nodes_beside(named));
  if (is_folder || name.find(".csv") != std::string::npos || name.starts_with("link.")) {
    for (const char* table : {"link", "node", "geometry", "config", "use_group", "movement"})
      files.push_back(gmns_table(is_folder ? named : folder_of(named), table));
  }
  if (name.ends_with(".shp")) {
    for (const char* ending : {".shx", ".dbf", ".prj", ".cpg"})
      files.push_back(find_file(folder_of(named), {named.stem().string() + ending}));
  }
  std::erase(files, fs::path());
  return files;
}

}  // namespace roadsense
