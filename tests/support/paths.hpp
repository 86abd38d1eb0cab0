#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace roadsense::test {

std::filesystem::path source_dir();
std::filesystem::path build_dir();

/// A file of the real data. Where that is absent, the test program reports itself as skipped.
std::optional<std::filesystem::path> real_data(const std::string& relative);
/// Marks the test program as skipped, unless something in it fails.
void skip(const std::string& reason);
bool skipped();

std::string read_file(const std::filesystem::path& file);

/// A folder that lasts as long as this object.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  std::filesystem::path write(const std::string& name, const std::string& text) const;

 private:
  std::filesystem::path path_;
};

}  // namespace roadsense::test
