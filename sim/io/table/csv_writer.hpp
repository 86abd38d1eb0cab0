#pragma once

#include <ostream>
#include <string_view>

#include "sim/io/table/table_writer.hpp"

namespace roadsense {

class CsvWriter final : public TableWriter {
 public:
  explicit CsvWriter(std::ostream& out) : out_(out) {}

  using TableWriter::cell;
  /// Quoted where it must be, and with an apostrophe before what could pass for a formula.
  CsvWriter& cell(std::string_view text) override;
  /// The shortest digits that read back to the same value.
  CsvWriter& cell(double number) override;
  CsvWriter& end_row() override;

 private:
  CsvWriter& plain(std::string_view text);

  std::ostream& out_;
  bool row_started_ = false;
};

/// Undoes the apostrophe that CsvWriter puts before a would-be formula.
std::string_view without_formula_guard(std::string_view cell);

}  // namespace roadsense
