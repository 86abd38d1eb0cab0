#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace roadsense {

/// A YAML value with its aliases and merges resolved. Scalars stay text until a key gives them a
/// meaning, so `007` can be an id and `010` is ten.
struct Value {
  enum class Kind { null, scalar, list, map };

  Kind kind = Kind::null;
  std::string text;
  std::vector<Value> items;
  /// For an item of a map.
  std::string key;
  /// Of the key, if it has one.
  Origin origin;

  static Value scalar(std::string text) { return {Kind::scalar, std::move(text)}; }
  static Value list() { return {Kind::list}; }
  static Value map() { return {Kind::map}; }

  /// Null if this is no map with such a key.
  const Value* find(std::string_view name) const;
  /// The item with this key, added as null if there is none.
  Value& slot(std::string_view name);
  /// Replaces or adds an item.
  Value& set(std::string_view name, Value value);
};

/// Reads one YAML document. Refuses repeated keys, and whatever passes the limits.
Value parse_yaml(const std::string& text, const std::filesystem::path& file);

/// As parse_yaml, for a piece of text whose every part is said to stand at `origin`.
Value parse_yaml_piece(const std::string& text, const Origin& origin);

/// On one line.
std::string flow_yaml(const Value& value);
std::string block_yaml(const Value& value);

}  // namespace roadsense
