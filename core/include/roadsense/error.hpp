#pragma once

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace roadsense {

/// A fault in what the user gave: a call, a scenario or a data file. The program exits with 2.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& cause) : std::runtime_error(cause) {}
  /// Reads `file:line:column: cause`. Lines and columns count from 1, and 0 leaves one out.
  InputError(const std::filesystem::path& file, std::size_t line, const std::string& cause,
             std::size_t column = 0);

  bool names_a_file() const { return names_a_file_; }

 private:
  bool names_a_file_ = false;
};

}  // namespace roadsense
