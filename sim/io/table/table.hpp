#pragma once

#include <functional>
#include <roadsense/error.hpp>
#include <span>
#include <string_view>

#include "sim/io/table/header.hpp"
#include "sim/io/table/options.hpp"
#include "sim/io/text/bad_rows.hpp"

namespace roadsense {

/// A table as people save it: under a title, with blank rows, with decimal commas.
class Table {
 public:
  /// See find_header. With no header, the columns are named 1, 2, 3.
  Table(const std::filesystem::path& path, const std::function<bool(Cells)>& is_header,
        const std::vector<std::string>& chosen = {});
  Table(const std::filesystem::path& path, const std::function<bool(Cells)>& is_header,
        const ColumnNames& chosen)
      : Table(path, is_header,
              chosen.of_readings().empty() ? chosen.of_places() : chosen.of_readings()) {}

  const std::filesystem::path& path() const { return path_; }
  bool has_header() const { return has_header_; }
  Cells header() const { return header_.cells; }
  /// From the row of units under the header, if there is one.
  std::string unit_text(std::size_t column) const;
  /// For a table with no header: what was taken for one is the first row.
  void name_columns(std::vector<std::string> names);

  /// These two look ahead, and serve before any row is read. The row is empty if there is none.
  Cells first_row() const;
  /// The cells that hold anything, among a column's first.
  std::vector<std::string> sample(std::size_t column) const;

  /// Calls `read` at each row. As BadRows has it, a few that throw a BadRow are left out.
  void for_each_row(const Warn& warn, const std::function<void()>& read);
  const CsvRow& row() const { return row_; }
  /// From 0. Bad rows count, and rows of bare separators too.
  std::size_t row_number() const { return rows_ - 1; }

  // These throw a BadRow on a cell that does not hold what is asked for.

  /// May be empty.
  std::string text(std::size_t column) const;
  /// Never empty.
  std::string id(std::size_t column) const;
  double number(std::size_t column) const;
  /// An empty cell, `NaN`, `NA`, `null` and their like.
  bool is_missing(std::size_t column) const;
  /// Empty if it is missing.
  std::optional<double> optional_number(std::size_t column) const;
  /// Empty for anything but a number.
  std::optional<double> try_number(std::size_t column) const;

  /// Refuses the file, at the present row, which at first is the header.
  InputError error(const std::string& cause) const { return {path_, row_.line, cause}; }
  BadRow bad_row(const std::string& cause) const { return {path_, row_.line, cause}; }
  /// Names the column and its value, and then `fault`.
  BadRow error(std::size_t column, const std::string& fault) const;

 private:
  enum class DecimalMark { unknown, point, comma };

  std::string_view cell(std::size_t column) const;
  bool next();
  void find_decimal_mark();
  void check_point_is_decimal(std::size_t column) const;

  std::filesystem::path path_;
  CsvReader reader_;
  CsvRow header_;
  CsvRow row_;
  std::vector<std::string> units_;
  bool has_header_ = true;
  std::size_t rows_ = 0;
  DecimalMark decimal_mark_ = DecimalMark::unknown;
  /// By column, the kinds of number that have been read from it.
  struct Seen {
    bool whole = false;
    std::optional<BadRow> may_be_thousands;
  };
  mutable std::vector<Seen> seen_;
};

}  // namespace roadsense
