#include "core/fusion/district/learner.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/step_time.hpp"
#include "core/model/tuning.hpp"

namespace roadsense::fusion {
namespace {

/// A fleet whose agents all hear different things shares one budget between them.
LearningBudget budget_of(const FusionSetting& setting) {
  const RadioOptions& radio = setting.radio;
  const bool hear_alike = std::isinf(radio.range_m) && !setting.has_own_ranges && !radio.budget &&
                          (radio.gossip || radio.loss + radio.corruption == 0);
  const std::size_t tables = hear_alike ? 1 : std::max<std::size_t>(setting.agents, 1);
  const std::size_t readings = std::clamp<std::size_t>(16384 / tables, 128, 4096);
  const bool is_lean = tables > 64;
  return {.readings = readings,
          .origins = is_lean ? 4 : readings / 16,
          .batch_size = is_lean ? 32U : 64U,
          .batches = std::clamp<std::size_t>(48 / tables, 4, 12),
          .evaluations = is_lean ? 4 : 12,
          .tabled = setting.agents <= 16 ? Tabled::if_small : Tabled::never};
}

std::size_t count_of(std::span<const EntryRange> ranges) {
  std::size_t count = 0;
  for (const EntryRange& range : ranges) count += range.end - range.first;
  return count;
}

}  // namespace

Learner::Learner(const FusionSetting& setting, const EntryLog& log)
    : network_(setting.network),
      prior_(setting.prior),
      log_(log),
      budget_(budget_of(setting)),
      common_(std::make_shared<LearnedModel>(network_, prior_)) {}

void Learner::next_step() {
  current_ = 1 - current_;
  models_[current_].clear();
}

KeyedModel Learner::model_from(const EntryTable& table, double time_s) {
  if (!prior_.learning) return {common_};
  std::vector<EntryRange> held = table.ranges();
  keep_some_origins(held);
  keep_settled(held, time_s);
  if (count_of(held) < kModel.learning.fewest_readings) return {common_};
  std::uint64_t key = 0;
  for (const EntryRange& range : held) {
    key += hash_of(range.origin, range.end) - hash_of(range.origin, range.first);
  }
  const auto learn = [&] {
    return std::make_shared<const LearnedModel>(network_, prior_, sample_of(held), budget_);
  };
  return {models_[current_].get(key, [&] { return models_[1 - current_].get(key, learn); }), key};
}

/// The first in a fixed shuffle of the fleet, so that the choice seldom changes as a table grows.
void Learner::keep_some_origins(std::vector<EntryRange>& held) const {
  std::vector<std::uint64_t> ranks;
  for (std::size_t i = 0; i < held.size(); ++i) {
    if (i == 0 || held[i].origin != held[i - 1].origin) ranks.push_back(hash_of(held[i].origin, 0));
  }
  if (ranks.size() <= budget_.origins) return;
  const auto excluded = ranks.begin() + static_cast<std::ptrdiff_t>(budget_.origins);
  std::nth_element(ranks.begin(), excluded, ranks.end());
  std::erase_if(held,
                [&](const EntryRange& range) { return hash_of(range.origin, 0) >= *excluded; });
}

void Learner::keep_settled(std::vector<EntryRange>& held, double time_s) const {
  double oldest_s = time_s;
  for (const EntryRange& range : held) {
    oldest_s = std::min(oldest_s, log_.at(range.origin, range.first).time_s);
  }
  double until_s = std::floor(time_s / kHourS) * kHourS;
  for (double age_s = kModel.learning.first_after_s; oldest_s + age_s <= time_s;
       age_s *= kModel.learning.growth) {
    until_s = std::max(until_s, oldest_s + age_s);
  }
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
std::vector<Observation> Learner::sample_of(const std::vector<EntryRange>& held) const {
  const std::size_t total = count_of(held);
  std::vector<Observation> sample;
  for (auto first = held.begin(); first != held.end();) {
    const AgentId origin = first->origin;
    const auto end = std::find_if(first, held.end(),
                                  [&](const EntryRange& range) { return range.origin != origin; });
    const std::size_t size = count_of({first, end});
    const std::size_t count = size * std::min(budget_.readings, total) / total;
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
