#include "sim/io/network/formats/sumo_config.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "sim/io/text/text.hpp"
#include "sim/io/text/xml.hpp"

namespace roadsense {
namespace {

/// SUMO puts in the value for each `${VARIABLE}`, and saves a space in a path as `%20`.
std::string expanded_path(std::string_view text) {
  std::string path;
  while (!text.empty()) {
    unsigned char letter = 0;
    std::size_t used = 1;
    if (const std::size_t end = text.find('}'); text.starts_with("${") && end != text.npos) {
      const char* value = std::getenv(std::string(text.substr(2, end - 2)).c_str());
      path += value == nullptr ? "" : value;
      used = end + 1;
    } else if (text.size() > 2 && text[0] == '%' &&
               std::from_chars(text.data() + 1, text.data() + 3, letter, 16).ptr ==
                   text.data() + 3) {
      path += static_cast<char>(letter);
      used = 3;
    } else {
      path += text[0];
    }
    text.remove_prefix(used);
  }
  return path;
}

}  // namespace

bool is_sumo_config(const std::filesystem::path& file) {
  const std::string name = lower_case(file.filename().string());
  return name.ends_with(".sumocfg") || name.ends_with(".sumo.cfg");
}

SumoConfig::SumoConfig(const std::filesystem::path& file, std::span<const std::string> arguments)
    : file_(file) {
  read_xml(file, {[&](const XmlElement& element) {
                    for (const char* key : {"value", "v"})
                      set(element.name(), element.find(key).value_or(""));
                  },
                  [&](std::string_view option, const std::string& text) { set(option, text); }});
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    std::string_view word = arguments[i];
    if (!word.starts_with('-')) continue;
    word.remove_prefix(word.starts_with("--") ? 2 : 1);
    if (const std::size_t equals = word.find('='); equals != word.npos) {
      set(word.substr(0, equals), word.substr(equals + 1));
    } else {
      const bool has_value = i + 1 < arguments.size() &&
                             (!arguments[i + 1].starts_with('-') || parse_number(arguments[i + 1]));
      set(word, has_value ? arguments[i + 1] : "true");
    }
  }
}

void SumoConfig::set(std::string_view option, std::string_view value) {
  static const std::map<std::string_view, std::string_view> kLongNames{
      {"n", "net-file"},
      {"net", "net-file"},
      {"r", "route-files"},
      {"routes", "route-files"},
      {"a", "additional-files"},
      {"additional", "additional-files"},
      {"w", "weight-files"},
      {"weights", "weight-files"},
      {"b", "begin"},
      {"e", "end"},
      {"C", "save-configuration"},
      {"save-config", "save-configuration"}};
  if (trim(value).empty()) return;
  const auto known = kLongNames.find(option);
  values_[std::string(known == kLongNames.end() ? option : known->second)] = trim(value);
}

bool SumoConfig::is_on(const std::string& option) const {
  return has(option) &&
         is_one_of(lower_case(values_.at(option)), {"true", "1", "yes", "on", "x", "t"});
}

std::optional<double> SumoConfig::number(const std::string& option) const {
  if (!has(option)) return {};
  const std::vector<std::string_view> parts = split(values_.at(option), ":");
  double sum = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::optional<double> part = parse_number(parts[i]);
    if (!part)
      throw InputError(file_, 0, option + ": " + in_quotes(values_.at(option)) + " is no number");
    // Of four parts, the first counts days.
    sum = sum * (parts.size() == 4 && i == 1 ? 24 : 60) + *part;
  }
  return sum;
}

std::vector<std::filesystem::path> SumoConfig::paths(const std::string& option) const {
  std::vector<std::filesystem::path> all;
  if (!has(option)) return all;
  for (const std::string_view name : split(values_.at(option), ","))
    all.push_back(file_.parent_path() / expanded_path(name));
  return all;
}

std::filesystem::path SumoConfig::network() const {
  const std::vector<std::filesystem::path> named = paths("net-file");
  if (named.size() != 1) throw InputError(file_, 0, "must name one net-file");
  return named.front();
}

std::vector<std::filesystem::path> SumoConfig::files() const {
  std::vector<std::filesystem::path> all{file_};
  for (const char* option :
       {"net-file", "route-files", "additional-files", "weight-files", "load-state"})
    std::ranges::copy(paths(option), std::back_inserter(all));
  return all;
}

}  // namespace roadsense
