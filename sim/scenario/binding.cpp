#include "sim/scenario/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/io/packed/archive.hpp"
#include "sim/io/text/memory_file.hpp"
#include "sim/io/text/moment.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense::keys {
namespace fs = std::filesystem;
namespace {

template <typename T, typename Parse, typename Format>
Binding scalar(Member<T> member, Parse parse, Format format,
               std::function<void(Schema&)> describe) {
  return {[set = std::move(member.set), parse](const Entry& entry) { set(parse(entry)); },
          [value = std::move(member.value), format](Output&) {
            return value ? Value::scalar(std::string(format(*value))) : Value{};
          },
          std::move(describe)};
}

Schema schema_of(const Binding& binding) {
  Schema schema;
  binding.describe(schema);
  return schema;
}

void describe_range(const Range& range, Schema& schema) {
  if (range.min > kAnyNumber.min) schema["minimum"] = range.min;
  if (range.max < kAnyNumber.max) schema["maximum"] = range.max;
  schema["type"] = "number";
  if (range.dimension == Dimension::none) return;
  schema["type"] = {"number", "string"};
  schema["pattern"] =
      fmt::format(R"(^([+-]?\.?[0-9]{}{}))", range.infinite.empty() ? "" : "|", range.infinite);
  for (const auto name : unit_names(range.dimension)) {
    schema["examples"].push_back(fmt::format("1{}", name));
  }
}

fs::path existing_path(const Entry& entry) {
  const std::string& given = entry.text();
  if (given.empty()) throw entry.error("the path is empty");
  const bool on_command_line = entry.value().origin.line == 0;
  std::error_code unreachable;
  fs::path file = entry.folder() / given;
  if (MemoryFile::bytes_at(file)) return file;
  const auto exists = [&](const fs::path& path) {
    return fs::exists(file_on_disk(path), unreachable);
  };
  if (on_command_line && !exists(file) && exists(given)) file = fs::absolute(given);
  if (!exists(file)) throw entry.error("no such file: " + file.string());
  // Readers open a file twice: first to tell its format.
  if (fs::is_other(file)) throw entry.error(given + " is a pipe or a device; give a file");
  // The name itself is kept, since it tells the format even where it is a link.
  if (fs::is_directory(file)) return fs::canonical(file);
  return fs::weakly_canonical(file.parent_path()) / file.filename();
}

bool truth(const Entry& entry) {
  const std::string word = lower_case(entry.text());
  if (is_one_of(word, {"true", "yes", "on"})) return true;
  if (is_one_of(word, {"false", "no", "off"})) return false;
  throw entry.error(fmt::format("expected true or false, not '{}'", entry.text()));
}

std::size_t place_among(Names names, const Entry& entry) {
  const std::string& word = entry.text();
  const auto found = std::find(names.begin(), names.end(), word);
  if (found != names.end()) return found - names.begin();
  throw entry.error(fmt::format("unknown value '{}' {}", word, suggestion(word, names)));
}

void read_block(const Keys& keys, std::string_view main_key, const Entry& entry) {
  if (!main_key.empty() && is_single(entry)) {
    std::ranges::find(keys, main_key, &Key::name)->binding.read(entry.as_member(main_key));
    return;
  }
  entry.block([&](Block& given) {
    for (const Key& key : keys) {
      if (const auto value = given[key.name]) key.binding.read(*value);
    }
  });
}

Value write_block(const Keys& keys, Output& output) {
  Value map = Value::map();
  for (const Key& key : keys) {
    Value value = key.binding.write(output);
    if (value.kind != Value::Kind::null) map.set(key.name, std::move(value));
  }
  return map.items.empty() ? Value{} : map;
}

void describe_block(const Keys& keys, std::string_view main_key, Schema& schema) {
  Schema full{{"type", {"object", "null"}}, {"additionalProperties", false}};
  for (const Key& key : keys) {
    Schema& rule = full["properties"][std::string(key.name)];
    rule["description"] = key.help;
    key.binding.describe(rule);
  }
  if (main_key.empty()) {
    schema.update(full);
  } else {
    schema["x-main-key"] = main_key;
    schema["anyOf"] = Schema::array({full["properties"].at(std::string(main_key)), full});
  }
}

}  // namespace

Binding Binding::then(std::function<void(const Entry&)> finish) const {
  const auto both = [first = read, second = std::move(finish)](const Entry& entry) {
    first(entry);
    second(entry);
  };
  return {both, write, describe};
}

Binding Binding::written_if(bool condition) const {
  return condition ? *this : Binding{read, [](Output&) { return Value{}; }, describe};
}

Binding Binding::with_schema(std::string json) const {
  return {read, write, [first = describe, more = std::move(json)](Schema& schema) {
            if (first) first(schema);
            schema.update(Schema::parse(more));
          }};
}

