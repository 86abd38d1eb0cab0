#include <cmath>

#include "sim/scenario/keys/blocks.hpp"
#include "sim/scenario/schema.hpp"

namespace roadsense::keys {
namespace {

/// A case may be applied from a copy of the scenario in another folder.
void anchor_paths(Value& value, const std::filesystem::path& folder) {
  std::error_code unreachable;
  if (!value.text.empty() && is_path_key(value.key.substr(value.key.rfind('.') + 1)) &&
      std::filesystem::exists(folder / value.text, unreachable)) {
    value.text = folder / value.text;
  }
  for (Value& item : value.items) anchor_paths(item, folder);
}

CompareCase read_case(const Entry& entry) {
  CompareCase result{entry.value().key};
  for (const Entry& member : entry.members()) {
    Value value = member.value();
    anchor_paths(value, entry.folder());
    result.overrides.push_back({value.key, flow_yaml(value), value.origin});
  }
  return result;
}

Binding cases(std::vector<CompareCase>& all) {
  const auto read = [&all](const Entry& entry) {
    for (const Entry& member : entry.members()) all.push_back(read_case(member));
  };
  const auto write = [&all](Output&) {
    Value labelled = Value::map();
    for (const CompareCase& one : all) {
      Value changes = Value::map();
      for (const Override& change : one.overrides) {
        changes.set(change.key, parse_yaml_piece(change.value, change.origin));
      }
      labelled.set(one.label, changes);
    }
    return labelled;
  };
  return Binding{read, write}
      .written_if(!all.empty())
      .with_schema(R"({"type": "object", "additionalProperties": {"type": ["object", "null"]}})");
}

Binding day(Instant& midnight) {
  return moment(midnight)
      .then([&midnight](const Entry& entry) {
        if (midnight.dated && std::fmod(midnight.seconds, 86400) == 0) return;
        throw entry.error("expected a date with no time, such as 2012-03-05");
      })
      .with_schema(R"({"examples": ["2012-03-05"]})");
}

}  // namespace

Binding compare(CompareOptions& o) {
  return block({
      {"cases", cases(o.cases), "Labelled sets of overrides."},
      {"every_policy", flag(o.every_policy).written_if(o.every_policy),
       "Try every policy on each case."},
      {"days", list(o.days, day), "Days to repeat each run on."},
      {"metric", text(o.metric).written_if(!o.metric.empty()), "The figure to rank on."},
  });
}

}  // namespace roadsense::keys
