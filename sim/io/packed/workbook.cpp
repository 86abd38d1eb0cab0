// libzip and Expat do the reading. GDAL's own driver drops the hours of the dates that pandas
// writes.
#include "sim/io/packed/workbook.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>

#include "core/base/step_time.hpp"
#include "sim/io/packed/archive.hpp"
#include "sim/io/text/clock.hpp"
#include "sim/io/text/input_file.hpp"
#include "sim/io/text/text.hpp"
#include "sim/io/text/xml.hpp"

namespace roadsense {
namespace {

/// The most that a sheet can have.
constexpr double kSheetRows = 1 << 20;
constexpr std::size_t kSheetColumns = 1 << 14;

/// A date is a number of days, and only its format tells it from other numbers.
enum class CellFormat : std::uint8_t { number, date, seconds, milliseconds };

CellFormat format_of_code(std::string_view code) {
  std::string letters;
  for (std::size_t i = 0; i < code.size(); ++i) {
    // Literal text, colours and locales, but not the elapsed hours of `[h]`.
    if (code[i] == '"' || (code[i] == '[' && !code.substr(i).starts_with("[h"))) {
      i = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
    } else if (code[i] == '\\' || code[i] == '_') {
      ++i;
    } else {
      letters += code[i];
    }
  }
  letters = lower_case(letters);
  if (letters.find("s.0") != std::string::npos) return CellFormat::milliseconds;
  if (letters.find_first_of("hs") != std::string::npos) return CellFormat::seconds;
  return letters.find_first_of("yd") != std::string::npos ? CellFormat::date : CellFormat::number;
}

CellFormat built_in_format(double id) {
  if ((id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58))
    return CellFormat::date;
  if (id == 47) return CellFormat::milliseconds;
  return (id >= 18 && id <= 22) || id == 45 || id == 46 ? CellFormat::seconds : CellFormat::number;
}

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

class Workbook {
 public:
  struct Sheet {
    std::string name;
    std::string part;
    bool is_hidden = false;
  };
  struct Text {
    std::string csv;
    std::size_t columns = 0;
  };

  explicit Workbook(std::filesystem::path file) : file_(std::move(file)) {
    std::map<std::string, std::string> parts;
    read_part("_rels/workbook.xml.rels", [&](std::string_view name, const XmlElement& element) {
      if (name == "Relationship") parts[element.text("Id")] = element.text("Target");
    });
    read_part("workbook.xml", [&](std::string_view name, const XmlElement& element) {
      if (is_one_of(element.find("date1904").value_or(""), {"1", "true"})) days_after_1900_ = 1462;
      if (name != "sheet") return;
      sheets.push_back({element.text("name"), parts[element.text("r:id")],
                        element.find("state").value_or("visible") != "visible"});
    });
    for (const auto& [id, part] : parts) {
      if (part.ends_with("styles.xml")) read_formats(part);
      if (part.ends_with("sharedStrings.xml")) read_strings(part);
    }
  }

  Text text_of(const Sheet& sheet) const {
    std::vector<std::pair<std::string, std::size_t>> rows;
    Text text;
    std::size_t bytes = 0;
    std::string type;
    std::size_t style = 0;
    const auto on_start = [&](std::string_view name, const XmlElement& element) {
      if (name == "row") {
        const double number = element.find("r") ? element.number("r", kSheetRows) : 0;
        rows.resize(std::max(rows.size() + 1, static_cast<std::size_t>(std::abs(number))));
      }
      if (name != "c" || rows.empty()) return;
      type = element.find("t").value_or("n");
      style = element.find("s") ? static_cast<std::size_t>(std::abs(element.number("s", 1e9))) : 0;
      auto& [row, cells] = rows.back();
      const std::size_t column = std::max(cells + 1, column_of(element.find("r").value_or("")));
      row.append(column - std::max<std::size_t>(cells, 1), ',');
      text.columns = std::max(text.columns, cells = column);
      check_size(bytes + rows.size() * text.columns);
    };
    read_values(sheet.part, on_start, "c", [&](const std::string& value) {
      if (rows.empty() || value.empty()) return;
      const std::string cell = cell_text(value, type, style);
      check_size(bytes += cell.size());
      rows.back().first += '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
    });
    check_size(bytes + rows.size() * text.columns);
    for (const auto& [row, cells] : rows)
      text.csv += row + std::string(text.columns + 1 - std::max<std::size_t>(cells, 1), ',') + '\n';
    return text;
  }

  std::vector<Sheet> sheets;

 private:
  using OnStart = std::function<void(std::string_view, const XmlElement&)>;

  /// From 1, of a reference such as `AB12`.
  static std::size_t column_of(std::string_view reference) {
    std::size_t column = 0;
    for (const char c : reference.substr(0, 3)) {
      if (c >= 'A' && c <= 'Z') column = 26 * column + (c - 'A' + 1);
    }
    return std::min(column, kSheetColumns);
  }

