#include "sim/predict/typical.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "core/base/quantile.hpp"
#include "core/fusion/offline.hpp"
#include "core/model/profiles.hpp"

namespace roadsense {
namespace {

struct Sample {
  double count = 0;
  double sum = 0;
  double squares = 0;

  void add(double value) {
    count += 1;
    sum += value;
    squares += value * value;
  }
  double mean() const { return sum / count; }
  double squared_deviations() const { return std::max(squares - sum * sum / count, 0.0); }
};

/// A segment's records, day by day.
using Days = std::map<double, Sample>;

/// The variances of a record about its day's mean, and of a day about the usual.
struct Spread {
  double within = 0;
  double between = 0;
};

/// A one-way analysis of variance, pooled over the segments. `guess` stands where records are few.
Spread spread_of(const std::map<SegmentIndex, Days>& segments, Spread guess) {
  constexpr double kGuessWeight = 5;
  double squares = kGuessWeight * guess.within;
  double freedom = kGuessWeight;
  for (const auto& segment : segments) {
    for (const auto& day : segment.second) {
      squares += day.second.squared_deviations();
      freedom += day.second.count - 1;
    }
  }
  const double within = squares / freedom;
  squares = kGuessWeight * guess.between;
  freedom = kGuessWeight;
  for (const auto& segment : segments) {
    Sample means;
    double errors = 0;
    for (const auto& day : segment.second) {
      means.add(day.second.mean());
      errors += within / day.second.count;
    }
    squares += means.squared_deviations() - errors * (means.count - 1) / means.count;
    freedom += means.count - 1;
  }
  return {within, std::max(squares / freedom, 0.0)};
}

/// The prior's mean over the hours. What flickers is no part of a usual speed.
std::vector<PriorMoments> usual_moments(const Setup& setup, const WeeklyHours& hours) {
  const std::vector<double> times_s = hours.sample_times_s();
  const auto count = static_cast<double>(times_s.size());
  std::vector<PriorMoments> moments(setup.map->network.size(), {.scale = 0});
  for (const double time_s : times_s) {
    for (SegmentIndex s = 0; s < moments.size(); ++s) {
      const PriorMoments then = setup.prior->profile->at(s, time_s - setup.start.seconds);
      moments[s].mean_kmh += then.mean_kmh / count;
      moments[s].scale += then.scale / count;
    }
  }
  return moments;
}

}  // namespace

TypicalSpeeds typical_speeds(const Setup& setup, const WeeklyHours& hours,
                             std::span<const Observation> records, const Ranks& ranks) {
  std::map<SegmentIndex, Days> segments;
  for (const Observation& record : records) {
    segments[record.segment][hours.day_of(setup.start.seconds + record.time_s)].add(
        record.speed_kmh);
  }
  const double free_flow_kmh = median(setup.prior->free_flow_kmh);
  const Spread spread =
      spread_of(segments, {std::pow(0.2 * free_flow_kmh, 2), std::pow(0.1 * free_flow_kmh, 2)});

  TypicalSpeeds typical{{}, *setup.prior, std::sqrt(spread.within + spread.between)};
  std::vector<Observation> means;
  std::vector<PriorMoments> moments = usual_moments(setup, hours);
  // So many segments' worth of records are taken to agree with the prior.
  double seen_kmh = 10 * free_flow_kmh;
  double expected_kmh = seen_kmh;
  for (const auto& [s, days] : segments) {
    double weights = 0;
    double sum = 0;
    for (const auto& day : days) {
      const double weight = 1 / (spread.between + spread.within / day.second.count);
      weights += weight;
      sum += weight * day.second.mean();
    }
    means.push_back({0, 0, s, sum / weights, 1 / std::sqrt(weights)});
    seen_kmh += sum / weights;
    expected_kmh += moments[s].mean_kmh;
  }
  for (PriorMoments& usual : moments) usual.mean_kmh *= std::max(seen_kmh / expected_kmh, 0.0);
  typical.prior.profile = timeless_profile(std::move(moments));
  typical.prior.time_scale_s = kForever;
  typical.prior.learning = nullptr;
  const FieldTime always;
  predict_offline(
      setup.map->network, typical.prior, setup.scenario.fusion, means, {&always, 1},
      [&](const FieldTime&, const OfflineField& found) { typical.usual = found; }, ranks);
  return typical;
}

}  // namespace roadsense
