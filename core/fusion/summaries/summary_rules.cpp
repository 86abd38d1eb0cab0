#include "core/fusion/summaries/summary_rules.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/step_time.hpp"

namespace roadsense::fusion {
namespace {

// On the radio: a value's unit is a reading's error over the first, a lag's is a tick over the
// second, and variances go by so many steps to a doubling.
constexpr double kUnitsPerSd = 8;
constexpr double kUnitsPerTick = 2;
constexpr double kUnitsPerDoubling = 4;
constexpr double kRoundingSlack = 1e-4;
constexpr std::size_t kTabledTicks = 4096;
/// A visit that returned no reading is still worth telling, since it keeps others away.
constexpr float kKnownIfEmpty = 0.5F;

/// `newer` with the weight `1 - b`, and `older` with `b`.
SegmentSummary blend(const SegmentSummary& older, const SegmentSummary& newer, double b) {
  const double a = 1 - b;
  return {newer.visited,
          static_cast<float>(b * (older.lag + static_cast<double>(newer.visited - older.visited))),
          static_cast<float>(a * newer.value + b * older.value),
          static_cast<float>(a * a * newer.share + b * b * older.share),
          static_cast<float>(a * a * newer.noise + b * b * older.noise)};
}

/// The readings of `summary`, with the word of a later visit.
SegmentSummary visited_as(SegmentSummary summary, const SegmentSummary& visit) {
  if (visit.visited <= summary.visited) return summary;
  if (summary.has_value()) summary.lag += static_cast<float>(visit.visited - summary.visited);
  summary.visited = visit.visited;
  summary.was_empty = visit.was_empty;
  return summary;
}

}  // namespace

SummaryRules::SummaryRules(const FusionSetting& setting)
    : prior_(setting.prior),
      tick_s_(setting.step_s > 0 ? setting.step_s : 1),
      variance_(prior_.kernel->variance(0)),
      nugget_variance_(std::pow(prior_.profile->at(0, 0).nugget_sd_kmh, 2)),
      sensor_variance_(std::max(prior_.noise_sd_kmh * prior_.noise_sd_kmh, 1e-6 * variance_)),
      value_unit_(std::sqrt(std::min(sensor_variance_ + nugget_variance_, variance_)) /
                  kUnitsPerSd),
      fadings_(kTabledTicks) {
  for (std::size_t ticks = 0; ticks < kTabledTicks; ++ticks) {
    fadings_[ticks] =
        static_cast<float>(persistence(prior_, 2 * time_of(static_cast<double>(ticks))));
  }
}

Tick SummaryRules::tick_of(double time_s) const {
  return static_cast<Tick>(steps_before(time_s, tick_s_));
}

SegmentSummary SummaryRules::of(const Reading& reading) const {
  if (std::isnan(reading.speed_kmh)) return {.visited = tick_of(reading.time_s), .was_empty = true};
  return {.visited = tick_of(reading.time_s),
          .value = static_cast<float>(to_residual(prior_, reading).value),
          .share = 1,
          .noise = static_cast<float>(reading.noise_variance)};
}

Reading SummaryRules::reading(SegmentIndex s, const SegmentSummary& summary) const {
  const double time_s = time_of(summary.visited - double{summary.lag});
  const PriorMoments moments = prior_.profile->at(s, time_s);
  return {time_s, s, moments.mean_kmh + moments.scale * summary.value, summary.noise};
}

Residual SummaryRules::residual(SegmentIndex s, const SegmentSummary& summary,
                                const LearnedModel& model) const {
  const double time_s = time_of(summary.visited - double{summary.lag});
  const PriorMoments moments = prior_.profile->at(s, time_s);
  const double nugget_kmh = model.nugget_sd_kmh(moments);
  return {
      time_s, s, summary.value - model.usual(s),
      (summary.noise + summary.share * nugget_kmh * nugget_kmh) / (moments.scale * moments.scale)};
}

SegmentSummary SummaryRules::add(const SegmentSummary& a, const SegmentSummary& b) const {
  if (!a.has_value() || !b.has_value()) return a.has_value() ? a : b;
  const auto error = [&](const SegmentSummary& of) {
    return of.noise + of.share * nugget_variance_;
  };
  return blend(a, b, error(b) / (error(a) + error(b)));
}

SegmentSummary SummaryRules::fold(SegmentIndex s, const SegmentSummary& older,
                                  const SegmentSummary& newer, const LearnedModel& model) const {
  const Residual before = residual(s, older, model);
  const Residual after = residual(s, newer, model);
  const double renewed = (1 - persistence(model.prior(), 2 * (after.time_s - before.time_s))) *
                         model.prior().kernel->variance(s);
  // The weight that leaves the least variance, given that the older one also makes the mean older.
  const double weight =
      (after.noise_variance - renewed / 2) / (after.noise_variance + before.noise_variance);
  return weight > 0 ? blend(older, newer, weight) : newer;
}

SegmentSummary SummaryRules::merge(SegmentIndex s, const SegmentSummary& held,
                                   const SegmentSummary& heard, const LearnedModel& model) const {
  if (!heard.has_value()) return visited_as(held, heard);
  if (!held.has_value()) return visited_as(heard, held);
  if (heard.is_of_one_tick() && heard.visited > held.visited) return fold(s, held, heard, model);
  if (held.is_of_one_tick() && held.visited > heard.visited) return fold(s, heard, held, model);
  const double now_s = time_of(std::max(held.visited, heard.visited));
  const auto explained = [&](const SegmentSummary& summary) {
    const Residual r = residual(s, summary, model);
    return persistence(model.prior(), 2 * (now_s - r.time_s)) /
           (model.prior().kernel->variance(s) + r.noise_variance);
  };
  // Beyond rounding, so that an echo of its own summary changes nothing.
  return explained(heard) > (1 + kRoundingSlack) * explained(held) ? visited_as(heard, held)
                                                                   : visited_as(held, heard);
}

bool SummaryRules::is_surprise(SegmentIndex s, const SegmentSummary& held,
                               const SegmentSummary& newer, const LearnedModel& model) const {
  if (!held.has_value() || !newer.has_value() || newer.visited <= held.visited) return false;
  const Residual before = residual(s, held, model);
  const Residual after = residual(s, newer, model);
  const double drift = 2 * (1 - persistence(model.prior(), after.time_s - before.time_s)) *
                       model.prior().kernel->variance(s);
  return std::abs(after.value - before.value) >
         kModel.surprise.least_sds *
             std::sqrt(before.noise_variance + after.noise_variance + drift);
}

float SummaryRules::fading(std::int64_t ticks) const {
  if (ticks < std::ssize(fadings_)) return fadings_[std::max<std::int64_t>(ticks, 0)];
  return static_cast<float>(persistence(prior_, 2 * time_of(static_cast<double>(ticks))));
}

float SummaryRules::known(const SegmentSummary& summary, Tick now) const {
  if (summary.visited == kNever) return 0;
  const double error = summary.noise + summary.share * nugget_variance_;
  return fading(std::int64_t{now} - summary.visited) *
         (summary.was_empty ? kKnownIfEmpty : static_cast<float>(variance_ / (variance_ + error)));
}

PackedSummary SummaryRules::pack(SegmentIndex s, const SegmentSummary& summary, Tick now) const {
  PackedSummary packed{s, static_cast<std::uint32_t>(now - summary.visited), summary.was_empty};
  if (!summary.has_value()) return packed;
  constexpr double kLargest = 1e9;
  const double readings =
      std::max(0.0, std::floor(-kUnitsPerDoubling * std::log2(summary.share) + kRoundingSlack));
  const double noise = kUnitsPerDoubling * std::log2(summary.noise / sensor_variance_) + readings;
  packed.lag =
      static_cast<std::uint32_t>(std::min(std::ceil(kUnitsPerTick * summary.lag), kLargest));
  packed.value = static_cast<std::int32_t>(
      std::clamp(std::round(summary.value / value_unit_), -kLargest, kLargest));
  packed.readings = static_cast<std::uint32_t>(readings);
  packed.noise = static_cast<std::int32_t>(std::ceil(noise - kRoundingSlack));
  return packed;
}

SegmentSummary SummaryRules::unpack(const PackedSummary& packed, Tick sent) const {
  SegmentSummary summary{.visited = sent - static_cast<Tick>(packed.age),
                         .was_empty = packed.was_empty};
  if (!packed.has_value()) return summary;
  summary.lag = static_cast<float>(packed.lag / kUnitsPerTick);
  summary.value = static_cast<float>(packed.value * value_unit_);
  summary.share = static_cast<float>(std::exp2(-(packed.readings / kUnitsPerDoubling)));
  summary.noise = static_cast<float>(sensor_variance_ * summary.share *
                                     std::exp2(packed.noise / kUnitsPerDoubling));
  return summary;
}

}  // namespace roadsense::fusion
