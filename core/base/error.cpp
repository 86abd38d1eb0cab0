#include <roadsense/error.hpp>

namespace roadsense {
namespace {

std::string place(const std::filesystem::path& file, std::size_t line, std::size_t column) {
  std::string text = file.string();
  if (line > 0) text += ':' + std::to_string(line);
  if (line > 0 && column > 0) text += ':' + std::to_string(column);
  return text;
}

}  // namespace

InputError::InputError(const std::filesystem::path& file, std::size_t line,
                       const std::string& cause, std::size_t column)
    : std::runtime_error(place(file, line, column) + ": " + cause), names_a_file_(true) {}

}  // namespace roadsense
