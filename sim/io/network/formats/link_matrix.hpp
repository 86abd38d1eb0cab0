#pragma once

#include "sim/io/network/network_draft.hpp"
#include "sim/io/table/table.hpp"
#include "sim/io/text/id_index.hpp"

// Links as a square matrix, from each row's segment to each column's. Rows and columns are labelled
// with ids, or are in the order of the segments.
namespace roadsense {

bool starts_link_matrix(Cells row, const IdIndex& ids, std::size_t segments);
/// A cell above 0 is a link. If any is above 1, they are lengths.
void read_link_matrix(Table& table, const IdIndex& ids, double length_unit_m, NetworkDraft& draft,
                      const Warn& warn);

}  // namespace roadsense
