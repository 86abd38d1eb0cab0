#pragma once

#include <span>
#include <vector>

#include "core/fusion/district/shared_models.hpp"
#include "core/fusion/summaries/summary_table.hpp"

namespace roadsense::fusion {

/// A segment's summary that an agent has made or heard.
struct HeardSummary {
  SegmentIndex segment = 0;
  /// For a local summary, the sender, by which its sensor is judged. It is never passed on.
  AgentId sensor = kNoSensor;
  SegmentSummary summary;
};

/// All that an agent of `d2fas-district` keeps: its global summaries, its model, and a sample of
/// bounded size to learn the next model from.
class Knowledge {
 public:
  Knowledge(const Districts& districts, const SummaryRules& rules, KeyedModel model)
      : districts_(&districts),
        rules_(&rules),
        table_(districts, rules),
        model_(std::move(model)) {}

  const SummaryTable& table() const { return table_; }
  const KeyedModel& model() const { return model_; }

  /// Local summaries of one segment and tick add up, once for each sensor, and then all merge into
  /// the table. The order of `heard` does not matter. Returns how many were of use.
  std::size_t take(std::vector<HeardSummary> heard, Tick now);
  /// A few segments that changed by far more than expected in the step before `now`.
  std::span<const SegmentIndex> news(Tick now) const;

  bool is_due_to_learn(double time_s) const;
  void learn(SharedModels& models, double time_s);

 private:
  std::vector<HeardSummary> merge_into_table(std::vector<HeardSummary> heard, Tick now);
  SegmentSummary corrected(const HeardSummary& heard) const;
  void keep_for_learning(std::span<const HeardSummary> heard);
  void redo_for_faults(const SensorFaults& before, Tick now);

  const Districts* districts_;
  const SummaryRules* rules_;
  SummaryTable table_;
  KeyedModel model_;
  /// In the order of their coming.
  std::vector<HeardSummary> sample_;
  double oldest_s_ = kForever;
  double learned_s_ = -kForever;
  std::vector<SegmentIndex> news_;
  Tick news_tick_ = kNever;
};

}  // namespace roadsense::fusion
