#pragma once

#include <map>
#include <vector>

#include "sim/metrics/figure.hpp"
#include "sim/metrics/outcomes.hpp"

namespace roadsense {

/// What a run came to. Scores pool the steps after the warm-up.
struct RunSummary {
  /// The top-level figures of `summary.json`, from `steps` on, in order: the same names for every
  /// run. Counts are whole numbers, and what could not be measured is NaN.
  std::vector<Figure> figures;
  /// `setup`, `fusion`, `planning` and `total`.
  std::vector<Figure> seconds;
  /// How many joint searches there were of each number of agents.
  std::map<std::size_t, std::size_t> group_sizes;
  /// Pairs of a band's nominal coverage and the share of the truth that lay inside it, on
  /// the cars' own maps.
  std::vector<std::pair<double, double>> calibration;
  /// By SegmentIndex.
  std::vector<double> visits;
  SegmentOutcomes segments;
  /// Of the routes that the scenario lists.
  std::vector<RouteOutcome> routes;
  std::vector<IncidentOutcome> incidents;
  /// In the order of the fleet.
  std::vector<GroupOutcome> groups;
  /// Driven by each agent.
  std::vector<double> agent_km;
  /// The prior had no history to go by.
  bool prior_is_a_guess = false;
};

}  // namespace roadsense
