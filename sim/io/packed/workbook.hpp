#pragma once

#include <filesystem>
#include <string>

namespace roadsense {

/// The sheet `book.xlsx/SHEET`, or the only table of `book.xlsx`, with a line for each row and with
/// dates in ISO 8601.
std::string sheet_as_csv(const std::filesystem::path& path);

}  // namespace roadsense
