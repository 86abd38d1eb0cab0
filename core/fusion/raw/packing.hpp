#pragma once

#include "core/fusion/raw/entry_table.hpp"

namespace roadsense::fusion {

/// The entries in `wanted` as a message's content. If they are more than `most`, only
/// the most useful: the newest, on the least certain roads, and not superseded by another.
Entries pack_entries(std::vector<EntryRange> wanted, std::size_t most, const EntryLog& log,
                     const Prior& prior);

}  // namespace roadsense::fusion
