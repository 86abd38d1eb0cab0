#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/setup/setup.hpp"

namespace roadsense {

/// Something that a study varies: a scenario key, or `case` for the scenario's labelled cases.
struct Factor {
  std::string key;
  std::vector<CompareCase> choices;
};

/// One choice of every factor.
struct Combination {
  std::vector<std::size_t> choices;
  Scenario scenario;
  std::string name;
  /// Over all fleet groups.
  std::size_t agents = 0;
  /// Of the recorded vehicles, over the groups that state a share.
  std::optional<double> share;
  /// Its place in Plan::variants.
  std::size_t variant = 0;
  /// One of its policies sees the truth.
  bool is_yardstick = false;
  /// Where the plan has an entry factor: its name by that factor, and by all the others.
  std::string entry;
  std::string setting;
};

/// The combinations that differ in nothing but the size of their fleet.
struct Variant {
  std::string name;
  /// From the smallest fleet up.
  std::vector<std::size_t> combinations;
};

/// Where a run stands in its plan. All count from 0.
struct RunPlace {
  std::size_t combination = 0;
  std::size_t day = 0;
  std::size_t seed = 0;
};

/// Every combination on every day and every seed.
struct Plan {
  Scenario base;
  std::vector<Factor> factors;
  std::vector<Combination> combinations;
  std::vector<Variant> variants;
  std::size_t seeds = 0;
  /// Where more is varied than one key and the fleet's size: the factor whose choices compete.
  std::optional<std::size_t> entry_factor;

  std::size_t days() const { return std::max<std::size_t>(base.compare.days.size(), 1); }
  std::size_t runs() const { return combinations.size() * days() * seeds; }
  /// Runs are numbered by combination, then day, then seed.
  RunPlace place(std::size_t run) const;
  std::size_t run(RunPlace place) const;
  Scenario scenario(std::size_t run) const;
  /// Such as `patrol, 2012-03-05, seed 3`.
  std::string describe(std::size_t run) const;
  /// Such as `2012-03-05`. Only for a plan that lists days.
  std::string date(std::size_t day) const;
  const std::string& label(std::size_t combination, std::size_t factor) const;
};

/// Of the fleet, of its groups and of its events.
std::set<std::string> policy_names(const Scenario& scenario);

/// The error to rank on. A task with weights is judged by them.
const char* usual_metric(const Plan& plan);

struct PlanRequest {
  /// A path, or the name of a built-in scenario.
  std::string scenario;
  std::vector<Override> overrides;
  /// Each `KEY=A,B,...`.
  std::vector<std::string> vary;
  std::size_t seeds = 0;
};

/// Checks every combination's scenario, so that a slip shows before anything runs. With nothing
/// to vary, it compares the registry's policies.
Plan make_plan(const PlanRequest& request, const Registry& registry, SetupCache& setups,
               const Warn& warn);

}  // namespace roadsense
