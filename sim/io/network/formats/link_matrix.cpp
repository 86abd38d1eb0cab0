#include "sim/io/network/formats/link_matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "sim/io/table/csv_writer.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

/// The segments that the last cells of a header stand for: by id, or counted from 0 or from 1.
/// Empty if the row is no header.
std::vector<SegmentIndex> labelled_segments(Cells row, const IdIndex& ids, std::size_t segments) {
  if (row.size() != segments && row.size() != segments + 1) return {};
  row = row.last(segments);
  std::vector<SegmentIndex> named;
  std::vector<bool> is_named(segments);
  bool counts = true;
  for (std::size_t c = 0; c < segments; ++c) {
    counts = counts && row[c] == std::to_string(c + (row[0] == "1" ? 1 : 0));
    const auto found = ids.find(std::string(without_formula_guard(row[c])));
    if (!found || is_named[*found]) continue;
    is_named[*found] = true;
    named.push_back(*found);
  }
  if (named.size() == segments) return named;
  named.resize(counts ? segments : 0);
  std::iota(named.begin(), named.end(), 0);
  return named;
}

bool is_endless(std::string_view cell) { return is_one_of(lower_case(cell), {"inf", "infinity"}); }

}  // namespace

bool starts_link_matrix(Cells row, const IdIndex& ids, std::size_t segments) {
  // A list of links with no header is as wide as the matrix of a tiny network.
  if (segments < 2 || (row.size() <= 3 && ids.find_exactly(row[0]))) return false;
  if (!labelled_segments(row, ids, segments).empty()) return true;
  const auto is_entry = [](std::string cell) {
    std::ranges::replace(cell, ',', '.');
    return cell.empty() || parse_number(cell) || is_endless(cell);
  };
  return (row.size() == segments || (row.size() == segments + 1 && ids.find(row[0]))) &&
         2 * std::ranges::count_if(row.last(segments), is_entry) > std::ssize(row);
}

void read_link_matrix(Table& table, const IdIndex& ids, double length_unit_m, NetworkDraft& draft,
                      const Warn& warn) {
  const std::size_t size = draft.segments.size();
  const std::size_t first = table.row().cells.size() - size;
  std::vector<SegmentIndex> order = labelled_segments(table.row().cells, ids, size);
  const bool has_ids = order.empty() || (ids.find(table.text(first)) == order.front() &&
                                         ids.find(table.text(first + size - 1)) == order.back());
  if (order.empty()) {
    table.name_columns(std::vector<std::string>(first + size, "of the matrix"));
    order.resize(size);
    std::iota(order.begin(), order.end(), 0);
  }
  std::size_t rows = 0;
  std::set<std::size_t> listed;
  table.for_each_row(warn, [&] {
    // A row of empty cells is a segment that leads nowhere.
    rows = table.row_number() + 1;
    if (rows > size) throw table.error(fmt::format("the matrix has more than {} rows", size));
    const auto from = first > 0 && has_ids ? ids.find(table.id(0)) : order[rows - 1];
    if (!from) throw table.error(0, "is no segment");
    if (!listed.insert(*from).second) throw table.error(0, "stands twice").as_refusal();
    std::vector<Link> links;
    for (std::size_t c = 0; c < size; ++c) {
      if (order[c] == from || is_endless(table.text(first + c))) continue;
      const double value = table.optional_number(first + c).value_or(0);
      if (value * length_unit_m > input_limit::kMetres)
        throw table.error(first + c, "is too large");
      if (value > 0) links.push_back({static_cast<SegmentIndex>(*from), order[c], value});
    }
    for (const Link& link : links) draft.add(link);
  });
  if (rows < size && !(first > 0 && has_ids))
    throw table.error(fmt::format("the matrix has {} rows for {} segments", rows, size));
  const bool are_lengths =
      std::ranges::any_of(draft.links, [](const Link& link) { return link.length_m > 1; });
  for (Link& link : draft.links) link.length_m *= are_lengths ? length_unit_m : 0;
}

}  // namespace roadsense
