#include "sim/io/text/xml.hpp"
#include "sim/io/packed/archive.hpp"

#include <expat.h>
#include <fmt/format.h>

#include <roadsense/error.hpp>

#include "sim/io/text/input_file.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

class XmlStream {
 public:
  XmlStream(const std::filesystem::path& path, const XmlHandler& handler,
            Growth growth = Growth::any)
      : path_(path), file_(path, input_limit::kStreamedBytes, growth), handler_(handler) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), &on_start, &on_end);
    XML_SetCharacterDataHandler(parser_.get(), &on_text);
  }

  /// False once the file has ended.
  bool parse_piece() {
    const std::string_view piece = file_.read();
    bytes_since_tag_ += piece.size();
    if (bytes_since_tag_ > input_limit::kRecordBytes) throw error("this element never ends");
    const bool is_last = piece.empty();
    if (XML_Parse(parser_.get(), piece.data(), piece.size(), is_last) == XML_STATUS_OK)
      return !is_last;
    if (failure_) std::rethrow_exception(failure_);
    if (is_last)
      throw error(
          fmt::format("broken {}: it ends early; was the file cut short?", handler_.format));
    const XML_Error fault = XML_GetErrorCode(parser_.get());
    throw error(fmt::format("broken {}: {}{}", handler_.format, XML_ErrorString(fault),
                            fault == XML_ERROR_INVALID_TOKEN ? ", or text that is not UTF-8" : ""));
  }

 private:
  static void on_start(void* self, const char* name, const char** attributes) {
    auto& stream = *static_cast<XmlStream*>(self);
    stream.at_tag([&] {
      if (++stream.depth_ > input_limit::kNesting) throw InputError("elements nest too deeply");
      stream.handler_.on_start(XmlElement(name, attributes, stream.line()));
    });
  }

  static void on_end(void* self, const char* name) {
    auto& stream = *static_cast<XmlStream*>(self);
    stream.at_tag([&] {
      --stream.depth_;
      if (stream.handler_.on_end) stream.handler_.on_end(name, stream.text_);
    });
  }

  static void on_text(void* self, const char* text, int size) {
    static_cast<XmlStream*>(self)->text_.append(text, size);
  }

  /// Exceptions must not unwind through the C parser, so they wait in `failure_`.
  template <class Action>
  void at_tag(const Action& action) {
    if (failure_) return;
    try {
      action();
    } catch (const InputError& cause) {
      failure_ = std::make_exception_ptr(error(cause.what()));
    } catch (...) {
      failure_ = std::current_exception();
    }
    if (failure_) XML_StopParser(parser_.get(), XML_FALSE);
    text_.clear();
    bytes_since_tag_ = 0;
  }

  std::size_t line() const { return XML_GetCurrentLineNumber(parser_.get()); }
  InputError error(const std::string& cause) const { return {path_, line(), cause}; }

  const std::filesystem::path& path_;
  InputFile file_;
  const XmlHandler& handler_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr),
                                                                  &XML_ParserFree};
  std::exception_ptr failure_;
  std::string text_;
  std::size_t depth_ = 0;
  std::size_t bytes_since_tag_ = 0;
};

}  // namespace

std::optional<std::string_view> XmlElement::find(std::string_view attribute) const {
  for (const char** pair = attributes_; *pair != nullptr; pair += 2) {
    if (attribute == pair[0]) return pair[1];
  }
  return std::nullopt;
}

std::string XmlElement::text(std::string_view attribute) const {
  if (const auto value = find(attribute)) return std::string(*value);
  throw InputError(fmt::format("<{}> has no attribute '{}'", name_, attribute));
}

double XmlElement::number(std::string_view attribute, double largest) const {
  const std::string value = text(attribute);
  const std::optional<double> parsed = parse_number(value);
  if (parsed && std::abs(*parsed) <= largest) return *parsed;
  throw InputError(fmt::format("{} {} of <{}> is {}", attribute, in_quotes(value), name_,
                               parsed ? "too large" : "not a number"));
}

void read_xml(const std::filesystem::path& path, const XmlHandler& handler, Growth growth) {
  XmlStream stream(path, handler, growth);
  while (stream.parse_piece()) {
  }
}

std::string xml_root(const std::filesystem::path& path) {
  std::string root;
  if (is_in_workbook(path) || !trim(InputFile(path).read()).starts_with('<')) return root;
  const XmlHandler handler{[&](const XmlElement& element) {
    if (root.empty()) root = element.name();
  }};
  XmlStream stream(path, handler);
  while (root.empty() && stream.parse_piece()) {
  }
  return root;
}

}  // namespace roadsense
