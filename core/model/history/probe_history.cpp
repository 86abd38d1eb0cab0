#include "core/model/history/probe_history.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <utility>

#include "core/base/parallel.hpp"
#include "core/base/quantile.hpp"
#include "core/base/step_time.hpp"
#include "core/model/tuning.hpp"

// Weights are counted in records.
namespace roadsense {
namespace {

constexpr std::size_t kFolds = 5;
constexpr int kSmoothingReach = 5;

using Slots = std::array<double, kSlots>;

struct SlotReading {
  SlotBlend slot;
  double speed_kmh = 0;
  std::size_t fold = 0;
  /// Among all the records.
  std::size_t place = 0;
};

double at(const Slots& values, const SlotBlend& slot) {
  return std::lerp(values[slot.before], values[slot.after], slot.share_after);
}

/// Departures from some level, over the clock.
class Departures {
 public:
  void add(const SlotBlend& slot, double departure) {
    for (const auto& [place, share] :
         {std::pair(slot.before, 1 - slot.share_after), std::pair(slot.after, slot.share_after)}) {
      sums_[place] += share * departure;
      weights_[place] += share;
    }
  }

  void smooth() {
    sums_ = smoothed(sums_);
    weights_ = smoothed(weights_);
  }

  /// Each kind of day leans on the other, and that on no departure at all.
  Slots means(double shrinkage) const {
    Slots result{};
    for (std::size_t slot = 0; slot < kSlots; ++slot) {
      const std::size_t other = (slot + kSlotsPerDay) % kSlots;
      const double hint = sums_[other] / (weights_[other] + shrinkage) / 2;
      result[slot] = (sums_[slot] + shrinkage * hint) / (weights_[slot] + shrinkage);
    }
    return result;
  }

 private:
  static Slots smoothed(const Slots& values) {
    Slots result{};
    for (int apart = -kSmoothingReach; apart <= kSmoothingReach; ++apart) {
      const double weight = std::exp(-std::pow(apart / kModel.probes.smoothing, 2) / 2);
      for (std::size_t slot = 0; slot < kSlots; ++slot) {
        const std::size_t hour = slot % kSlotsPerDay;
        result[slot] += weight * values[slot - hour + (hour + kSlotsPerDay + apart) % kSlotsPerDay];
      }
    }
    return result;
  }

  Slots sums_{};
  Slots weights_{};
};

struct RecordedSegment {
  SegmentIndex segment = 0;
  std::vector<SlotReading> records;
  /// What its level is expected to be from its free-flow speed.
  double expected_kmh = 0;
};

/// The factor on every segment's level, over the clock.
Slots city_rhythm(std::span<const RecordedSegment> segments) {
  Departures departures;
  for (const RecordedSegment& segment : segments) {
    double sum_kmh = kModel.probes.level_shrinkage * segment.expected_kmh;
    for (const SlotReading& record : segment.records) sum_kmh += record.speed_kmh;
    const double level_kmh =
        std::max(sum_kmh / (segment.records.size() + kModel.probes.level_shrinkage), 1.0);
    for (const SlotReading& record : segment.records) {
      departures.add(record.slot, record.speed_kmh / level_kmh - 1);
    }
  }
  departures.smooth();
  Slots rhythm = departures.means(kModel.probes.city_shrinkage);
  for (double& factor : rhythm) factor = std::max(1 + factor, 0.1);
  return rhythm;
}

class SegmentProfile {
 public:
  /// From the records of all folds but one, or of all if that is kFolds.
  SegmentProfile(const RecordedSegment& segment, const Slots& rhythm, std::size_t left_out)
      : rhythm_(rhythm) {
    double sum_kmh = kModel.probes.level_shrinkage * segment.expected_kmh;
    double weight = kModel.probes.level_shrinkage;
    for (const SlotReading& record : segment.records) {
      if (record.fold == left_out) continue;
      sum_kmh += record.speed_kmh;
      weight += at(rhythm, record.slot);
    }
    level_kmh_ = sum_kmh / weight;
    for (const SlotReading& record : segment.records) {
      if (record.fold == left_out) continue;
      departures_.add(record.slot, record.speed_kmh - level_kmh_ * at(rhythm, record.slot));
    }
    departures_.smooth();
  }

  Slots means_kmh(double shrinkage) const {
    Slots means = departures_.means(shrinkage);
    for (std::size_t slot = 0; slot < kSlots; ++slot) {
      means[slot] = std::max(means[slot] + level_kmh_ * rhythm_[slot], 0.0);
    }
    return means;
  }

