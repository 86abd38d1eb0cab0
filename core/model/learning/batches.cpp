#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <roadsense/random.hpp>

#include "core/base/parallel.hpp"
#include "core/model/learning/learning.hpp"
#include "core/model/tuning.hpp"
#include "core/road/bisection.hpp"
#include "core/road/segment_numbers.hpp"

namespace roadsense {
namespace {

// A batch of history looks like a fleet's records: each segment a few times in a few hours.
constexpr std::size_t kHistoryBatches = 96;
constexpr std::size_t kHistorySamples = 128;
constexpr std::size_t kHistorySegments = 24;
constexpr std::size_t kFewestHistoryRows = 8;

constexpr std::size_t kProbeBlock = 128;
constexpr std::size_t kProbeBatch = 512;
constexpr std::size_t kExactProbeBatch = 2048;
constexpr std::size_t kProbeSupport = 48;
constexpr std::size_t kMostProbes = 16384;

/// Keeps `count` of `items`, drawn without replacement.
template <typename T>
void keep_some(std::vector<T>& items, std::size_t count, Random& random) {
  count = std::min(count, items.size());
  for (std::size_t i = 0; i < count; ++i) {
    std::swap(items[i], items[i + random.below(items.size() - i)]);
  }
  items.resize(count);
}

/// The columns nearest to one drawn at random, and as many from a wider ring, which show how far
/// correlation reaches.
std::vector<std::size_t> draw_district(std::span<const SegmentIndex> segments,
                                       const Embedding& roads, Random& random) {
  const SegmentIndex centre = segments[random.below(segments.size())];
  std::vector<std::pair<double, std::size_t>> nearest;
  for (std::size_t column = 0; column < segments.size(); ++column) {
    nearest.emplace_back(roads.squared_distance(centre, segments[column]), column);
  }
  const std::size_t reach = std::min(nearest.size(), 4 * kHistorySegments);
  std::partial_sort(nearest.begin(), nearest.begin() + reach, nearest.end());
  std::vector<std::size_t> core;
  std::vector<std::size_t> ring;
  for (std::size_t i = 0; i < reach; ++i) {
    (i < kHistorySegments / 2 ? core : ring).push_back(nearest[i].second);
  }
  keep_some(ring, kHistorySegments / 2, random);
  core.insert(core.end(), ring.begin(), ring.end());
  return core;
}

void give_own_correlation(Batch& batch, const Embedding& roads, const CoMovement& co_movement) {
  auto district = std::make_shared<Embedding>(Embedding{roads.dimensions});
  for (const SegmentIndex s : batch.segments) {
    district->coordinates.insert(district->coordinates.end(), roads.of(s).begin(),
                                 roads.of(s).end());
  }
  std::iota(batch.segments.begin(), batch.segments.end(), 0);
  batch.own_correlation = history_correlation(std::move(district), batch.segments, co_movement);
}

Batch history_batch(const CrossValidationResiduals& past, const Embedding& roads,
                    bool own_correlation, std::size_t number) {
  Random random(0, "history batch", number);
  const SpeedGrid& speeds = past.speeds;
  const std::size_t middle = (2 * number + 1) * speeds.times_s.size() / (2 * kHistoryBatches);
  const auto period_end = std::upper_bound(past.periods.begin(), past.periods.end(), middle);
  const std::size_t reach =
      std::max<std::size_t>(kFewestHistoryRows, kModel.learning.history_span_s / past.interval_s) /
      2;
  const std::size_t first = std::max(period_end[-1] + reach, middle) - reach;
  const std::size_t end = std::min(*period_end, middle + reach);

  const std::vector<std::size_t> columns = draw_district(speeds.segments, roads, random);
  Batch batch;
  for (std::size_t place = 0; place < columns.size(); ++place) {
    batch.segments.push_back(speeds.segments[columns[place]]);
    for (std::size_t row = first; row < end; ++row) {
      const std::size_t entry = row * speeds.segments.size() + columns[place];
      if (std::isnan(past.residuals[entry])) continue;
      batch.samples.push_back(
          {place, speeds.times_s[row], past.residuals[entry], past.scales[entry]});
    }
  }
  keep_some(batch.samples, kHistorySamples, random);
  if (own_correlation) {
    const std::size_t period = period_end - past.periods.begin() - 1;
    give_own_correlation(batch, roads, find_co_movement(past, columns, period));
  }
  return batch;
}

}  // namespace

void sort_by_place(std::span<Observation> records, const Network& network, std::size_t run) {
  const std::vector<Observation> given(records.begin(), records.end());
  const Coordinates roads = midpoints_of(network);
  const auto place = [&](std::uint32_t i, std::size_t axis) {
    return roads.of(given[i].segment, axis);
  };
  std::vector<std::uint32_t> order = all_segments(given.size());
  bisect(order, (given.size() + run - 1) / run, {roads.axes, place}, [&](Share all) {
    const std::size_t parts = std::bit_floor(all.parts - 1);
    return Share{parts * run, parts};
  });
  for (std::size_t i = 0; i < order.size(); ++i) records[i] = given[order[i]];
}

Batch probe_batch(std::span<const Observation> records, const Profile& profile, bool exact) {
  Batch batch;
  SegmentNumbers places;
  batch.samples.reserve(records.size());
  for (const Observation& record : records) {
    const auto [place, is_new] = places.add(record.segment);
    if (is_new) batch.segments.push_back(record.segment);
    const PriorMoments usual = profile.at(record.segment, record.time_s);
    batch.samples.push_back(
        {place, record.time_s, (record.speed_kmh - usual.mean_kmh) / usual.scale, usual.scale});
  }
  if (exact || records.size() <= kProbeBlock) return batch;
  batch.block_size = kProbeBlock;
  for (std::size_t i = 0; i < kProbeSupport; ++i) {
    batch.support.push_back(batch.samples[(2 * i + 1) * records.size() / (2 * kProbeSupport)]);
  }
  return batch;
}

std::vector<Batch> history_batches(const CrossValidationResiduals& held_out, const Embedding& roads,
                                   bool own_correlations) {
  // No more than would draw each value about once, lest a short history seem a long one.
  const std::size_t count = std::min(
      kHistoryBatches, held_out.periods.size() + held_out.residuals.size() / kHistorySamples);
  std::vector<Batch> batches(count);
  parallel_for(count, [&](std::size_t i) {
    batches[i] = history_batch(held_out, roads, own_correlations, i * kHistoryBatches / count);
  });
  return batches;
}

std::vector<Batch> probe_batches(std::span<const Observation> observations, const Network& network,
                                 const Profile& profile, bool exact) {
  exact = exact || observations.size() <= kProbeBatch;
  const std::size_t size = exact ? kExactProbeBatch : kProbeBatch;
  std::vector<Observation> records(observations.begin(), observations.end());
  std::vector<std::span<const Observation>> runs;
  for (auto first = records.begin(); first != records.end();) {
    const double end_s = first->time_s + kModel.learning.probe_span_s;
    const auto end = std::find_if(first, records.end(),
                                  [&](const Observation& record) { return record.time_s > end_s; });
    const std::span<Observation> spell(first, end);
    sort_by_place(spell, network, kProbeBlock);
    for (std::size_t i = 0; i < spell.size(); i += size) {
      runs.emplace_back(spell.subspan(i, std::min(size, spell.size() - i)));
    }
    first = end;
  }
  if (!exact && records.size() > kMostProbes) {
    Random random(0, "probe batches");
    keep_some(runs, 1 + runs.size() * kMostProbes / records.size(), random);
  }
  std::vector<Batch> batches;
  batches.reserve(runs.size());
  // The noise that is learned is the best sensor's.
  double least_kmh = INFINITY;
  for (const Observation& record : records) least_kmh = std::fmin(least_kmh, record.noise_kmh);
  for (const auto run : runs) {
    Batch& batch = batches.emplace_back(probe_batch(run, profile, exact));
    for (std::size_t i = 0; i < run.size(); ++i) {
      if (!(run[i].noise_kmh > least_kmh)) continue;
      batch.samples[i].extra_noise_variance =
          std::pow(run[i].noise_kmh, 2) - std::pow(least_kmh, 2);
    }
  }
  return batches;
}

}  // namespace roadsense
