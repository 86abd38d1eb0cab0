#pragma once

#include <cmath>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "sim/io/text/input_file.hpp"

namespace roadsense {

/// An element's start tag, which lasts only as long as the call that it is handed to.
class XmlElement {
 public:
  XmlElement(std::string_view name, const char** attributes, std::size_t line)
      : name_(name), attributes_(attributes), line_(line) {}

  std::string_view name() const { return name_; }
  std::size_t line() const { return line_; }
  std::optional<std::string_view> find(std::string_view attribute) const;
  /// These throw where the attribute is missing, is no number, or is too large either way.
  std::string text(std::string_view attribute) const;
  double number(std::string_view attribute, double largest = INFINITY) const;

 private:
  std::string_view name_;
  const char** attributes_;
  std::size_t line_;
};

struct XmlHandler {
  std::function<void(const XmlElement&)> on_start;
  /// Gets the element's name, and the text since the last tag.
  std::function<void(std::string_view, const std::string&)> on_end;
  /// For messages.
  std::string_view format = "XML";
};

/// Streams a file through `handler`. An InputError from that gains the file and the line.
void read_xml(const std::filesystem::path& path, const XmlHandler& handler,
              Growth growth = Growth::any);

/// The name of the outermost element. It is empty if the file does not start as XML does.
std::string xml_root(const std::filesystem::path& path);

}  // namespace roadsense
