#include "sim/io/table/segment_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "sim/io/geo/segment_finder.hpp"
#include "sim/io/table/columns.hpp"
#include "sim/io/table/csv_writer.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

/// Takes the header, and any title above it, from `reader`. Empty if there is none.
Column take_header(CsvReader& reader) {
  const std::string names = fmt::format("{} id site", usual_names::kSegment);
  for (std::size_t row = 0; row < reader.upcoming().size(); ++row) {
    const Column column = find_column(reader.upcoming()[row].cells, names);
    if (!column) continue;
    for (std::size_t taken = 0; taken <= row; ++taken) reader.next();
    return column;
  }
  return {};
}

}  // namespace

std::vector<SegmentIndex> segments_named(const std::string& ids, const Network& network,
                                         const std::string& flag) {
  std::vector<SegmentIndex> segments;
  for (const std::string_view id : split(ids, ",")) {
    const auto found = network.find(std::string(id));
    if (!found) {
      throw InputError(fmt::format("{}: the network has no segment {}", flag, in_quotes(id)));
    }
    segments.push_back(*found);
  }
  return segments;
}

std::vector<SegmentIndex> read_segment_list(const std::filesystem::path& file, const RoadMap& map,
                                            const Warn& warn) {
  CsvReader reader(file, CsvReader::Spaces::are_text);
  const SegmentFinder finder(map);
  const Column column = take_header(reader);
  std::vector<SegmentIndex> segments;
  std::set<SegmentIndex> seen;
  std::size_t left_out = 0;
  while (const std::optional<CsvRow> row = reader.next()) {
    for (std::size_t c = 0; c < row->cells.size(); ++c) {
      const std::string id(without_formula_guard(row->cells[c]));
      if (id.empty() || c != column.value_or(c)) continue;
      if (const auto found = finder.find(id)) {
        if (seen.insert(*found).second) segments.push_back(*found);
      } else if (std::ranges::binary_search(map.left_out_ids, id)) {
        ++left_out;
      } else {
        throw InputError(file, row->line,
                         fmt::format("the network has no segment {}{}", in_quotes(id),
                                     column ? "" : "; a table needs a column named segment or id"));
      }
    }
  }
  if (segments.empty()) throw InputError(file, 0, "names no segment of the network");
  if (left_out > 0) {
    warn(fmt::format("{}: {} skipped, as the network leaves those roads out",
                     file.filename().string(), counted(left_out, "id")));
  }
  return segments;
}

}  // namespace roadsense
