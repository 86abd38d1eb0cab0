#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/io/output/staged_output.hpp"
#include "sim/study/design/plan.hpp"
#include "sim/study/runner/record.hpp"

namespace roadsense {

/// The finished runs in a study's folder. Each is filed under fingerprints of its scenario, its
/// data and its code, so a study may gain seeds, days or combinations and keep the runs that it
/// has, and never takes a run of another build for its own.
class RunStore {
 public:
  static constexpr const char* kManifestName = "study.json";

  /// Throws InputError if this build made the folder's runs from another scenario, or from data
  /// that has changed since. It writes nothing.
  RunStore(std::string command, const StagedFolder& output, const Plan& plan,
           const Registry& registry);

  /// If other code made some of the folder's runs, copies the study as it stands to a new folder
  /// in `earlier/`, and takes those runs out of this one. Returns a line that says so.
  std::optional<std::string> set_aside_outdated();

  /// What was doubtful about the saved runs. It is saved with them.
  std::vector<std::string> warnings;

  /// Empty if the run is not there, or not whole.
  std::optional<RunRecord> load(std::size_t run) const;
  /// The file appears whole or not at all.
  void save(std::size_t run, const std::string& record_json);
  /// What the folder's runs were made from, and the study's `files`.
  std::string manifest(const std::vector<std::string>& files) const;

 private:
  struct RunKey {
    std::string scenario;
    std::string code;
  };

  std::string fingerprint(Scenario scenario, const Registry& registry);
  void read_manifest();
  std::vector<std::filesystem::path> outdated_runs() const;
  std::filesystem::path file_of(std::size_t run) const;
  void save_manifest();

  std::string command_;
  const StagedFolder& output_;
  const std::filesystem::path& folder_;
  const Plan& plan_;
  std::map<std::string, std::string> data_fingerprints_;
  std::string base_fingerprint_;
  std::string base_own_code_;
  /// By combination, then day.
  std::vector<RunKey> keys_;
  /// The version of roadsense that wrote the folder's manifest, if that was another build.
  std::optional<std::string> other_version_;
  bool manifest_saved_ = false;
};

}  // namespace roadsense
