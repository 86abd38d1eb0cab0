#pragma once

#include <array>
#include <cmath>

#include "core/model/speed_distribution.hpp"

// The sums over segments and steps from which the metrics follow.
namespace roadsense {

/// NaN where there is no whole.
inline double ratio(double part, double whole) { return whole > 0 ? part / whole : NAN; }

/// Of one map's predictions, against the truth or against held-out readings.
struct ErrorSums {
  /// The central bands whose coverage is counted.
  static constexpr std::array kLevels{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99};

  double count = 0;
  double squared = 0;
  double absolute = 0;
  std::array<double, kLevels.size()> inside{};

  void add(double mean_kmh, const SpeedDistribution& predicted, double actual_kmh,
           double weight = 1);
  ErrorSums& operator+=(const ErrorSums& other);
  double rmse() const { return std::sqrt(ratio(squared, count)); }
  /// `level` is one of kLevels.
  double coverage(double level) const;
};

/// Over a whole run, for one map.
struct JamSums {
  double jams = 0;
  /// Those that the map came to show, and the time until it did.
  double found = 0;
  double found_after_s = 0;
  /// The time that the others lasted.
  double missed_s = 0;

  JamSums& operator+=(const JamSums& other);
};

struct ScoreSums {
  /// Of the map that takes each segment from the agent that is surest of it.
  ErrorSums best;
  /// Of the agents' own maps, which share each segment-step's count between them.
  ErrorSums own;
  /// The best map's negative log densities, and its continuous ranked probability scores.
  double log_loss = 0;
  double crps = 0;
  double prior_squared = 0;
  double prior_absolute = 0;
  double prior_weighted_squared = 0;
  double prior_weights = 0;
  /// Of the map that the base stations hold together.
  double station_count = 0;
  double station_squared = 0;
  /// Segment-steps that were congested, that the map showed so, and both.
  double true_jams = 0;
  double claimed_jams = 0;
  double found_jams = 0;
  /// Over the segment-steps that had a live agent: the worst and the spread over agents.
  double agent_count = 0;
  double worst_squared = 0;
  double spread_squared = 0;
  /// The own maps' squared errors by the task's weights, and the sum of those.
  double weighted_squared = 0;
  double weights = 0;
  /// Of an own map over the whole network, summed over `map_steps`.
  double trace = 0;
  double entropy = 0;
  double map_steps = 0;
  /// On the best map, and on the first live agent's own.
  JamSums best_jams;
  JamSums own_jams;

  /// Pools a step, or a part of one. Jams are left out: they are followed in the warm-up too.
  ScoreSums& operator+=(const ScoreSums& step);
};

}  // namespace roadsense
