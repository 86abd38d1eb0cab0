#include "sim/io/table/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <utility>

#include "sim/io/table/csv_writer.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

constexpr const char* kMayBeThousands =
    "may hold a thousands separator; save the numbers without one";

std::optional<double> parse_with_decimal_comma(std::string_view text) {
  std::string number(text);
  std::replace(number.begin(), number.end(), ',', '.');
  return parse_number(number);
}

/// Whether the mark in a number could set off thousands, as in 1,234 but not in 0,234 or 1,23.
bool may_mark_thousands(std::string_view number, char mark) {
  if (number.starts_with('-')) number.remove_prefix(1);
  const std::size_t place = number.find(mark);
  return place <= 3 && place > 0 && number.size() == place + 4 && number.front() != '0';
}

/// As 1,234 or 12 345.6.
bool has_groups_of_digits(std::string_view text) {
  const std::vector<std::string_view> groups = split(text, ".,' \xC2\xA0");
  const auto is_digits = [](std::string_view group) { return parse_number(group).has_value(); };
  return groups.size() > 1 && groups[0].size() <= 4 && groups[1].size() == 3 &&
         std::all_of(groups.begin(), groups.end(), is_digits);
}

/// From `1,234.5`, `1.234,5`, `1 234` or `1,234,567`, in which the marks can mean just one thing.
std::optional<double> parse_with_groups(std::string_view text) {
  const std::size_t first = text.find_first_not_of("-0123456789");
  if (first == 0 || first > (text.starts_with('-') ? 4 : 3)) return std::nullopt;
  for (const std::string_view mark : {",", ".", " ", "'", "\u00A0", "\u202F", "\u2019"}) {
    std::string number(text.substr(0, first));
    std::string_view rest = text.substr(first);
    while (rest.starts_with(mark) && rest.size() >= mark.size() + 3 &&
           rest.find_first_not_of("0123456789", mark.size()) >= mark.size() + 3) {
      number += rest.substr(mark.size(), 3);
      rest.remove_prefix(mark.size() + 3);
    }
    const std::size_t groups = (number.size() - first) / 3;
    if (groups == 0) continue;
    const bool is_plain = rest.empty() ? groups > 1 || (mark != "," && mark != ".")
                                       : rest.find_first_of(".,") == 0 && !rest.starts_with(mark);
    return is_plain ? parse_with_decimal_comma(number.append(rest)) : std::nullopt;
  }
  return std::nullopt;
}

bool is_total(const CsvRow& row) {
  const std::string label = lower_case(row.cells.front());
  return is_one_of(label, {"total", "totals", "total:", "grand total", "sum", "average"});
}

}  // namespace

Table::Table(const std::filesystem::path& path, const std::function<bool(Cells)>& is_header,
             const std::vector<std::string>& chosen)
    : path_(path), reader_(path) {
  if (reader_.at_end()) throw InputError(path, 0, "is empty");
  const HeaderPlace place = find_header(reader_.upcoming(), is_header, chosen);
  for (std::size_t above = 0; above < place.rows_above; ++above) reader_.next();
  row_ = header_ = reader_.next().value_or(CsvRow{});
  header_.cells.resize(used_width(header_.cells));
  if (place.is_absent) {
    std::vector<std::string> numbers(
        std::max(row_.cells.size(), usual_width(reader_.upcoming()).cells));
    for (std::size_t column = 0; column < numbers.size(); ++column)
      numbers[column] = std::to_string(column + 1);
    name_columns(std::move(numbers));
  } else if (!reader_.at_end() && starts_with_units(reader_.upcoming())) {
    units_ = reader_.next().value_or(CsvRow{}).cells;
  }
  if (!reader_.at_end()) find_decimal_mark();
}

void Table::find_decimal_mark() {
  for (const CsvRow& row : reader_.upcoming()) {
    for (const std::string& text : row.cells) {
      const std::size_t place = text.find_first_of(".,");
      if (place == std::string::npos || may_mark_thousands(text, text[place])) continue;
      if (!parse_with_decimal_comma(text)) continue;
      decimal_mark_ = text[place] == ',' ? DecimalMark::comma : DecimalMark::point;
      if (decimal_mark_ == DecimalMark::comma) return;
    }
  }
}

std::string Table::unit_text(std::size_t column) const {
  return column < units_.size() ? units_[column] : "";
}

void Table::name_columns(std::vector<std::string> names) {
  header_.cells = std::move(names);
  has_header_ = false;
  CsvRow first = row_;
  first.empty_rows_above = 0;
  reader_.put_back(std::move(first));
}

Cells Table::first_row() const {
  return reader_.upcoming().empty() ? Cells{} : reader_.upcoming().front().cells;
}

