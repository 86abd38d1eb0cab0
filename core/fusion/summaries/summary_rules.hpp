#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "core/comms/message.hpp"
#include "core/fusion/method.hpp"
#include "core/model/learning/learned_model.hpp"

namespace roadsense::fusion {

/// Times count in whole steps.
using Tick = std::int32_t;
inline constexpr Tick kNever = std::numeric_limits<Tick>::min();

/// One segment's term of a district's D2FAS summary. Its readings act as a single one: their
/// weighted mean, at their weighted mean time.
struct SegmentSummary {
  /// None of its readings is later, which is how it is known what it cannot contain.
  Tick visited = kNever;
  /// Ticks by which the mean time lies before that. At 0, all its readings are of that very tick.
  float lag = 0;
  /// Of the residuals from the common prior.
  float value = 0;
  /// The sum of the squared weights, which is 1 over the effective number of readings. 0 if there
  /// is none.
  float share = 0;
  /// What the sensors' noise leaves in the mean, in (km/h)^2.
  float noise = 0;
  /// The last visit returned no reading.
  bool was_empty = false;

  bool has_value() const { return share > 0; }
  bool is_of_one_tick() const { return lag == 0; }
  bool operator==(const SegmentSummary&) const = default;
};

/// How summaries are made, added, merged and packed. It is the same for all agents of a run.
class SummaryRules {
 public:
  explicit SummaryRules(const FusionSetting& setting);

  Tick tick_of(double time_s) const;
  double time_of(double tick) const { return tick * tick_s_; }

  /// A speed of NaN is a visit that returned no reading.
  SegmentSummary of(const Reading& reading) const;
  /// Of one that has a value. The nugget's share is left to `residual`.
  Reading reading(SegmentIndex s, const SegmentSummary& summary) const;
  Residual residual(SegmentIndex s, const SegmentSummary& summary, const LearnedModel& model) const;

  /// The sum of two of the same tick, which have no reading in common.
  SegmentSummary add(const SegmentSummary& a, const SegmentSummary& b) const;
  /// Of two that may have any readings in common. If one is of a single tick after all that the
  /// other contains, they are folded together. Otherwise the more precise one wins.
  SegmentSummary merge(SegmentIndex s, const SegmentSummary& held, const SegmentSummary& heard,
                       const LearnedModel& model) const;
  /// Whether `newer` differs from `held` by far more than their errors and the time between them
  /// allow.
  bool is_surprise(SegmentIndex s, const SegmentSummary& held, const SegmentSummary& newer,
                   const LearnedModel& model) const;

  /// From 0 to 1: about how much of its segment's variance it explains at `now`. Gossip goes by
  /// this, so it is by the common prior, on which all agents agree.
  float known(const SegmentSummary& summary, Tick now) const;
  /// The factor on that after so many ticks.
  float fading(std::int64_t ticks) const;

  /// Rounds towards older and noisier.
  PackedSummary pack(SegmentIndex s, const SegmentSummary& summary, Tick now) const;
  SegmentSummary unpack(const PackedSummary& packed, Tick sent) const;

 private:
  SegmentSummary fold(SegmentIndex s, const SegmentSummary& older, const SegmentSummary& newer,
                      const LearnedModel& model) const;

  const Prior& prior_;
  double tick_s_;
  /// Of a typical segment: the process's, the nugget's, and the best sensor's.
  double variance_;
  double nugget_variance_;
  double sensor_variance_;
  double value_unit_;
  std::vector<float> fadings_;
};

}  // namespace roadsense::fusion
