#include "sim/scenario/overrides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>

#include "sim/scenario/limits.hpp"
#include "sim/scenario/schema.hpp"

namespace roadsense {
namespace {

using Kind = Value::Kind;

/// `policy: random` becomes `policy: {name: random}`.
void expand(Value& value) {
  if (value.kind != Kind::scalar) return;
  const std::string main_key = main_key_of(value.key);
  if (main_key.empty()) return;
  Value inner = value;
  value.kind = Kind::map;
  value.set(main_key, std::move(inner));
}

Value* list_item(Value& list, const std::string& part) {
  for (std::size_t i = 0; i < list.items.size(); ++i) {
    const Value* name = list.items[i].find("name");
    if (part == std::to_string(i) || (name != nullptr && name->text == part)) {
      return &list.items[i];
    }
  }
  return part == std::to_string(list.items.size()) ? &list.items.emplace_back() : nullptr;
}

Value& descend(Value& value, const std::string& part, const Origin& origin) {
  if (value.kind == Kind::null) {
    value.kind = part == "0" && value.key != "fleet" ? Kind::list : Kind::map;
    value.origin = origin;
  }
  expand(value);
  if (value.kind == Kind::scalar) {
    throw origin.error(fmt::format("'{}' is a single value, with no '{}' in it", value.key, part));
  }
  if (value.kind == Kind::map) {
    // A fleet of one group is the same with or without its list.
    return value.key == "fleet" && part == "0" ? value : value.slot(part);
  }
  if (Value* item = list_item(value, part)) return *item;
  if (value.key == "fleet" && value.items.size() == 1) return descend(value.items[0], part, origin);
  throw origin.error(fmt::format(
      "'{0}' is a list of {1} with no item '{2}': choose one by its name or number, as in {0}.0",
      value.key, value.items.size(), part));
}

/// Choosing one form of network drops the others, as the user must mean.
void drop_other_network_forms(Value& network, const std::string& chosen) {
  const auto form = [](const std::string& key) -> std::string_view {
    if (key == "segments" || key == "links") return "tables";
    if (key == "file") return "file";
    return key == "generate" ? "generate" : "";
  };
  if (form(chosen).empty()) return;
  std::erase_if(network.items, [&](const Value& item) {
    return !form(item.key).empty() && form(item.key) != form(chosen);
  });
}

}  // namespace

void apply_override(Value& scenario, const Override& change) {
  const Origin origin =
      change.origin.file.empty() ? Origin{change.key + "=" + change.value} : change.origin;
  std::vector<std::string> parts;
  boost::split(parts, change.key, [](char letter) { return letter == '.'; });
  if (parts.size() > limit::kYamlDepth || std::count(parts.begin(), parts.end(), "") > 0) {
    throw origin.error("expected a dotted key, such as fleet.agents");
  }
  Value* place = &scenario;
  for (const std::string& part : parts) place = &descend(*place, part, origin);
  Value value = parse_yaml_piece(change.value, origin);
  value.key = place->key;
  value.origin = origin;
  *place = std::move(value);
  if (parts.size() > 1 && parts[0] == "network" && !change.value.empty()) {
    drop_other_network_forms(scenario.slot("network"), parts[1]);
  }
}

}  // namespace roadsense
