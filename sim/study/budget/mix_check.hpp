#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sim/study/budget/mix_search.hpp"
#include "sim/study/runner/study.hpp"

namespace roadsense {

/// What simulation says of one fleet.
struct CheckedMix {
  std::string name;
  Mix mix;
  Scenario scenario;
  /// By group of the whole scenario.
  std::vector<double> sizes;
  /// A mean over the seeds.
  double cost = 0;
  Samples errors;
  Interval error;
  /// Less the winner's at the same demand, seed by seed.
  Interval difference;
};

struct DemandCheck {
  double factor = 1;
  /// The winner, and then its nearest rivals.
  std::vector<CheckedMix> mixes;

  /// The one with the least error.
  const CheckedMix& leader() const;
};

/// The answer to a budget.
struct BudgetFindings {
  double spend = 0;
  std::string metric;
  std::size_t seeds = 0;
  /// For the whole budget, the best first; one that overspends comes after those that do not.
  std::vector<CheckedMix> mixes;
  /// The winner's split of other sums, by cost and with the winner itself.
  std::vector<CheckedMix> spending;
  /// The winner less each of its groups, by whose label they are named. Empty if it has only one.
  std::vector<CheckedMix> ablations;
  /// Empty where the traffic has no demand to scale.
  std::vector<DemandCheck> demands;
  /// With no sensor at all.
  Interval prior_error;
  /// The winner's figures, as means over the seeds, and the maps of its first run.
  std::vector<Figure> figures;
  RunMaps maps;

  const CheckedMix& winner() const { return mixes.front(); }
};

/// Of the budget: the most that the curve of error against spending goes to.
inline constexpr double kMostSpendFactor = 2;

struct MixRunner {
  /// Gives the study its records, on the leading rank.
  std::function<void(Study&)> run;
  /// Gives every rank the leader's text.
  std::function<std::string(std::string)> broadcast;
};

/// Simulates the search's candidates, and then variants of the best. `setup` is that of `scenario`.
/// Only the leading rank's findings are whole.
BudgetFindings check_mixes(const Scenario& scenario, const Setup& setup, const MixSearch& search,
                           double spend, std::size_t seeds, const MixRunner& runner);

}  // namespace roadsense
