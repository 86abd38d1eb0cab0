#pragma once

#include <cstddef>
#include <roadsense/policy.hpp>
#include <span>

namespace roadsense {

// The learning environments' actions and observations.

inline constexpr std::size_t kTurnActions = 8;
inline constexpr std::size_t kTurnFeatures = 10;
inline constexpr std::size_t kGraphNodes = 48;
inline constexpr std::size_t kNodeFeatures = 8;

/// What an agent is shown: a table of numbers from 0 to 1. Its first rows are the actions', and
/// begin with 1 for a legal one.
enum class Sight {
  /// A row of kTurnFeatures for each action.
  turns,
  /// kGraphNodes rows: the turns, the agent's segment, and the nearest ahead. Each has
  /// kNodeFeatures, and then a 1 for each row that it leads to.
  graph
};

constexpr std::size_t rows_of(Sight sight) {
  return sight == Sight::turns ? kTurnActions : kGraphNodes;
}
constexpr std::size_t columns_of(Sight sight) {
  return sight == Sight::turns ? kTurnFeatures : kNodeFeatures + kGraphNodes;
}
constexpr std::size_t cells_of(Sight sight) { return rows_of(sight) * columns_of(sight); }

/// `table` must hold zeros, which stay in the rows that stand for no segment.
void describe(const AgentView& agent, Sight sight, std::span<float> table);

/// The action's successor, and for a driving car enough road straight on to last the step. It is
/// empty for a masked action.
Walk walk_for(const AgentView& agent, std::size_t action);

/// Appends those of `more` that are not yet in `found`, until it has `most`.
void add_new(std::span<const SegmentIndex> more, std::size_t most, Walk& found);

}  // namespace roadsense
