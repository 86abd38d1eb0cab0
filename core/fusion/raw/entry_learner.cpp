#include "core/fusion/raw/entry_learner.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/model/tuning.hpp"

namespace roadsense::fusion {
namespace {

/// Each origin's place in a fixed shuffle, whose first few seldom change as a table grows.
std::vector<std::uint64_t> ranks_of(std::span<const EntryRange> held) {
  std::vector<std::uint64_t> ranks;
  for (std::size_t i = 0; i < held.size(); ++i) {
    if (i == 0 || held[i].origin != held[i - 1].origin) ranks.push_back(hash_of(held[i].origin, 0));
  }
  return ranks;
}

std::size_t count_of(std::span<const EntryRange> ranges) {
  std::size_t count = 0;
  for (const EntryRange& range : ranges) count += range.end - range.first;
  return count;
}

void keep_some_origins(std::vector<EntryRange>& held, std::vector<std::uint64_t> ranks,
                       const LearningBudget& budget) {
  // Short trips have few entries each, so it takes more of them. Doubling keeps the choice steady.
  std::size_t origins = budget.origins;
  while (origins < kModel.learning.full.origins &&
         2 * origins * count_of(held) < budget.readings * ranks.size())
    origins *= 2;
  if (ranks.size() <= origins) return;
  const auto excluded = ranks.begin() + static_cast<std::ptrdiff_t>(origins);
  std::nth_element(ranks.begin(), excluded, ranks.end());
  std::erase_if(held,
                [&](const EntryRange& range) { return hash_of(range.origin, 0) >= *excluded; });
}

}  // namespace

KeyedModel EntryLearner::model_from(const EntryTable& table, double time_s) {
  if (!models_.learns()) return models_.common();
  std::vector<EntryRange> held = table.ranges();
  std::vector<std::uint64_t> ranks = ranks_of(held);
  const bool is_lean = !is_offline_ && ranks.size() > kModel.learning.many_origins;
  const LearningBudget& budget = is_lean ? kModel.learning.lean : kModel.learning.full;
  keep_some_origins(held, std::move(ranks), budget);
  keep_settled(held, time_s);
  if (count_of(held) < kModel.learning.fewest_readings) return models_.common();
  std::uint64_t key = is_lean ? 1 : 0;
  for (const EntryRange& range : held) {
    key += hash_of(range.origin, range.end) - hash_of(range.origin, range.first);
  }
  return models_.learn(
      key, [&] { return sample_of(held, budget.readings); }, budget);
}

void EntryLearner::keep_settled(std::vector<EntryRange>& held, double time_s) const {
  double oldest_s = time_s;
  for (const EntryRange& range : held) {
    oldest_s = std::min(oldest_s, log_.at(range.origin, range.first).time_s);
  }
  const double until_s = last_learning_s(oldest_s, time_s);
  for (EntryRange& range : held) {
    for (std::uint32_t settled = range.first; settled < range.end;) {
      const std::uint32_t middle = std::midpoint(settled, range.end);
      if (log_.at(range.origin, middle).time_s <= until_s) {
        settled = middle + 1;
      } else {
        range.end = middle;
      }
    }
  }
}

/// Every origin gives the same share of its entries: half its newest, half spread over the rest.
std::vector<Observation> EntryLearner::sample_of(const std::vector<EntryRange>& held,
                                                 std::size_t most) const {
  const std::size_t total = count_of(held);
  std::vector<Observation> sample;
  for (auto first = held.begin(); first != held.end();) {
    const AgentId origin = first->origin;
    const auto end = std::find_if(first, held.end(),
                                  [&](const EntryRange& range) { return range.origin != origin; });
    const std::size_t size = count_of({first, end});
    const std::size_t count = size * std::min(most, total) / total;
    const std::size_t spread = count / 2;
    const std::size_t older = size - (count - spread);
    for (std::size_t i = 0, passed = 0; i < count; ++i) {
      const std::size_t place = i < spread ? i * older / spread : older + i - spread;
      for (; place - passed >= first->end - first->first; ++first) {
        passed += first->end - first->first;
      }
      const Reading& reading = log_.at(origin, first->first + (place - passed));
      if (std::isnan(reading.speed_kmh)) continue;
      sample.push_back({reading.time_s, origin, reading.segment, reading.speed_kmh,
                        std::sqrt(reading.noise_variance)});
    }
    first = end;
  }
  return sample;
}

}  // namespace roadsense::fusion
