#include "sim/metrics/sums.hpp"

#include <algorithm>

namespace roadsense {

void ErrorSums::add(double mean_kmh, const SpeedDistribution& predicted, double actual_kmh,
                    double weight) {
  const double error = std::abs(mean_kmh - actual_kmh);
  count += weight;
  squared += weight * error * error;
  absolute += weight * error;
  const double needed = predicted.band_level(actual_kmh);
  for (std::size_t level = 0; level < inside.size(); ++level) {
    inside[level] += needed <= kLevels[level] ? weight : 0;
  }
}

ErrorSums& ErrorSums::operator+=(const ErrorSums& other) {
  for (const auto sum : {&ErrorSums::count, &ErrorSums::squared, &ErrorSums::absolute}) {
    this->*sum += other.*sum;
  }
  for (std::size_t level = 0; level < inside.size(); ++level) inside[level] += other.inside[level];
  return *this;
}

double ErrorSums::coverage(double level) const {
  return ratio(inside.at(std::find(kLevels.begin(), kLevels.end(), level) - kLevels.begin()),
               count);
}

JamSums& JamSums::operator+=(const JamSums& other) {
  for (const auto sum :
       {&JamSums::jams, &JamSums::found, &JamSums::found_after_s, &JamSums::missed_s}) {
    this->*sum += other.*sum;
  }
  return *this;
}

ScoreSums& ScoreSums::operator+=(const ScoreSums& step) {
  best += step.best;
  own += step.own;
  for (const auto sum :
       {&ScoreSums::prior_squared, &ScoreSums::prior_absolute, &ScoreSums::prior_weighted_squared,
        &ScoreSums::prior_weights, &ScoreSums::true_jams, &ScoreSums::claimed_jams,
        &ScoreSums::found_jams, &ScoreSums::agent_count, &ScoreSums::worst_squared,
        &ScoreSums::spread_squared, &ScoreSums::weighted_squared, &ScoreSums::weights,
        &ScoreSums::station_count, &ScoreSums::station_squared, &ScoreSums::log_loss,
        &ScoreSums::crps, &ScoreSums::trace, &ScoreSums::entropy, &ScoreSums::map_steps}) {
    this->*sum += step.*sum;
  }
  return *this;
}

}  // namespace roadsense
