#include "sim/io/table/csv_reader.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cstring>
#include <map>
#include <roadsense/error.hpp>
#include <utility>

#include "sim/io/text/clock.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {

class CsvReader::Parser {
 public:
  explicit Parser(char separator) : by_spaces_(separator == ' ') {
    csv_init(&parser_, CSV_REPALL_NL);
    csv_set_delim(&parser_, separator);
    csv_set_space_func(&parser_, [](unsigned char c) { return c == ' ' ? 1 : 0; });
    csv_set_blk_size(&parser_, 1 << 16);
  }
  ~Parser() { csv_free(&parser_); }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  void feed(std::string_view bytes) {
    open_bytes_ += bytes.size();
    csv_parse(&parser_, bytes.data(), bytes.size(), &on_cell, &on_line_end, this);
  }
  /// The line of the row that has not ended yet, and roughly its size.
  std::size_t open_line() const { return row_.line; }
  std::size_t open_bytes() const { return open_bytes_; }
  bool is_too_wide() const { return is_too_wide_; }

  std::deque<CsvRow> rows;

 private:
  static void on_cell(void* bytes, std::size_t size, void* self) {
    auto& parser = *static_cast<Parser*>(self);
    if (parser.row_.cells.size() == input_limit::kCellsInRow) parser.is_too_wide_ = true;
    if (parser.is_too_wide_ || (parser.by_spaces_ && size == 0)) return;
    const std::string_view cell(static_cast<const char*>(bytes), size);
    parser.lines_in_cells_ += std::count(cell.begin(), cell.end(), '\n');
    parser.row_.cells.emplace_back(trim(cell));
  }

  static void on_line_end(int end, void* self) { static_cast<Parser*>(self)->end_line(end); }

  void end_line(int end) {
    open_bytes_ = 0;
    if (std::exchange(last_end_, end) == '\r' && end == '\n' && row_.cells.empty()) return;
    CsvRow next{.line = row_.line + 1 + std::exchange(lines_in_cells_, 0)};
    next.cells.reserve(row_.cells.size());
    const auto is_empty = [](const std::string& cell) { return cell.empty(); };
    if (std::all_of(row_.cells.begin(), row_.cells.end(), is_empty)) {
      next.empty_rows_above = row_.empty_rows_above + (row_.cells.size() > 1 ? 1 : 0);
    } else if (row_.line > 1 || !row_.cells.front().starts_with("sep=")) {
      if (by_spaces_) join_date_and_clock(row_.cells);
      rows.push_back(std::move(row_));
    }
    row_ = std::move(next);
  }

  /// Where the space in a time makes a row one cell longer than the row above.
  void join_date_and_clock(std::vector<std::string>& cells) {
    const auto date = std::ranges::adjacent_find(cells, [](const auto& a, const auto& b) {
      return b.find(':') < 3 && !parse_number(a) && parse_timestamp(a);
    });
    if (cells.size() == width_above_ + 1 && date != cells.end()) {
      *date += ' ' + date[1];
      cells.erase(date + 1);
    }
    width_above_ = cells.size();
  }

  bool by_spaces_;
  std::size_t width_above_ = 0;
  csv_parser parser_{};
  CsvRow row_{.line = 1};
  std::size_t lines_in_cells_ = 0;
  std::size_t open_bytes_ = 0;
  int last_end_ = 0;
  bool is_too_wide_ = false;
};

UsualWidth usual_width(const std::deque<CsvRow>& rows) {
  std::map<std::size_t, std::size_t> rows_by_width;
  for (const CsvRow& row : rows) ++rows_by_width[row.cells.size()];
  UsualWidth usual;
  for (const auto& [cells, count] : rows_by_width) {
    if (cells > 1 && count >= usual.rows) usual = {cells, count};
  }
  return usual;
}

CsvReader::CsvReader(const std::filesystem::path& path, Spaces spaces) : path_(path), file_(path) {
  constexpr std::size_t kSampleLines = 40;
  std::string sample;
  for (std::size_t lines = 0; lines < kSampleLines && sample.size() < input_limit::kRecordBytes;) {
    const std::string_view piece = read();
    sample += piece.empty() ? "\n" : piece;
    if (piece.empty()) break;
    lines +=
        std::count_if(piece.begin(), piece.end(), [](char c) { return c == '\n' || c == '\r'; });
  }
  if (sample.find('\0') < sample.find('\n', 8) || sample.find_first_of("\1\2\3\x12") < 64) {
    throw InputError(path, 0, "is not UTF-8 text; save the table as CSV in UTF-8");
  }

  // Commas lose a tie to tabs and semicolons, since decimal commas can line up as well as
  // separators do. Bars and spaces also stand within cells, and so need a clear lead.
  std::size_t best_rows = 0;
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    const bool needs_lead = separator == '|' || separator == ' ';
    if (separator == ' ' && spaces == Spaces::are_text) break;
    if (needs_lead && 2 * best_rows > parser_->rows.size()) break;
    auto parser = std::make_unique<Parser>(separator);
    feed(*parser, sample);
    const std::size_t rows = usual_width(parser->rows).rows;
    if (needs_lead && (rows < 2 || 2 * rows <= parser->rows.size())) continue;
    if (rows <= best_rows * (needs_lead ? 3 : 1) && (parser_ || separator != ',')) continue;
    best_rows = rows;
    separator_ = separator;
    parser_ = std::move(parser);
  }
}

CsvReader::~CsvReader() = default;

void CsvReader::feed(Parser& parser, std::string_view bytes) const {
  parser.feed(bytes);
  if (!parser.is_too_wide()) return;
  throw InputError(
      path_, 0, fmt::format("a row has more than the limit of {} cells", input_limit::kCellsInRow));
}

std::string_view CsvReader::read() {
  std::string_view piece = file_.read();
  if (!std::exchange(started_, true) && piece.starts_with("\xFF\xFE")) {
    is_utf16_ = true;
    piece.remove_prefix(2);
  }
  if (!is_utf16_) return piece;
  std::string bytes(piece);
  // A letter's two halves may lie in two pieces.
  while (!piece.empty() && (bytes.back() & 0xFC) == 0xD8) bytes += piece = file_.read();
  std::u16string units(bytes.size() / 2, 0);
  std::memcpy(units.data(), bytes.data(), 2 * units.size());
  return utf8_ = boost::locale::conv::utf_to_utf<char>(units);
}

void CsvReader::put_back(CsvRow row) { parser_->rows.push_front(std::move(row)); }

const std::deque<CsvRow>& CsvReader::upcoming() const { return parser_->rows; }

bool CsvReader::at_end() {
  while (parser_->rows.empty() && !finished_) {
    const std::string_view piece = read();
    finished_ = piece.empty();
    feed(*parser_, finished_ ? "\n" : piece);
    if (parser_->open_bytes() > (finished_ ? 0 : input_limit::kRecordBytes)) {
      throw InputError(path_, parser_->open_line(), "this row never ends; is a quote left open?");
    }
  }
  return parser_->rows.empty();
}

std::optional<CsvRow> CsvReader::next() {
  if (at_end()) return std::nullopt;
  CsvRow row = std::move(parser_->rows.front());
  parser_->rows.pop_front();
  return row;
}

}  // namespace roadsense
