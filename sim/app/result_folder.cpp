#include "sim/app/result_folder.hpp"

#include <fmt/format.h>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/base/parallel.hpp"
#include "sim/app/unlisted_results.hpp"
#include "sim/io/output/output_file.hpp"
#include "sim/io/table/csv_writer.hpp"

namespace roadsense {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSummaryVersion = 1;

void add_figures(Json& object, const std::vector<Figure>& figures) {
  constexpr double kLargestExactInteger = 0x1p53;
  for (const Figure& figure : figures) {
    const bool whole =
        std::abs(figure.value) < kLargestExactInteger && figure.value == std::floor(figure.value);
    object[figure.name] =
        whole ? Json(static_cast<std::int64_t>(figure.value)) : Json(figure.value);
  }
}

/// Of the result that `command` left in `folder`, if any.
std::vector<std::string> earlier_files(const std::string& command,
                                       const std::filesystem::path& folder,
                                       const std::string& index_name) {
  const Json index =
      Json::parse(std::ifstream(folder / index_name), nullptr, /*allow_exceptions=*/false);
  if (!index.contains("format_version")) return {};
  if (!index.contains("files")) return files_of_unlisted_result(command, folder, index);
  if (const Json maker = index.value("command", Json(command)); maker != command) {
    throw InputError(
        folder, 0,
        fmt::format(
            "holds the result of {}, which would be overwritten; choose another folder for --out",
            maker.dump()));
  }
  std::vector<std::string> names;
  for (const Json& item : index["files"]) {
    // A result may come from anyone, and its list must not lead out of its folder.
    const std::string name = item.is_string() ? item.get<std::string>() : "";
    if (name.empty() || name[0] == '.' || name.find('/') != std::string::npos) continue;
    names.push_back(name);
  }
  return names;
}

}  // namespace

struct ResultFolder::StreamedTable {
  explicit StreamedTable(const std::filesystem::path& path) : file(path) {}

  OutputFile file;
  CsvWriter csv{file};
};

ResultFolder::ResultFolder(std::string command, const std::string& out,
                           std::vector<std::filesystem::path> inputs, Result& result,
                           const Context& context, const std::string& index)
    : command_(std::move(command)),
      index_(index),
      result_(result),
      streams_tables_(context.streams_tables),
      outputs_(std::move(inputs)) {
  if (out.empty()) return;
  folder_ = &outputs_.folder(out);
  folder_->replace(earlier_files(command_, out, index));
}

ResultFolder::~ResultFolder() = default;

void ResultFolder::claim(const std::vector<std::string>& names) {
  names_.insert(names.begin(), names.end());
  if (folder_ == nullptr) return;
  for (const std::string& name : names) folder_->claim(name);
  folder_->claim(index_);
}

TableWriter& ResultFolder::open_table(const std::string& name) {
  claim({name});
  if (folder_ != nullptr && streams_tables_) return streamed_.emplace_back(*folder_ / name).csv;
  const auto kept = std::make_shared<ColumnTable>();
  result_.files.add_table(name, [kept](TableWriter& table) { kept->write_to(table); });
  return *kept;
}

std::vector<std::string> ResultFolder::file_names() const {
  std::set<std::string> names = names_;
  names.insert(index_);
  for (const ResultFile& file : result_.files.all()) names.insert(file.name);
  return {names.begin(), names.end()};
}

void ResultFolder::add_summary(std::uint64_t seed, const RunSummary& summary,
                               const TrafficOptions* traffic) {
  Json json{{"format_version", kSummaryVersion}, {"command", command_}, {"seed", seed}};
  if (traffic != nullptr) json["traffic"] = traffic->kind();
  if (traffic != nullptr && traffic->model == TrafficModel::vehicles)
    json["demand"] = traffic->has_made_up_demand() ? "made up" : "given";
  add_figures(json, summary.figures);
  for (const auto& [size, count] : summary.group_sizes) {
    json["group_sizes"][std::to_string(size)] = count;
  }
  add_figures(json["seconds"], summary.seconds);
  json["warnings"] = result_.warnings;
  json["files"] = file_names();
  result_.files.add_text("summary.json",
                         json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

void ResultFolder::commit() {
  if (folder_ == nullptr) return;
  claim(file_names());
  for (StreamedTable& table : streamed_) table.file.finish();
  const std::vector<ResultFile>& files = result_.files.all();
  parallel_for(files.size(), [&](std::size_t i) { save(files[i], *folder_ / files[i].name); });
  outputs_.commit();
}

void save(const ResultFile& file, const std::filesystem::path& path) {
  OutputFile out(path);
  file.write(out);
  out.finish();
}

}  // namespace roadsense
