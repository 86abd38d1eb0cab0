#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace roadsense {

/// Whether it is named as a configuration of SUMO's.
bool is_sumo_config(const std::filesystem::path& file);

/// The options of a `.sumocfg`, by their long names.
class SumoConfig {
 public:
  /// `arguments` are as on SUMO's command line, and replace what the file says.
  explicit SumoConfig(const std::filesystem::path& file,
                      std::span<const std::string> arguments = {});

  bool has(const std::string& option) const { return values_.contains(option); }
  bool is_on(const std::string& option) const;
  /// A number, or a time as `7:30:00` in seconds.
  std::optional<double> number(const std::string& option) const;
  std::filesystem::path network() const;
  /// Itself, and those that it has SUMO read.
  std::vector<std::filesystem::path> files() const;

 private:
  void set(std::string_view option, std::string_view value);
  std::vector<std::filesystem::path> paths(const std::string& option) const;

  std::filesystem::path file_;
  std::map<std::string, std::string> values_;
};

}  // namespace roadsense
