#include "sim/playback/experiments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/io/output/staged_output.hpp"
#include "sim/io/text/quantity.hpp"
#include "sim/scenario/input_files.hpp"
#include "sim/scenario/load.hpp"

namespace roadsense {
namespace {

struct Describer {
  std::string operator()(const event::Close& e) const { return "Close " + e.segment.id; }
  std::string operator()(const event::Reopen& e) const { return "Reopen " + e.segment.id; }
  std::string operator()(const event::Incident& e) const { return "Incident on " + e.segment.id; }
  std::string operator()(const event::Fail& e) const {
    return fmt::format("Remove agent {}", e.agent);
  }
  std::string operator()(const event::Join& e) const {
    return e.start ? "Add an agent on " + e.start->id : "Add an agent";
  }
  std::string operator()(const event::Blackout&) const { return "Radio blackout"; }
  std::string operator()(const event::Retune& e) const {
    if (!e.range_m) return fmt::format("Radio loss {:.0f}%", 100 * e.loss.value_or(0));
    if (std::isinf(*e.range_m)) return "Radio range unlimited";
    return "Radio range " + format_quantity(*e.range_m, Dimension::length);
  }
  std::string operator()(const event::SwitchPolicy& e) const { return "Policy " + e.policy.name; }
};

std::string timed_text(const Event& event) {
  return fmt::format("{} {}", event.at_s, describe(event));
}

std::vector<Event> all_events(const Scenario& scenario, std::span<const Event> experiments) {
  std::vector<Event> events = scenario.events;
  events.insert(events.end(), experiments.begin(), experiments.end());
  return events;
}

}  // namespace

std::string describe(const Event& event) { return std::visit(Describer{}, event.action); }

Conditions conditions_at(double time_s, const Scenario& scenario,
                         std::span<const Event> experiments) {
  std::vector<Event> events = all_events(scenario, experiments);
  std::stable_sort(events.begin(), events.end(),
                   [](const Event& a, const Event& b) { return a.at_s < b.at_s; });
  Conditions conditions{scenario.policy.name, scenario.radio.range_m, scenario.radio.loss};
  for (const Event& event : events) {
    if (event.at_s > time_s) break;
    if (const auto* change = std::get_if<event::SwitchPolicy>(&event.action)) {
      conditions.policy = change->policy.name;
    } else if (const auto* retune = std::get_if<event::Retune>(&event.action)) {
      conditions.range_m = retune->range_m.value_or(conditions.range_m);
      conditions.loss = retune->loss.value_or(conditions.loss);
    }
  }
  return conditions;
}

std::string ExperimentFile::save(std::span<const Event> experiments) {
  tried_ = experiments.size();
  if (file_.empty()) file_ = unused_name(scenario.name + "-experiment", ".yaml");
  Scenario repeat = scenario;
  repeat.events = all_events(scenario, experiments);
  Outputs outputs(input_files(repeat));
  StagedFile& staged = outputs.file(file_);
  write_file(staged.path(),
             scenario_yaml(repeat, std::filesystem::absolute(file_).parent_path(), registry));
  // After a restart, the file holds experiments that the run no longer has.
  const bool holds_others =
      report_.empty() ||
      !std::ranges::equal(saved_, experiments.first(std::min(saved_.size(), experiments.size())),
                          {}, {}, timed_text);
  const std::filesystem::path earlier = holds_others ? staged.keep_earlier() : "";
  outputs.commit();
  saved_.clear();
  for (const Event& event : experiments) saved_.push_back(timed_text(event));
  if (!holds_others) return report_;
  return report_ =
             "Saved " + file_.string() +
             (earlier.empty() ? "" : "; the earlier file is now " + earlier.filename().string());
}

std::filesystem::path unused_name(const std::string& stem, const std::string& ending) {
  for (int number = 1;; ++number) {
    // A replay's name comes from a file, and must not lead out of the folder.
    std::filesystem::path name =
        std::filesystem::path(fmt::format("{}-{}{}", stem, number, ending)).filename();
    if (!std::filesystem::exists(name)) return name;
  }
}

}  // namespace roadsense