Binding flag(Member<bool> member) {
  return scalar(
      std::move(member), truth, [](bool on) { return on ? "true" : "false"; },
      [](Schema& schema) { schema["type"] = "boolean"; });
}

Binding count(Member<std::uint64_t> member, std::uint64_t min, std::uint64_t max) {
  return scalar(
      std::move(member), [=](const Entry& entry) { return entry.count(min, max); },
      [](std::uint64_t number) { return std::to_string(number); },
      [=](Schema& schema) {
        schema.update({{"type", "integer"}, {"minimum", min}});
        if (max < UINT64_MAX) schema["maximum"] = max;
      });
}

Binding quantity(Member<double> member, const Range& range) {
  return scalar(
      std::move(member), [=](const Entry& entry) { return entry.quantity(range); },
      [=](double number) {
        return std::isfinite(number) ? format_quantity(number, range.dimension)
                                     : std::string(range.infinite);
      },
      [=](Schema& schema) { describe_range(range, schema); });
}

Binding unit(Member<double> member, Dimension dimension) {
  const auto parse = [=](std::string_view name) { return parse_unit(name, dimension); };
  return scalar(
      std::move(member), [=](const Entry& entry) { return entry.parsed(parse); },
      [=](double factor) { return format_unit(factor, dimension); },
      [=](Schema& schema) {
        schema.update({{"type", "string"}, {"examples", unit_names(dimension)}});
      });
}

Binding moment(Member<Instant> member) {
  return scalar(std::move(member), [](const Entry& entry) { return entry.parsed(parse_moment); },
                format_moment, {})
      .with_schema(R"({"type": ["string", "number"], "examples": ["2012-03-06 06:00", "07:30"]})");
}

Binding choice(Member<std::size_t> member, Names names) {
  return scalar(
      std::move(member), [=](const Entry& entry) { return place_among(names, entry); },
      [=](std::size_t place) { return names[place]; },
      [=](Schema& schema) { schema["enum"] = std::vector(names.begin(), names.end()); });
}

Binding registered(std::string& member, std::vector<std::string_view> names) {
  Binding name = text(member).then([=](const Entry& entry) { place_among(names, entry); });
  name.describe = [known = std::move(names)](Schema& schema) {
    schema.update({{"type", "string"}, {"examples", known}});
  };
  return name;
}

Binding text(std::string& member) { return literal(member).written_if(!member.empty()); }

Binding literal(std::string& member) {
  return {[&member](const Entry& entry) { member = entry.text(); },
          [&member](Output&) { return Value::scalar(member); },
          [](Schema& schema) {
            schema["type"] = {"string", "number"};
          }};
}

Binding path(fs::path& member) {
  return {[&member](const Entry& entry) { member = existing_path(entry); },
          [&member](Output& output) {
            if (member.empty()) return Value{};
            output.files.push_back(&member);
            // Files inside the folder move with it, and the others are found wherever it goes.
            const fs::path relative = member.lexically_relative(output.folder);
            return Value::scalar(relative.empty() || *relative.begin() == ".." ? member : relative);
          },
          [](Schema& schema) {
            schema.update({{"type", "string"}, {"x-path", true}});
          }};
}

Binding segment(SegmentName& member) {
  return literal(member.id).then([&member](const Entry& id) { member.origin = id.value().origin; });
}

Binding segments(std::vector<SegmentName>& member) { return list(member, segment); }

Binding constant(std::string_view word) {
  return {[=](const Entry& entry) {
            place_among({&word, 1}, entry);
          },
          [=](Output&) { return Value::scalar(std::string(word)); },
          [=](Schema& schema) { schema["enum"].push_back(word); }};
}

Binding block(Keys keys, std::string_view main_key) {
  const auto table = std::make_shared<const Keys>(std::move(keys));
  return {[=](const Entry& entry) { read_block(*table, main_key, entry); },
          [=](Output& output) { return write_block(*table, output); },
          [=](Schema& schema) { describe_block(*table, main_key, schema); }};
}

Keys joined(Keys first, const Keys& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Binding either(bool (*is_first)(const Entry&), const Binding& first, const Binding& second) {
  return {[=](const Entry& entry) { (is_first(entry) ? first : second).read(entry); },
          [=](Output& output) {
            Value value = first.write(output);
            return value.kind == Value::Kind::null ? second.write(output) : value;
          },
          [=](Schema& schema) {
            schema["anyOf"] = Schema::array({schema_of(first), schema_of(second)});
          }};
}

Value detail::write_present(const Binding& binding, Output& output) {
  Value value = binding.write(output);
  return value.kind == Value::Kind::null ? Value::map() : value;
}

void detail::describe_list(const Binding& item, Schema& schema) {
  const Schema one = schema_of(item);
  schema["anyOf"] = Schema::array({one, {{"type", "array"}, {"items", one}}});
}

}  // namespace roadsense::keys
