#include "core/fusion/summaries/knowledge.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

namespace roadsense::fusion {
namespace {

constexpr std::size_t kMostNews = 8;
/// A smaller change in a sensor's bias is left to fade.
constexpr double kLeastNewBiasKmh = 2;

bool is_local(const HeardSummary& heard) { return heard.sensor != kNoSensor; }

}  // namespace

SegmentSummary Knowledge::corrected(const HeardSummary& heard) const {
  if (!heard.summary.has_value() || !model_.model->faults().contains(heard.sensor))
    return heard.summary;
  SegmentSummary summary = rules_->of(
      model_.model->corrected(heard.sensor, rules_->reading(heard.segment, heard.summary)));
  summary.share = heard.summary.share;
  return summary;
}

/// Returns those that changed it.
std::vector<HeardSummary> Knowledge::merge_into_table(std::vector<HeardSummary> heard, Tick now) {
  std::ranges::sort(heard, {}, [&](const HeardSummary& one) {
    const SegmentSummary& of = one.summary;
    return std::tuple(districts_->district_of(one.segment), one.segment, of.visited, one.sensor,
                      of.noise, of.lag, of.value);
  });
  const auto repeats =
      std::unique(heard.begin(), heard.end(), [](const HeardSummary& a, const HeardSummary& b) {
        return a.segment == b.segment && a.sensor == b.sensor &&
               (is_local(a) ? a.summary.visited == b.summary.visited : a.summary == b.summary);
      });
  heard.erase(repeats, heard.end());
  if (std::exchange(news_tick_, now) != now) news_.clear();

  std::vector<HeardSummary> used;
  for (auto next = heard.begin(); next != heard.end();) {
    const std::uint32_t district = districts_->district_of(next->segment);
    const DistrictSummary* before = table_.find(district);
    std::vector<SegmentSummary> members =
        before != nullptr ? before->members
                          : std::vector<SegmentSummary>(districts_->members(district).size());
    const std::size_t used_before = used.size();
    while (next != heard.end() && districts_->district_of(next->segment) == district) {
      const auto first = next++;
      const SegmentIndex s = first->segment;
      SegmentSummary sum = corrected(*first);
      for (; next != heard.end() && is_local(*next) && next->segment == s &&
             next->summary.visited == sum.visited;
           ++next) {
        sum = rules_->add(sum, corrected(*next));
      }
      SegmentSummary& held = members[districts_->place_of(s)];
      const SegmentSummary merged = rules_->merge(s, held, sum, *model_.model);
      if (merged == held) continue;
      if (news_.size() < kMostNews && rules_->is_surprise(s, held, sum, *model_.model))
        news_.push_back(s);
      held = merged;
      used.insert(used.end(), first, next);
    }
    if (used.size() > used_before) table_.replace(district, std::move(members));
  }
  return used;
}

std::size_t Knowledge::take(std::vector<HeardSummary> heard, Tick now) {
  const std::vector<HeardSummary> used = merge_into_table(std::move(heard), now);
  keep_for_learning(used);
  return used.size();
}

std::span<const SegmentIndex> Knowledge::news(Tick now) const {
  return news_tick_ == now - 1 ? news_ : std::span<const SegmentIndex>();
}

void Knowledge::keep_for_learning(std::span<const HeardSummary> heard) {
  for (const HeardSummary& one : heard) {
    if (!one.summary.has_value()) continue;
    oldest_s_ = std::min(oldest_s_, rules_->time_of(one.summary.visited));
    if (sample_.size() == kModel.learning.full.readings) {
      // Every other one of the older half makes room.
      const std::size_t half = sample_.size() / 2;
      for (std::size_t i = 0; i < half / 2; ++i) sample_[i] = sample_[2 * i];
      sample_.erase(sample_.begin() + static_cast<std::ptrdiff_t>(half / 2),
                    sample_.begin() + static_cast<std::ptrdiff_t>(half));
    }
    sample_.push_back(one);
  }
}

bool Knowledge::is_due_to_learn(double time_s) const {
  return sample_.size() >= kModel.learning.fewest_readings &&
         last_learning_s(oldest_s_, time_s) > std::max(learned_s_, oldest_s_);
}

void Knowledge::learn(SharedModels& models, double time_s) {
  learned_s_ = time_s;
  std::set<AgentId> sensors;
  for (const HeardSummary& one : sample_) sensors.insert(one.sensor);
  const bool is_lean = sensors.size() > kModel.learning.many_origins;
  const LearningBudget& budget = is_lean ? kModel.learning.lean : kModel.learning.full;
  const std::size_t count = std::min(sample_.size(), budget.readings);
  const auto drawn = [&](std::size_t i) -> const HeardSummary& {
    return sample_[i * sample_.size() / count];
  };
  std::uint64_t key = is_lean ? 1 : 0;
  for (std::size_t i = 0; i < count; ++i)
    key += mix_bits(hash_of(drawn(i).segment, drawn(i).summary) + drawn(i).sensor);
  const auto observations = [&] {
    std::vector<Observation> all(count);
    for (std::size_t i = 0; i < count; ++i) {
      const Reading reading = rules_->reading(drawn(i).segment, drawn(i).summary);
      all[i] = {reading.time_s, drawn(i).sensor, reading.segment, reading.speed_kmh,
                std::sqrt(reading.noise_variance)};
    }
    return all;
  };
  const KeyedModel before = std::exchange(model_, models.learn(key, observations, budget));
  redo_for_faults(before.model->faults(), rules_->tick_of(time_s));
}

/// What a sensor added before its fault was found cannot be taken out again, so the segments that
/// it read are summarised afresh from the local summaries in the sample.
void Knowledge::redo_for_faults(const SensorFaults& before, Tick now) {
  const SensorFaults& faults = model_.model->faults();
  std::set<SegmentIndex> spoilt;
  for (const HeardSummary& one : faults.empty() ? std::span<const HeardSummary>() : sample_) {
    const auto fault = faults.find(one.sensor);
    if (fault == faults.end()) continue;
    const auto known = before.find(one.sensor);
    if (known == before.end() ||
        std::abs(known->second.bias_kmh - fault->second.bias_kmh) > kLeastNewBiasKmh)
      spoilt.insert(one.segment);
  }
  if (spoilt.empty()) return;
  std::vector<HeardSummary> again;
  std::ranges::copy_if(sample_, std::back_inserter(again), [&](const HeardSummary& one) {
    return is_local(one) && spoilt.contains(one.segment);
  });
  for (const SegmentIndex s : spoilt) {
    const std::uint32_t district = districts_->district_of(s);
    std::vector<SegmentSummary> members = table_.find(district)->members;
    const SegmentSummary last = std::exchange(members[districts_->place_of(s)], {});
    again.push_back(
        {.segment = s, .summary = {.visited = last.visited, .was_empty = last.was_empty}});
    table_.replace(district, std::move(members));
  }
  merge_into_table(std::move(again), now);
}

}  // namespace roadsense::fusion
