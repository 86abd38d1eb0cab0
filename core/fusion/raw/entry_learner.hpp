#pragma once

#include <vector>

#include "core/fusion/district/shared_models.hpp"
#include "core/fusion/raw/entry_table.hpp"

namespace roadsense::fusion {

/// Learning while driving, from single readings. A model follows from the time and the entries
/// held, and from nothing else. It draws only on entries made before the last moment of learning,
/// so that agents seldom need a new one.
class EntryLearner {
 public:
  /// The log, and the setting's network and prior, must outlive it.
  EntryLearner(const FusionSetting& setting, const EntryLog& log)
      : log_(log), is_offline_(setting.step_s == 0), models_(setting) {}

  /// Any number of threads may ask.
  KeyedModel model_from(const EntryTable& table, double time_s);
  void next_step() { models_.next_step(); }

 private:
  void keep_settled(std::vector<EntryRange>& held, double time_s) const;
  std::vector<Observation> sample_of(const std::vector<EntryRange>& held, std::size_t most) const;

  const EntryLog& log_;
  /// Records are mapped from one table, which can always afford the largest budget.
  bool is_offline_;
  SharedModels models_;
};

}  // namespace roadsense::fusion
