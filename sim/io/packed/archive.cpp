#include "sim/io/packed/archive.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zip.h>

#include <algorithm>
#include <fstream>
#include <roadsense/error.hpp>

#include "sim/io/packed/binary_formats.hpp"
#include "sim/io/text/input_file.hpp"
#include "sim/io/text/memory_file.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

namespace fs = std::filesystem;

/// Null if the file is no zip. One that is still open is shared, as its index may be long.
std::shared_ptr<zip> open_zip(const fs::path& file) {
  thread_local std::pair<fs::path, std::weak_ptr<zip>> latest;
  if (auto open = latest.second.lock(); open && latest.first == file) return open;
  std::error_code unreadable;
  if (!fs::is_regular_file(file, unreadable)) return nullptr;
  std::string start(4, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  if (start != "PK\3\4") return nullptr;
  zip* const opened = zip_open(file.c_str(), ZIP_RDONLY, nullptr);
  if (opened == nullptr) throw InputError(file, 0, "is a zip that is damaged or cut short");
  std::shared_ptr<zip> open(opened, &zip_discard);
  latest = {file, open};
  return open;
}

std::string name_in_zip(const fs::path& path) {
  return path.lexically_relative(file_on_disk(path)).string();
}

bool is_data(const fs::path& name) {
  const auto is_hidden = [](const fs::path& part) {
    return part.string().starts_with('.') || part.string().starts_with('_');
  };
  const std::string stem = lower_case(name.stem().string());
  return std::none_of(name.begin(), name.end(), is_hidden) && name.is_relative() &&
         name.has_filename() && !stem.starts_with("readme") &&
         !is_one_of(stem, {"license", "licence", "thumbs", "desktop"}) &&
         !is_one_of(lower_case(name.extension().string()),
                    {".md", ".pdf", ".html", ".doc", ".docx", ".png", ".jpg", ".yaml", ".yml"});
}

}  // namespace

fs::path file_on_disk(const fs::path& path) {
  std::error_code unreadable;
  fs::path outer = path;
  while (outer.has_relative_path() && !fs::exists(outer, unreadable)) outer = outer.parent_path();
  return outer != path && open_zip(outer) ? outer : path;
}

std::vector<fs::path> files_on_disk(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable) ? data_files_in(path) : std::vector{file_on_disk(path)};
}

bool is_zipped(const fs::path& path) {
  const auto archive = open_zip(file_on_disk(path));
  return archive && !is_in_workbook(path);
}

bool is_in_workbook(const fs::path& path) {
  const auto archive = open_zip(file_on_disk(path));
  // A sheet's name has no slash, and the workbook's own parts have.
  return archive && zip_name_locate(archive.get(), "xl/workbook.xml", 0) >= 0 &&
         name_in_zip(path).find('/') == std::string::npos;
}

std::vector<fs::path> data_files_in(const fs::path& path) {
  std::vector<fs::path> files;
  std::error_code unreadable;
  const fs::path outer = file_on_disk(path);
  if (fs::is_directory(path, unreadable)) {
    for (const auto& entry : fs::recursive_directory_iterator(
             path, fs::directory_options::skip_permission_denied, unreadable)) {
      if (entry.is_regular_file(unreadable) && is_data(entry.path().lexically_relative(path)))
        files.push_back(entry.path());
    }
  } else if (const auto archive = open_zip(outer); archive && !is_in_workbook(path)) {
    const std::string wanted = name_in_zip(path);
    if (zip_name_locate(archive.get(), wanted.c_str(), 0) >= 0) return {path};
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive.get(), 0); ++i) {
      const char* const name = zip_get_name(archive.get(), i, 0);
      if (name == nullptr || !is_data(name)) continue;
      if (path == outer || std::string_view(name).starts_with((fs::path(wanted) / "").string()))
        files.push_back(outer / name);
    }
  } else {
    return {path};
  }
  std::ranges::sort(files);
  return files;
}

void for_each_data_file(const fs::path& path, const std::function<void(const fs::path&)>& read) {
  const std::shared_ptr<zip> kept_open = open_zip(file_on_disk(path));
  for (const fs::path& file : data_files_in(path)) read(file);
}

fs::path only_file_in(const fs::path& zip) {
  const std::vector<fs::path> files = data_files_in(zip);
  if (files.empty()) {
    throw InputError(zip, 0,
                     zip == file_on_disk(zip) ? "is a zip with no data" : "is not in the zip");
  }
  if (files.front().extension() == ".npy") throw numpy_archive_refusal(file_on_disk(zip));
  if (files.size() == 1) return files.front();
  constexpr std::size_t kMostShown = 10;
  std::vector<std::string> names;
  for (const fs::path& file : std::span(files).first(std::min(files.size(), kMostShown)))
    names.push_back(in_quotes(name_in_zip(file)));
  throw InputError(
      zip, 0,
      fmt::format("is a zip of {} files, such as {}; name one, as in {}/NAME", files.size(),
                  fmt::join(names, ", "), file_on_disk(zip).filename().string()));
}

fs::path find_file(const fs::path& folder, const std::vector<std::string>& names) {
  std::error_code unreadable;
  std::vector<fs::path> files = is_zipped(folder) ? data_files_in(folder) : std::vector<fs::path>{};
  for (const fs::path& file : fs::directory_iterator(folder / ".", unreadable))
    files.push_back(folder / file.filename());
  std::ranges::sort(files, {}, [](const fs::path& file) {
    return std::pair(std::distance(file.begin(), file.end()), file);
  });
  for (const std::string& name : names) {
    if (MemoryFile::bytes_at(folder / name) || fs::exists(folder / name, unreadable))
      return folder / name;
    for (const fs::path& file : files) {
      const std::string own = lower_case(file.filename().string());
      if (own == lower_case(name) || own == lower_case(name) + ".gz") return file;
    }
  }
  return {};
}

void check_unpacked_size(const fs::path& zip) {
  const auto archive = open_zip(zip);
  std::size_t bytes = 0;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive.get(), 0); ++i) {
    zip_stat_t facts{};
    zip_stat_index(archive.get(), i, 0, &facts);
    bytes += std::min<std::size_t>(facts.size, input_limit::kStreamedBytes + 1);
    check_growth(zip, fs::file_size(zip), bytes);
  }
}

ZipMember::ZipMember(const fs::path& path) : zip_(open_zip(file_on_disk(path))) {
  const std::string name = name_in_zip(only_file_in(path));
  zip_file* const opened = zip_fopen(zip_.get(), name.c_str(), 0);
  if (opened == nullptr) {
    throw InputError(
        path, 0,
        fmt::format("cannot be read out of the zip ({}); unpack it", zip_strerror(zip_.get())));
  }
  file_.reset(opened, &zip_fclose);
  zip_stat_t facts{};
  zip_stat(zip_.get(), name.c_str(), 0, &facts);
  packed_bytes_ = std::min<std::size_t>(facts.comp_size, fs::file_size(file_on_disk(path)));
}

std::optional<std::size_t> ZipMember::read(std::span<char> buffer) {
  const zip_int64_t count = zip_fread(file_.get(), buffer.data(), buffer.size());
  return count < 0 ? std::nullopt : std::optional<std::size_t>(count);
}

}  // namespace roadsense