 private:
  const Slots& rhythm_;
  double level_kmh_ = 0;
  Departures departures_;
};

/// For each shrinkage, how far each record is from the profile of the other folds.
using Errors = std::array<std::vector<float>, kModel.probes.shrinkages.size()>;

Errors cross_validate(std::span<const RecordedSegment> segments, const Slots& rhythm,
                      std::size_t records) {
  Errors errors;
  errors.fill(std::vector<float>(records));
  parallel_for(segments.size(), [&](std::size_t j) {
    const std::vector<SlotReading>& own = segments[j].records;
    for (std::size_t fold = 0; fold < kFolds; ++fold) {
      if (std::ranges::find(own, fold, &SlotReading::fold) == own.end()) continue;
      const SegmentProfile profile(segments[j], rhythm, fold);
      for (std::size_t k = 0; k < kModel.probes.shrinkages.size(); ++k) {
        const Slots means = profile.means_kmh(kModel.probes.shrinkages[k]);
        for (const SlotReading& record : own) {
          if (record.fold == fold)
            errors[k][record.place] = static_cast<float>(record.speed_kmh - at(means, record.slot));
        }
      }
    }
  });
  return errors;
}

std::vector<RecordedSegment> by_segment(std::span<const Observation> records, ClockStart start,
                                        std::span<const double> free_flow_kmh) {
  std::map<SegmentIndex, std::vector<SlotReading>> grouped;
  std::map<double, std::size_t> days;
  double speeds_kmh = 0;
  double free_flows_kmh = 0;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const double clock_s = start.seconds + records[i].time_s;
    const std::size_t day =
        days.try_emplace(std::floor(clock_s / kDayS), days.size()).first->second;
    grouped[records[i].segment].push_back(
        {{clock_s, start.dated}, records[i].speed_kmh, day % kFolds, i});
    speeds_kmh += records[i].speed_kmh;
    free_flows_kmh += free_flow_kmh[records[i].segment];
  }
  std::vector<RecordedSegment> segments;
  segments.reserve(grouped.size());
  for (auto& [s, own] : grouped) {
    segments.push_back({s, std::move(own), free_flow_kmh[s] * speeds_kmh / free_flows_kmh});
  }
  return segments;
}

}  // namespace

std::optional<ProbeHistory> study_probes(std::span<const Observation> records, ClockStart start,
                                         std::span<const double> free_flow_kmh) {
  if (records.empty() || records.back().time_s - records.front().time_s < kDayS) return {};
  const std::vector<RecordedSegment> segments = by_segment(records, start, free_flow_kmh);
  const Slots rhythm = city_rhythm(segments);
  const Errors errors = cross_validate(segments, rhythm, records.size());
  std::array<double, kModel.probes.shrinkages.size()> variances{};
  for (std::size_t k = 0; k < errors.size(); ++k) {
    for (const double error : errors[k]) variances[k] += error * error / records.size();
  }
  const std::size_t best = std::ranges::min_element(variances) - variances.begin();
  const double variance = std::max(variances[best], double{kModel.history.least_variance});

  ProbeHistory result{{.sd_kmh = std::sqrt(variance)}, {records.begin(), records.end()}};
  History& history = result.history;
  history.mean_kmh.resize(kSlots * segments.size());
  history.scale.resize(kSlots * segments.size());
  for (std::size_t j = 0; j < segments.size(); ++j) {
    const Slots means =
        SegmentProfile(segments[j], rhythm, kFolds).means_kmh(kModel.probes.shrinkages[best]);
    std::vector<double> speeds;
    double squares = kModel.probes.city_shrinkage * variance;
    for (const SlotReading& record : segments[j].records) {
      const double error = errors[best][record.place];
      result.held_out[record.place].speed_kmh = at(means, record.slot) + error;
      squares += error * error;
      speeds.push_back(record.speed_kmh);
    }
    const double scale =
        std::sqrt(squares / (speeds.size() + kModel.probes.city_shrinkage) / variance);
    history.segments.push_back(segments[j].segment);
    history.free_flow_kmh.push_back(
        static_cast<float>(std::max({quantile(std::move(speeds), kModel.history.free_flow_quantile),
                                     std::ranges::max(means), 1.0})));
    for (std::size_t slot = 0; slot < kSlots; ++slot) {
      history.mean_kmh[slot * segments.size() + j] = static_cast<float>(means[slot]);
      history.scale[slot * segments.size() + j] = static_cast<float>(scale);
    }
  }
  return result;
}

}  // namespace roadsense
