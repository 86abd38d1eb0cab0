#pragma once

#include <filesystem>
#include <roadsense/error.hpp>
#include <string_view>

namespace roadsense {

/// Throws if a file starts as one of the binary formats that data sets come in, and says what to
/// do with it. Nothing of it is loaded or shown.
void refuse_binary_format(const std::filesystem::path& file, std::string_view start);
InputError numpy_archive_refusal(const std::filesystem::path& file);

}  // namespace roadsense
