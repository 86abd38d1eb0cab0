#include "sim/io/table/table_writer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace roadsense {
namespace {

std::string cell_text(double number) { return std::isnan(number) ? "" : fmt::to_string(number); }

}  // namespace

TableWriter& ColumnTable::cell(std::string_view text) {
  if (rows_ == 0) {
    columns_.push_back({std::string(text)});
    return *this;
  }
  Column& column = columns_.at(next_++);
  for (const double number : std::exchange(column.numbers, {})) {
    column.texts.push_back(cell_text(number));
  }
  column.texts.emplace_back(text);
  return *this;
}

TableWriter& ColumnTable::cell(double number) {
  if (!columns_.at(next_).texts.empty()) return cell(cell_text(number));
  columns_[next_++].numbers.push_back(number);
  return *this;
}

TableWriter& ColumnTable::end_row() {
  ++rows_;
  next_ = 0;
  return *this;
}

void ColumnTable::write_to(TableWriter& table) const {
  for (const Column& column : columns_) table.cell(column.name);
  table.end_row();
  for (std::size_t row = 0; row + 1 < rows_; ++row) {
    for (const Column& column : columns_) {
      column.texts.empty() ? table.cell(column.numbers[row]) : table.cell(column.texts[row]);
    }
    table.end_row();
  }
}

}  // namespace roadsense
