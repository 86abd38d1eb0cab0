#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/io/text/input_file.hpp"

namespace roadsense {

struct CsvRow {
  /// Trimmed.
  std::vector<std::string> cells;
  std::size_t line = 0;
  /// Rows of bare separators, which are not handed out, just above this one.
  std::size_t empty_rows_above = 0;
};

/// The number of cells that most of the rows have, if two or more, and how many rows have it.
struct UsualWidth {
  std::size_t cells = 1;
  std::size_t rows = 0;
};
UsualWidth usual_width(const std::deque<CsvRow>& rows);

/// Streams the rows that hold anything, split at commas, semicolons, tabs, bars or spaces as the
/// file has it.
class CsvReader {
 public:
  /// Whether spaces may part the cells. In a list of one column they never do.
  enum class Spaces { may_part_cells, are_text };

  explicit CsvReader(const std::filesystem::path& path, Spaces spaces = Spaces::may_part_cells);
  ~CsvReader();

  char separator() const { return separator_; }
  /// The rows that are parsed and not yet taken. At first there are enough to judge the layout by.
  const std::deque<CsvRow>& upcoming() const;
  std::optional<CsvRow> next();
  void put_back(CsvRow row);
  bool at_end();

 private:
  class Parser;

  /// The next piece of the file, in UTF-8.
  std::string_view read();
  void feed(Parser& parser, std::string_view bytes) const;

  std::filesystem::path path_;
  InputFile file_;
  /// Of a file in UTF-16, which is what Windows means by Unicode.
  std::string utf8_;
  bool is_utf16_ = false;
  bool started_ = false;
  char separator_ = ',';
  std::unique_ptr<Parser> parser_;
  bool finished_ = false;
};

}  // namespace roadsense
