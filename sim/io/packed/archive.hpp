#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct zip;
struct zip_file;

// A zip is read as a folder: every reader opens the path `feed.zip/stops.txt`. A workbook's sheets
// are named in the same way.
namespace roadsense {

/// The zip or the workbook that a path leads into, or else the path itself.
std::filesystem::path file_on_disk(const std::filesystem::path& path);
/// Likewise, and for a folder the files in it: all that a path's content depends on.
std::vector<std::filesystem::path> files_on_disk(const std::filesystem::path& path);

/// Whether the path is a zip, or leads into one. A workbook does not count.
bool is_zipped(const std::filesystem::path& path);
/// Whether the path is an Excel workbook, or one of its sheets.
bool is_in_workbook(const std::filesystem::path& path);

/// Sorted, at any depth of a folder or a zip, and without hidden files and documents such as a
/// README. Of a plain file, itself.
std::vector<std::filesystem::path> data_files_in(const std::filesystem::path& path);
/// Calls `read` on each of those, and opens a zip only once.
void for_each_data_file(const std::filesystem::path& path,
                        const std::function<void(const std::filesystem::path&)>& read);
/// The one data file of a zip. Throws if it has none or several.
std::filesystem::path only_file_in(const std::filesystem::path& zip);
/// The first of `names` that is in a folder, or anywhere in a zip, in any case and perhaps with
/// `.gz` after it. Empty if there is none.
std::filesystem::path find_file(const std::filesystem::path& folder,
                                const std::vector<std::string>& names);

/// For a zip that another library will unpack: throws if it grows past the limits.
void check_unpacked_size(const std::filesystem::path& zip);

/// Streams one file of a zip, on the thread that opened it.
class ZipMember {
 public:
  explicit ZipMember(const std::filesystem::path& path);

  /// How many bytes it filled: fewer only at the end. Empty if the zip is damaged.
  std::optional<std::size_t> read(std::span<char> buffer);
  std::size_t packed_bytes() const { return packed_bytes_; }

 private:
  std::shared_ptr<zip> zip_;
  std::shared_ptr<zip_file> file_;
  std::size_t packed_bytes_ = 0;
};

}  // namespace roadsense
