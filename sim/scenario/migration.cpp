#include "sim/scenario/migration.hpp"

#include <algorithm>

namespace roadsense {
namespace {

const Value* find_in(const Value& scenario, std::string_view block, std::string_view key) {
  const Value* found = scenario.find(block);
  return found == nullptr ? nullptr : found->find(key);
}

void state_if_absent(Value& block, std::string_view key, std::string text) {
  if (block.find(key) == nullptr)
    block.set(key, Value::scalar(std::move(text))).origin = block.origin;
}

/// The program states every key when it saves a scenario, and nobody who writes one does.
bool was_saved_by_a_run(const Value& scenario) {
  return scenario.find("name") != nullptr && find_in(scenario, "traffic", "freeze") != nullptr &&
         find_in(scenario, "model", "exact") != nullptr &&
         find_in(scenario, "radio", "increments") != nullptr;
}

/// A scenario that somebody wrote follows the defaults. One that a run saved must repeat that run,
/// so it gains the keys whose defaults have changed since.
void from_version_1(Value& scenario) {
  if (!was_saved_by_a_run(scenario)) return;
  if (find_in(scenario, "traffic", "file") == nullptr)
    state_if_absent(scenario.slot("traffic"), "model", "field");
  Value& fleet = scenario.slot("fleet");
  bool replays = false;
  for (Value& group :
       fleet.kind == Value::Kind::list ? std::span(fleet.items) : std::span(&fleet, 1)) {
    if (group.find("replay") == nullptr) continue;
    state_if_absent(group, "speeds", "truth");
    replays = true;
  }
  if (replays) state_if_absent(scenario.slot("probes"), "seconds_from", "start");
  const Value* fusion = scenario.find("fusion");
  const bool has_no_blocks =
      fusion != nullptr && (fusion->text == "d2fas-district" || fusion->text == "full");
  Value& model = scenario.slot("model");
  // Release 1 did not know this key.
  if (model.find("learn") == nullptr) {
    state_if_absent(model, "tails", "normal");
    state_if_absent(model, "usual", "plain");
  }
  // Neither release knew of junctions.
  const Value* history = model.find("history");
  if (model.find("file") == nullptr && (history == nullptr || history->text == "false"))
    state_if_absent(model, "usual", "plain");
  // These were stated even where they had no effect.
  std::erase_if(model.items, [&](const Value& item) {
    return has_no_blocks && (item.key == "window" || (item.key == "support" && item.text == "64"));
  });
}

}  // namespace

void migrate_scenario(Value& scenario) {
  const Value* version = scenario.find("version");
  if (version != nullptr && version->text == "1") from_version_1(scenario);
}

}  // namespace roadsense
