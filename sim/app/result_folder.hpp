#pragma once

#include <list>
#include <set>
#include <string>
#include <vector>

#include "sim/app/use_case.hpp"
#include "sim/io/output/staged_output.hpp"
#include "sim/metrics/run_summary.hpp"

namespace roadsense {

/// Where a result of several files is saved. With an empty `out`, it stays in memory alone.
class ResultFolder {
 public:
  /// Locks the folder, and refuses it if it holds another command's result. `index` is the file
  /// that lists a result's files.
  ResultFolder(std::string command, const std::string& out,
               std::vector<std::filesystem::path> inputs, Result& result, const Context& context,
               const std::string& index = "summary.json");
  ~ResultFolder();

  /// The result will have these. It is refused, before the work, if a user's own have their names.
  void claim(const std::vector<std::string>& names);
  /// Adds a table that is written a row at a time.
  TableWriter& open_table(const std::string& name);
  /// Of all that the result has so far, and the index.
  std::vector<std::string> file_names() const;
  /// Adds `summary.json`, which comes last as it lists the others.
  /// `traffic` is null if the result does not rest on it.
  void add_summary(std::uint64_t seed, const RunSummary& summary,
                   const TrafficOptions* traffic = nullptr);
  /// Makes the result's files, and moves them into place together.
  void commit();

  /// Null with no folder.
  const StagedFolder* staged() const { return folder_; }

 private:
  struct StreamedTable;

  std::string command_;
  std::string index_;
  Result& result_;
  bool streams_tables_;
  Outputs outputs_;
  StagedFolder* folder_ = nullptr;
  std::set<std::string> names_;
  std::list<StreamedTable> streamed_;
};

/// Makes `file` at `path`.
void save(const ResultFile& file, const std::filesystem::path& path);

}  // namespace roadsense
