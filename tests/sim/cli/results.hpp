#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace roadsense::test {

/// A table with no quoted cells, by column name.
std::map<std::string, std::vector<std::string>> read_columns(const std::filesystem::path& file);

/// A top-level number of a folder's `summary.json`; NaN for null.
double summary_figure(const std::filesystem::path& folder, const std::string& name);

/// Every file of a folder by name, with the timings taken out of `summary.json`.
std::map<std::string, std::string> folder_content(const std::filesystem::path& folder);

/// Runs roadsense, requires success, and returns what it printed.
std::string succeed(const std::vector<std::string>& arguments);

/// Runs roadsense, requires exit status 2 and no result printed, and returns the message.
std::string refusal(const std::vector<std::string>& arguments);

}  // namespace roadsense::test
