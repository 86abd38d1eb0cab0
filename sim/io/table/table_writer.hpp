#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace roadsense {

/// Takes a table cell by cell, its header first: `table.row("segment", "mean").row(id, 41.5)`.
class TableWriter {
 public:
  virtual ~TableWriter() = default;

  virtual TableWriter& cell(std::string_view text) = 0;
  /// NaN is an empty cell.
  virtual TableWriter& cell(double number) = 0;
  TableWriter& cell(std::integral auto number) {
    const auto rounded = static_cast<double>(number);
    return rounded < 1e15 ? cell(rounded) : cell(std::to_string(number));
  }
  virtual TableWriter& end_row() = 0;

  template <class... Cells>
  TableWriter& row(const Cells&... cells) {
    (cell(cells), ...);
    return end_row();
  }
};

/// A table in memory.
class ColumnTable final : public TableWriter {
 public:
  /// It holds numbers, unless any of its cells is text.
  struct Column {
    std::string name;
    std::vector<double> numbers;
    std::vector<std::string> texts;
  };

  using TableWriter::cell;
  TableWriter& cell(std::string_view text) override;
  TableWriter& cell(double number) override;
  TableWriter& end_row() override;

  const std::vector<Column>& columns() const { return columns_; }
  void write_to(TableWriter& table) const;

 private:
  std::vector<Column> columns_;
  /// The header is one of them.
  std::size_t rows_ = 0;
  std::size_t next_ = 0;
};

}  // namespace roadsense