  void check_size(std::size_t bytes) const {
    if (bytes > input_limit::kWholeBytes) throw InputError("is too large; save it as CSV");
    check_growth(file_, packed_bytes_, bytes);
  }

  void read_part(const std::string& part, const OnStart& on_start,
                 const decltype(XmlHandler::on_end)& on_end = {}) const {
    const auto start = [&](const XmlElement& one) { on_start(local_name(one.name()), one); };
    const std::string name = part.starts_with('/') ? part.substr(1) : "xl/" + part;
    // Any other name would be taken for a sheet's, or lead out of the workbook.
    if (!name.starts_with("xl/") || name.find("..") != std::string::npos || name.ends_with('/'))
      throw InputError(file_, 0, "is a workbook that is damaged");
    read_xml(file_ / name, {start, on_end}, Growth::limited);
  }

  /// Hands over the text within each `holder`, without formulas and aids to pronunciation.
  void read_values(const std::string& part, const OnStart& on_start, std::string_view holder,
                   const std::function<void(const std::string&)>& take) const {
    std::string value;
    std::size_t before_aid = 0;
    const auto start = [&](std::string_view name, const XmlElement& element) {
      if (name == "rPh") before_aid = value.size();
      on_start(name, element);
    };
    read_part(part, start, [&](std::string_view name, const std::string& text) {
      name = local_name(name);
      if (name == "t" || name == "v") value += text;
      if (name == "rPh") value.resize(std::min(before_aid, value.size()));
      if (name == holder) take(std::exchange(value, ""));
    });
  }

  void read_strings(const std::string& part) {
    std::size_t bytes = 0;
    read_values(
        part, [](std::string_view, const XmlElement&) {}, "si",
        [&](const std::string& text) {
          check_size(bytes += text.size());
          strings_.push_back(text);
        });
  }

  void read_formats(const std::string& part) {
    std::map<double, CellFormat> own;
    bool is_of_cells = false;
    read_part(part, [&](std::string_view name, const XmlElement& element) {
      if (name.ends_with("Xfs")) is_of_cells = name == "cellXfs";
      const double id = parse_number(element.find("numFmtId").value_or("")).value_or(0);
      if (name == "numFmt") own.try_emplace(id, format_of_code(element.text("formatCode")));
      if (name == "xf" && is_of_cells)
        formats_.push_back(own.contains(id) ? own[id] : built_in_format(id));
    });
  }

  std::string cell_text(const std::string& value, std::string_view type, std::size_t style) const {
    const double number = parse_number(value).value_or(-1);
    if (type == "b") return number == 1 ? "true" : "false";
    if (type == "s") {
      if (number < 0 || number >= static_cast<double>(strings_.size()))
        throw InputError("this cell names a text that the workbook lacks");
      return strings_[static_cast<std::size_t>(number)];
    }
    const CellFormat format = style < formats_.size() ? formats_[style] : CellFormat::number;
    constexpr double kLastDay = 2'958'465;
    if (type != "n" || format == CellFormat::number || number < 0 || number > kLastDay)
      return value;
    const double steps = format == CellFormat::milliseconds ? 1000 : 1;
    const double seconds = std::round(number * kDayS * steps) / steps;
    // A time of day, or one that has elapsed.
    if (number < 366) {
      return fmt::format("{:02}:{:02}:{:06.3f}", std::floor(seconds / 3600),
                         std::floor(std::fmod(seconds, 3600) / 60), std::fmod(seconds, 60));
    }
    const double clock_s = seconds + (days_after_1900_ - kDayNumberOf1970) * kDayS;
    const bool is_day = format == CellFormat::date && std::fmod(seconds, kDayS) == 0;
    return is_day ? format_date(clock_s) : format_date_time(clock_s);
  }

  std::filesystem::path file_;
  std::size_t packed_bytes_ = file_size(file_);
  double days_after_1900_ = 0;
  std::vector<CellFormat> formats_;
  std::vector<std::string> strings_;
};

}  // namespace

std::string sheet_as_csv(const std::filesystem::path& path) {
  const std::filesystem::path file = file_on_disk(path);
  const Workbook book(file);
  std::vector<std::string> names;
  std::vector<std::string> tables;
  for (const Workbook::Sheet& sheet : book.sheets) {
    names.push_back(in_quotes(sheet.name));
    const bool is_named =
        path != file && lower_case(sheet.name) == lower_case(path.filename().string());
    if (is_named || (path == file && book.sheets.size() == 1)) return book.text_of(sheet).csv;
    if (path != file || sheet.is_hidden || tables.size() > 1) continue;
    if (Workbook::Text text = book.text_of(sheet); text.columns > 1)
      tables.push_back(std::move(text.csv));
  }
  if (tables.size() == 1) return std::move(tables.front());
  throw InputError(file, 0,
                   fmt::format("is a workbook with the sheets {}; name one, as in {}/SHEET",
                               fmt::join(names, ", "), file.filename().string()));
}

}  // namespace roadsense
