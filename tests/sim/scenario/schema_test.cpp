// The schema follows from the tables of keys, so it stands for them where the manual is checked.
#include "sim/scenario/schema.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>
#include <sstream>

#include "sim/scenario/load.hpp"
#include "tests/support/paths.hpp"

namespace roadsense {
namespace {

using nlohmann::json;
using Names = std::set<std::string>;

const json& schema() {
  static const json parsed = json::parse(scenario_schema({}));
  return parsed;
}

/// What the loader says to `value` at `key`; empty if it accepts it.
std::string answer(const std::string& key, const std::string& value) {
  try {
    parse_scenario("network: {generate: city}", "test.yaml", {{key, value}}, {});
  } catch (const InputError& fault) {
    return fault.what();
  }
  return "";
}

Names offered(const std::string& key, const std::string& value) {
  const std::string message = answer(key, value);
  const std::string lead = "(choose from ";
  const std::size_t at = message.find(lead);
  REQUIRE_MESSAGE(at != std::string::npos, message);
  Names names;
  boost::split(names, message.substr(at + lead.size()), boost::is_any_of(", )"));
  names.erase("");
  return names;
}

const std::string kNonsense = "zzzzzzzzzzzz";

void check_in_step(const json& rule, const std::string& key, std::size_t& checked) {
  CAPTURE(key);
  const std::string prefix = key.empty() ? "" : key + ".";
  for (const json& form : rule.value("anyOf", json::array())) {
    // A list's items have the rule of the single value that may stand for it.
    if (!form.contains("items")) check_in_step(form, key, checked);
  }
  if (rule.contains("enum")) CHECK(offered(key, kNonsense) == rule["enum"].get<Names>());
  if (rule.contains("maximum") && rule["type"] == "integer") {
    const auto most = rule["maximum"].get<std::uint64_t>();
    CHECK(answer(key, std::to_string(most + 1)).find("at most " + std::to_string(most)) !=
          std::string::npos);
  }
  if (rule.value("additionalProperties", json()) != false) return;
  Names keys;
  for (const auto& property : rule["properties"].items()) {
    keys.insert(property.key());
    check_in_step(property.value(), prefix + property.key(), checked);
  }
  CHECK(offered(prefix + kNonsense, "1") == keys);
  checked += keys.size();
}

/// The keys of a block, in any of its forms.
Names keys_of(const json& rule) {
  Names keys;
  const json properties = rule.value("properties", json::object());
  for (const auto& property : properties.items()) keys.insert(property.key());
  for (const json& form : rule.value("anyOf", json::array())) keys.merge(keys_of(form));
  return keys;
}

Names keys_within(const json& rule, const std::string& key) {
  Names keys = keys_of(rule.value("properties", json::object()).value(key, json::object()));
  for (const json& form : rule.value("anyOf", json::array())) keys.merge(keys_within(form, key));
  return keys;
}

/// Each key that starts a row of a table in the manual, as `block.key` under a block's heading.
Names keys_in_manual() {
  std::istringstream lines(test::read_file(test::source_dir() / "docs/scenario.md"));
  const std::regex key("`([a-z_.]+)[`:]");
  Names keys;
  std::string prefix;
  bool in_table = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("## ")) {
      prefix = line[3] == '`' ? line.substr(4, line.find('`', 4) - 4) + "." : "";
    }
    in_table = line.starts_with("| Key |") || (in_table && line.starts_with('|'));
    if (!in_table) continue;
    const std::string cell = line.substr(0, line.find('|', 1));
    for (std::sregex_iterator found(cell.begin(), cell.end(), key), end; found != end; ++found) {
      keys.insert(prefix + found->str(1));
    }
  }
  return keys;
}

}  // namespace

TEST_CASE("the schema has the loader's keys, choices and limits") {
  std::size_t checked = 0;
  check_in_step(schema(), "", checked);
  CHECK(checked > 100);
}

TEST_CASE("the schema names the built-in policies and their parameters") {
  const Registry registry;
  Names policies;
  Names parameters{"name"};
  for (const Registry::Entry& entry : registry.entries()) {
    policies.insert(entry.name);
    for (const Parameter& parameter : entry.parameters) parameters.insert(parameter.name);
  }
  const json& rule = schema()["properties"]["policy"];
  CHECK(rule["anyOf"][0]["examples"].get<Names>() == policies);
  CHECK(keys_of(rule) == parameters);
}

TEST_CASE("the manual lists every key, and no other") {
  Names listed = keys_in_manual();
  const Names of_traffic = keys_of(schema()["properties"]["traffic"]);
  for (const auto& block : schema()["properties"].items()) {
    const Names keys = keys_of(block.value());
    // A policy's parameters have a page of their own.
    if (keys.empty() || block.key() == "policy") {
      CHECK_MESSAGE(listed.erase(block.key()) == 1, block.key());
      continue;
    }
    for (const std::string& key : keys) {
      const std::string dotted = block.key() + "." + key;
      const bool shared = block.key() == "probes" && of_traffic.contains(key);
      // A block within a block has one row, or a row for each of its own keys.
      const Names inner = keys_within(block.value(), key);
      const auto lists = [&](const std::string& part) {
        return listed.erase(fmt::format("{}.{}", dotted, part)) == 1;
      };
      const bool has_row = listed.erase(dotted) == 1 || shared;
      CHECK_MESSAGE((has_row || (!inner.empty() && std::ranges::all_of(inner, lists))), dotted,
                    " is not in docs/scenario.md");
    }
  }
  for (const std::string& key : listed) FAIL_CHECK(key, " is no key");
}

TEST_CASE("the files that a scenario names are found in every block") {
  Scenario scenario =
      load_scenario(test::source_dir() / "tests/sim/scenario/everything.yaml", {}, {});
  const auto files = data_files(scenario);
  const std::set<std::filesystem::path*> found(files.begin(), files.end());
  for (auto* file : {&scenario.network.file, &scenario.traffic.recorded->locations,
                     &scenario.model.history->file, &scenario.fleet[1].replay}) {
    CHECK(found.contains(file));
  }
  CHECK(!found.contains(&scenario.network.links));
}

}  // namespace roadsense
