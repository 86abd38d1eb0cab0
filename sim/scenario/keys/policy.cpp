#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/scenario/keys/blocks.hpp"

// A policy's keys are the parameters that it declares to the registry.
namespace roadsense::keys {
namespace {

Binding number_setting(double& value, const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::flag) return flag(value);
  Binding number = quantity(value, {Dimension::none, parameter.min, parameter.max});
  if (parameter.kind != Parameter::Kind::integer) return number;
  const auto check_whole = [&value](const Entry& entry) {
    if (value != std::floor(value))
      throw entry.error("must be a whole number, not " + entry.text());
  };
  return number.then(check_whole).with_schema(R"({"type": "integer"})");
}

Binding setting(Settings& o, const Parameter& parameter) {
  switch (parameter.kind) {
    case Parameter::Kind::text:
      return literal(o.texts.at(parameter.name));
    case Parameter::Kind::text_list:
      return list(o.text_lists.at(parameter.name), &literal);
    case Parameter::Kind::number_list:
      return list(o.number_lists.at(parameter.name),
                  [&parameter](double& item) { return number_setting(item, parameter); });
    default:
      return number_setting(o.at(parameter.name), parameter);
  }
}

Key name(PolicyChoice& o, const Registry& registry) {
  std::vector<std::string_view> names(registry.entries().size());
  std::ranges::transform(registry.entries(), names.begin(), &Registry::Entry::name);
  return {"name", registered(o.name, names), "A built-in policy, or one of your own."};
}

/// Of the policy that `o` names, or of all. Fills in the defaults.
Binding parameters(PolicyChoice& o, const Registry& registry, bool of_all = false) {
  Keys rows{name(o, registry)};
  for (const Registry::Entry& known : registry.entries()) {
    if (!of_all && known.name != o.name) continue;
    o.settings.fill_in(known.parameters);
    for (const Parameter& declared : known.parameters) {
      rows.push_back({declared.name, setting(o.settings, declared), declared.help});
    }
  }
  return block(rows, "name");
}

}  // namespace

Binding policy(PolicyChoice& o, const Registry& registry) {
  return {[&o, &registry](const Entry& entry) {
            o = {};
            const auto given = is_single(entry) ? entry.as_member("name") : entry.find("name");
            if (given) name(o, registry).binding.read(*given);
            parameters(o, registry).read(entry);
          },
          [&o, &registry](Output& output) { return parameters(o, registry).write(output); },
          [&registry](Schema& schema) {
            PolicyChoice any;
            parameters(any, registry, true).describe(schema);
            // Policies differ in their limits, and a user's own has parameters of its own.
            Schema& full = schema["anyOf"][1];
            full["additionalProperties"] = {{"type", {"number", "boolean", "string", "array"}}};
            for (Schema& rule : full["properties"]) {
              rule.erase("minimum");
              rule.erase("maximum");
            }
          }};
}

}  // namespace roadsense::keys
