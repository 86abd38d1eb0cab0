#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace roadsense {

/// Bytes that every reader takes for the file at an absolute path, for as long as this lives. It is
/// how a program hands over tables that it holds in memory.
class MemoryFile {
 public:
  MemoryFile(std::filesystem::path path, std::string bytes);
  ~MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  /// Null if there is none. Any thread may ask.
  static std::shared_ptr<const std::string> bytes_at(const std::filesystem::path& path);

 private:
  std::filesystem::path path_;
  std::shared_ptr<const std::string> bytes_;
};

}  // namespace roadsense