std::vector<std::string> Table::sample(std::size_t column) const {
  constexpr std::size_t kEnough = 200;
  std::vector<std::string> cells;
  for (const CsvRow& row : reader_.upcoming()) {
    if (column >= row.cells.size() || row.cells[column].empty()) continue;
    const std::string& text = row.cells[column];
    const auto number =
        decimal_mark_ == DecimalMark::comma ? parse_with_decimal_comma(text) : std::nullopt;
    cells.emplace_back(number ? fmt::to_string(*number) : without_formula_guard(text));
    if (cells.size() == kEnough) break;
  }
  return cells;
}

bool Table::next() {
  std::optional<CsvRow> row = reader_.next();
  // Files that were joined end to end repeat their header.
  while (row && has_header_ &&
         (row->cells == units_ ||
          std::ranges::equal(Cells(row->cells).first(used_width(row->cells)), header_.cells)))
    row = reader_.next();
  if (!row) return false;
  row_ = std::move(*row);
  rows_ += row_.empty_rows_above + 1;
  return true;
}

void Table::for_each_row(const Warn& warn, const std::function<void()>& read) {
  BadRows bad_rows;
  while (next()) {
    bad_rows.attempt([&] {
      if (const std::size_t width = used_width(row_.cells); width > header_.cells.size()) {
        throw bad_row(
            has_header_
                ? fmt::format("this row has {} cells, and the header on line {} has {}: {}", width,
                              header_.line, header_.cells.size(), listed(header_.cells))
                : fmt::format("this row has {} cells, and the others have {}", width,
                              header_.cells.size()));
      }
      if (reader_.at_end() && is_total(row_)) throw bad_row("this is a row of totals");
      read();
    });
  }
  bad_rows.report(warn);
}

std::string_view Table::cell(std::size_t column) const {
  return column < row_.cells.size() ? std::string_view(row_.cells[column]) : "";
}

std::string Table::text(std::size_t column) const {
  const std::string_view bytes = without_formula_guard(cell(column));
  try {
    namespace conv = boost::locale::conv;
    return conv::utf_to_utf<char>(bytes.data(), bytes.data() + bytes.size(), conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    throw error("this row is not UTF-8 text; save the table as CSV in UTF-8");
  }
}

std::string Table::id(std::size_t column) const {
  if (cell(column).empty()) throw error(column, "is empty");
  return text(column);
}

/// Where commas may be decimal, `12.500` beside `800` is more likely 12500. A writer of three
/// decimals would have given `800.000`.
void Table::check_point_is_decimal(std::size_t column) const {
  seen_.resize(std::max(seen_.size(), column + 1));
  Seen& seen = seen_[column];
  const std::string_view text = cell(column);
  seen.whole =
      seen.whole || (text.size() <= 3 && text.find_first_not_of("0123456789") > 3 && text != "0");
  if (!seen.may_be_thousands && may_mark_thousands(text, '.'))
    seen.may_be_thousands = error(column, kMayBeThousands);
  if (seen.whole && seen.may_be_thousands) throw seen.may_be_thousands->as_refusal();
}

std::optional<double> Table::try_number(std::size_t column) const {
  const std::string_view text = cell(column);
  if (text.find(',') == std::string_view::npos) {
    const bool doubtful = decimal_mark_ == DecimalMark::comma && may_mark_thousands(text, '.');
    const std::optional<double> number = doubtful ? std::nullopt : parse_number(text);
    if (number && decimal_mark_ == DecimalMark::unknown && reader_.separator() != ',' && rows_ > 0)
      check_point_is_decimal(column);
    return number;
  }
  const bool comma_is_decimal =
      decimal_mark_ == DecimalMark::comma || !may_mark_thousands(text, ',') ||
      (decimal_mark_ == DecimalMark::unknown && reader_.separator() == ';');
  return comma_is_decimal ? parse_with_decimal_comma(text) : std::nullopt;
}

double Table::number(std::size_t column) const {
  if (const std::optional<double> value = try_number(column)) return *value;
  const std::string_view text = cell(column);
  if (const std::optional<double> value = parse_with_groups(text)) return *value;
  if (text.empty()) throw error(column, "is empty");
  if (!has_groups_of_digits(text)) throw error(column, "is not a number");
  // Leaving out such rows would leave out just the large numbers.
  throw error(column, kMayBeThousands).as_refusal();
}

bool Table::is_missing(std::size_t column) const {
  return is_one_of(lower_case(cell(column)), {"", "-", "--", "–", "—", "nan", "na", "<na>", "n/a",
                                              "#n/a", "null", "none", "\\n"});
}

std::optional<double> Table::optional_number(std::size_t column) const {
  const std::optional<double> value = try_number(column);
  return value || is_missing(column) ? value : number(column);
}

BadRow Table::error(std::size_t column, const std::string& fault) const {
  const std::string value = cell(column).empty() ? "the cell" : in_quotes(cell(column));
  return bad_row(fmt::format("{} in column {} {}", value, in_quotes(header_.cells[column]), fault));
}

}  // namespace roadsense
