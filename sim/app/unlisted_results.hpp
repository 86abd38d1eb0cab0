#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace roadsense {

/// The migration for folders of releases 1 and 2, whose `summary.json` or `study.json`, the
/// `index`, lists no files. Empty unless `command` made it.
std::vector<std::string> files_of_unlisted_result(const std::string& command,
                                                  const std::filesystem::path& folder,
                                                  const nlohmann::ordered_json& index);

}  // namespace roadsense
