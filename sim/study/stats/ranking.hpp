#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/metrics/metric.hpp"
#include "sim/study/runner/study.hpp"

namespace roadsense {

/// How a combination stands against its reference.
enum class Verdict { best, baseline, better, worse, inseparable, unscored, yardstick };

std::string_view verdict_name(Verdict verdict);

struct Placing {
  std::size_t combination = 0;
  /// From 1, within its group. Equal means share a rank, and a yardstick or an unscored
  /// combination has 0.
  std::size_t rank = 0;
  /// Those that gave the metric.
  std::size_t runs = 0;
  Interval score;
  std::size_t reference = 0;
  /// This combination less the reference, paired by day and seed.
  Interval difference;
  Verdict verdict = Verdict::unscored;
};

/// Combinations that are ranked against each other, best first and yardsticks last.
struct RankGroup {
  /// Set where each fleet size has a group of its own.
  std::optional<std::size_t> agents;
  std::vector<Placing> placings;
  /// Set where each value of a second key has one.
  std::string setting;

  /// Empty for the only group.
  std::string title() const;
};

/// A number that the same entry has in every group.
std::size_t entry_number(const RankGroup& group, const Plan& plan, std::size_t combination);

/// A combination's name, less the fleet size or the setting where that is the group's own.
const std::string& name_in(const RankGroup& group, const Plan& plan, std::size_t combination);

struct Ranking {
  Metric metric;
  std::vector<RankGroup> groups;
  /// Over all groups: what the differences' intervals are corrected for.
  std::size_t comparisons = 0;
};

/// For each combination, the one that `--baseline` makes its reference. `baseline` is a varied
/// value, `KEY=VALUE`, a case's label or a variant's name. Throws an InputError that lists them.
std::vector<std::size_t> find_baselines(const Plan& plan, const std::string& baseline);

/// With no `baselines`, each group's best is its reference. Since any entry might have come first,
/// the intervals are then corrected for all pairs.
Ranking rank(const Study& study, const Metric& metric, const std::vector<std::size_t>& baselines);

}  // namespace roadsense
