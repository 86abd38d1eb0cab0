#include "sim/io/text/memory_file.hpp"

#include <map>
#include <mutex>
#include <utility>

namespace roadsense {
namespace {

std::mutex memory_files_mutex;
std::multimap<std::filesystem::path, std::shared_ptr<const std::string>> memory_files;

}  // namespace

MemoryFile::MemoryFile(std::filesystem::path path, std::string bytes)
    : path_(std::move(path)), bytes_(std::make_shared<const std::string>(std::move(bytes))) {
  const std::scoped_lock lock(memory_files_mutex);
  memory_files.emplace(path_, bytes_);
}

MemoryFile::~MemoryFile() {
  const std::scoped_lock lock(memory_files_mutex);
  std::erase_if(memory_files, [&](const auto& file) { return file.second == bytes_; });
}

std::shared_ptr<const std::string> MemoryFile::bytes_at(const std::filesystem::path& path) {
  const std::scoped_lock lock(memory_files_mutex);
  const auto found = memory_files.find(path);
  return found == memory_files.end() ? nullptr : found->second;
}

}  // namespace roadsense
