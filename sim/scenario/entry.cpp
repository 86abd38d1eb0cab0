#include "sim/scenario/entry.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <numeric>

#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

using Kind = Value::Kind;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view word, std::span<const std::string_view> names) {
  const std::string typed = lower_case(word);
  std::size_t least = std::min<std::size_t>(3, typed.size() / 2) + 1;
  std::string_view nearest;
  for (const std::string_view name : names) {
    const std::size_t edits = edit_distance(typed, name);
    if (edits < least) {
      least = edits;
      nearest = name;
    }
  }
  if (!nearest.empty()) return fmt::format("(did you mean '{}'?)", nearest);
  return fmt::format("(choose from {})", fmt::join(names, ", "));
}

InputError Entry::error(const std::string& cause) const {
  return value_.origin.error(name_.empty() ? cause : name_ + ": " + cause);
}

const std::string& Entry::text() const {
  if (value_.kind != Kind::scalar) throw error("expected a single value");
  return value_.text;
}

std::uint64_t Entry::count(std::uint64_t min, std::uint64_t max) const {
  const std::uint64_t number = parsed(parse_count);
  if (number < min) throw error(fmt::format("must be at least {}, not {}", min, number));
  if (number > max) throw error(fmt::format("must be at most {}, not {}", max, number));
  return number;
}

double Entry::quantity(const Range& range) const {
  if (!range.infinite.empty() && lower_case(text()) == range.infinite) {
    return std::numeric_limits<double>::infinity();
  }
  const double number =
      parsed([&](std::string_view text) { return parse_quantity(text, range.dimension); });
  if (number >= range.min && number <= range.max) return number;
  const bool low = number < range.min;
  throw error(fmt::format("must be at {} {}, not {}", low ? "least" : "most",
                          format_quantity(low ? range.min : range.max, range.dimension), text()));
}

std::optional<Entry> Entry::find(std::string_view key) const {
  const Value* item = value_.find(key);
  if (item == nullptr || item->kind == Kind::null) return std::nullopt;
  return child(*item, item->key);
}

Entry Entry::child(const Value& item, const std::string& part) const {
  return {item, name_.empty() ? part : name_ + "." + part, folder_};
}

std::vector<Entry> Entry::items() const {
  if (value_.kind != Kind::list) return {*this};
  std::vector<Entry> entries;
  entries.reserve(value_.items.size());
  for (const Value& item : value_.items) {
    entries.push_back(child(item, std::to_string(entries.size())));
  }
  return entries;
}

std::vector<Entry> Entry::members() const {
  if (value_.kind != Kind::map && value_.kind != Kind::null) {
    throw error("expected a block of keys, such as {key: value}");
  }
  std::vector<Entry> entries;
  entries.reserve(value_.items.size());
  for (const Value& item : value_.items) entries.push_back(child(item, item.key));
  return entries;
}

void Entry::block(const std::function<void(Block&)>& read) const {
  const std::vector<Entry> given = members();
  Block keys(*this);
  read(keys);
  for (const Entry& member : given) {
    const std::string& key = member.value().key;
    if (std::count(keys.known_.begin(), keys.known_.end(), key) > 0) continue;
    throw member.value().origin.error(fmt::format("unknown key '{}' in {} {}", key,
                                                  name_.empty() ? "the scenario" : name_,
                                                  suggestion(key, keys.known_)));
  }
}

std::optional<Entry> Block::operator[](std::string_view key) {
  known_.push_back(key);
  return entry_.find(key);
}

}  // namespace roadsense
