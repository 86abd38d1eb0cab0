#pragma once

#include <filesystem>
#include <memory>
#include <roadsense/error.hpp>
#include <string>
#include <string_view>

#include "sim/io/text/input_limits.hpp"

struct gzFile_s;

namespace roadsense {

class ZipMember;

/// Whether a packed file is held to input_limit::kGrowth. A table of gaps may rightly pass that.
enum class Growth { any, limited };
void check_growth(const std::filesystem::path& path, std::size_t packed_bytes, std::size_t bytes);

/// The bytes of a plain, gzip or bzip2 file, of a file in a zip, or of a workbook's sheet as text,
/// piece by piece and without a UTF-8 byte-order mark.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path,
                     std::size_t most_bytes = input_limit::kStreamedBytes,
                     Growth growth = Growth::any);
  ~InputFile();

  /// Empty at the end. It holds until the next call.
  std::string_view read();

 private:
  class Bzip2;

  std::size_t read_bytes(std::string& buffer);

  std::filesystem::path path_;
  std::shared_ptr<const std::string> in_memory_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::unique_ptr<ZipMember> zipped_;
  std::unique_ptr<Bzip2> bzip2_;
  std::string buffer_;
  Growth growth_;
  std::size_t most_bytes_;
  std::size_t bytes_read_ = 0;
};

std::string read_whole_file(const std::filesystem::path& path);

/// Calls `read`, and puts the file's name before an InputError that gives the cause alone.
template <class Read>
auto naming_file(const std::filesystem::path& path, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    if (error.names_a_file()) throw;
    throw InputError(path, 0, error.what());
  }
}

}  // namespace roadsense
