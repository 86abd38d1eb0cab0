#include "sim/scenario/value.hpp"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <sstream>

#include "sim/scenario/limits.hpp"

namespace roadsense {
namespace {

using Kind = Value::Kind;
using Locate = std::function<Origin(const YAML::Mark&)>;

/// Turns a map's items from key, value, key, value into values that carry their keys.
void pair_up(Value& map) {
  std::vector<Value> paired;
  std::set<std::string> keys;
  std::vector<Value> merged;
  for (std::size_t i = 0; i + 1 < map.items.size(); i += 2) {
    const Value& key = map.items[i];
    Value& value = map.items[i + 1];
    if (key.kind != Kind::scalar) throw key.origin.error("a key must be plain text");
    if (!keys.insert(key.text).second) {
      throw key.origin.error(fmt::format("the key '{}' is repeated", key.text));
    }
    value.key = key.text;
    value.origin = key.origin;
    if (key.text != "<<") {
      paired.push_back(std::move(value));
    } else if (value.kind == Kind::list) {
      merged = std::move(value.items);
    } else {
      merged.push_back(std::move(value));
    }
  }
  for (Value& source : merged) {
    if (source.kind != Kind::map) throw source.origin.error("'<<' merges only blocks of keys");
    for (Value& item : source.items) {
      if (keys.insert(item.key).second) paired.push_back(std::move(item));
    }
  }
  map.items = std::move(paired);
}

bool is_utf8(std::string_view text) {
  using Utf8 = boost::locale::utf::utf_traits<char>;
  for (auto at = text.begin(); at != text.end();) {
    if (!boost::locale::utf::is_valid_codepoint(Utf8::decode(at, text.end()))) return false;
  }
  return true;
}

/// A file's name is bytes, in whatever encoding.
bool names_a_file(const std::string& text, const Origin& origin) {
  std::error_code unreachable;
  return std::filesystem::exists(origin.file.parent_path() / text, unreachable) ||
         std::filesystem::exists(text, unreachable);
}

constexpr const char* kWrongEncoding =
    "the text's encoding is not UTF-8, and may be Windows-1252 (ANSI); save it as UTF-8";

class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(Locate locate) : locate_(std::move(locate)) {}
  Value take() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add({}, mark, anchor); }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    if (!is_utf8(text) && !names_a_file(text, locate_(mark))) {
      throw locate_(mark).error(kWrongEncoding);
    }
    add(Value::scalar(text), mark, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) throw locate_(mark).error("an alias stands inside its anchor");
    add(found->second, mark, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Value::list(), mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Value::map(), mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Value value;
    YAML::anchor_t anchor;
  };

  void count(const Value& value, std::size_t depth, const Origin& origin) {
    if (depth > limit::kYamlDepth) {
      throw origin.error(fmt::format("nested more than {} deep", limit::kYamlDepth));
    }
    bytes_ += value.text.size() + value.key.size();
    if (++values_ > limit::kYamlValues || bytes_ > limit::kScenarioBytes) {
      throw origin.error(fmt::format("more than {} values or {} bytes, with aliases expanded",
                                     limit::kYamlValues, limit::kScenarioBytes));
    }
    for (const Value& item : value.items) count(item, depth + 1, origin);
  }

  void open(Value value, const YAML::Mark& mark, YAML::anchor_t anchor) {
    value.origin = locate_(mark);
    count(value, open_.size(), value.origin);
    open_.push_back({std::move(value), anchor});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    if (done.value.kind == Kind::map) pair_up(done.value);
    attach(std::move(done.value), done.anchor);
  }

  void add(Value value, const YAML::Mark& mark, YAML::anchor_t anchor) {
    value.origin = locate_(mark);
    count(value, open_.size(), value.origin);
    attach(std::move(value), anchor);
  }

  void attach(Value value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      count(value, 0, value.origin);
      anchored_[anchor] = value;
    }
    (open_.empty() ? root_ : open_.back().value.items.emplace_back()) = std::move(value);
  }

  Locate locate_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Value> anchored_;
  Value root_;
  std::size_t values_ = 0;
  std::size_t bytes_ = 0;
};

/// For faults that do not show in an editor.
std::string unseen_cause(const std::string& text) {
  if (text.find("\n\t") != std::string::npos) return " (indent with spaces, not tabs)";
  if (text.find("\xC2\xA0") != std::string::npos) return " (the text has a no-break space)";
  return is_utf8(text) ? "" : fmt::format(" ({})", kWrongEncoding);
}

Value parse(const std::string& text, const Locate& locate) {
  std::istringstream in(text);
  try {
    YAML::Parser parser(in);
    TreeBuilder first(locate);
    TreeBuilder second(locate);
    parser.HandleNextDocument(first);
    parser.HandleNextDocument(second);
    const Value rest = second.take();
    if (rest.kind != Kind::null) throw rest.origin.error("a second YAML document starts here");
    return first.take();
  } catch (const YAML::Exception& fault) {
    throw locate(fault.mark).error("not valid YAML: " + fault.msg + unseen_cause(text));
  }
}

bool is_flat_list(const Value& value) {
  return value.kind == Kind::list &&
         std::all_of(value.items.begin(), value.items.end(),
                     [](const Value& item) { return item.kind == Kind::scalar; });
}

void emit(YAML::Emitter& out, const Value& value, bool flow) {
  if (value.kind == Kind::null) {
    out << YAML::Null;
  } else if (value.kind == Kind::scalar) {
    // The emitter leaves a question mark bare, which ends a scalar inside brackets.
    if (value.text.find('?') != std::string::npos) out << YAML::DoubleQuoted;
    out << value.text;
  } else {
    const bool map = value.kind == Kind::map;
    if (flow || value.items.empty() || is_flat_list(value)) out << YAML::Flow;
    out << (map ? YAML::BeginMap : YAML::BeginSeq);
    for (const Value& item : value.items) {
      if (map) out << YAML::Key << item.key << YAML::Value;
      emit(out, item, flow);
    }
    out << (map ? YAML::EndMap : YAML::EndSeq);
  }
}

std::string emitted(const Value& value, bool flow) {
  YAML::Emitter out;
  emit(out, value, flow);
  return out.c_str();
}

}  // namespace

const Value* Value::find(std::string_view name) const {
  if (kind != Kind::map) return nullptr;
  for (const Value& item : items) {
    if (item.key == name) return &item;
  }
  return nullptr;
}

Value& Value::slot(std::string_view name) {
  for (Value& item : items) {
    if (item.key == name) return item;
  }
  items.emplace_back().key = name;
  return items.back();
}

Value& Value::set(std::string_view name, Value value) {
  value.key = name;
  slot(name) = std::move(value);
  return *this;
}

Value parse_yaml(const std::string& text, const std::filesystem::path& file) {
  return parse(text, [&](const YAML::Mark& mark) {
    return Origin{file, static_cast<std::size_t>(mark.line + 1),
                  static_cast<std::size_t>(mark.column + 1)};
  });
}

Value parse_yaml_piece(const std::string& text, const Origin& origin) {
  return parse(text, [&](const YAML::Mark& /*mark*/) { return origin; });
}

std::string flow_yaml(const Value& value) { return emitted(value, true); }

std::string block_yaml(const Value& value) { return emitted(value, false) + '\n'; }

}  // namespace roadsense
