#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "sim/scenario/scenario.hpp"

namespace roadsense {

/// A few words on what an event does, such as "Close s12".
std::string describe(const Event& event);

/// The policy and the radio of `scenario` as its events and then `experiments` leave them.
struct Conditions {
  std::string policy;
  double range_m = 0;
  double loss = 0;
};
Conditions conditions_at(double time_s, const Scenario& scenario,
                         std::span<const Event> experiments);

/// The scenario that repeats a watched run, with its experiments as events.
class ExperimentFile {
 public:
  /// Both must outlive it. With no `file`, the first save picks a new name in the working folder.
  ExperimentFile(const Scenario& its_scenario, const Registry& its_registry,
                 std::filesystem::path file)
      : scenario(its_scenario),
        registry(its_registry),
        is_named_(!file.empty()),
        file_(std::move(file)) {}

  /// Whether the user named the file, and it lacks some of these. They should not wait for the
  /// window to close, since it may go without warning.
  bool is_behind(std::span<const Event> experiments) const {
    return is_named_ && !experiments.empty() && experiments.size() != tried_;
  }
  /// A file that it did not write itself is kept beside it. Returns a line that says what is where.
  std::string save(std::span<const Event> experiments);

  const Scenario& scenario;
  const Registry& registry;

 private:
  bool is_named_;
  std::filesystem::path file_;
  std::size_t tried_ = 0;
  std::vector<std::string> saved_;
  /// Empty until the first save.
  std::string report_;
};

/// `STEM-1.ENDING` in the working folder, or the first such name that is not taken.
std::filesystem::path unused_name(const std::string& stem, const std::string& ending);

}  // namespace roadsense
