#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/memo.hpp"
#include "core/fusion/district/entry_table.hpp"
#include "core/fusion/method.hpp"
#include "core/model/learning/learned_model.hpp"

namespace roadsense::fusion {

struct KeyedModel {
  std::shared_ptr<const LearnedModel> model;
  /// Identifies the entries that it was learned from; 0 for the common prior.
  std::uint64_t key = 0;
};

/// Learning while driving, for a whole fleet. A model follows from the time and the entries held,
/// and from nothing else. It draws only on entries made before the last of some moments that grow
/// ever rarer, so that agents seldom need a new one and can share the work.
class Learner {
 public:
  /// The log, and the setting's network and prior, must outlive it.
  Learner(const FusionSetting& setting, const EntryLog& log);

  /// Any number of threads may ask.
  KeyedModel model_from(const EntryTable& table, double time_s);
  /// Forgets the models that were not asked for in the step that has ended.
  void next_step();

 private:
  void keep_settled(std::vector<EntryRange>& held, double time_s) const;
  std::vector<Observation> sample_of(const std::vector<EntryRange>& held, std::size_t most) const;

  const Network& network_;
  const Prior& prior_;
  const EntryLog& log_;
  /// Records are mapped from one table, which can always afford the largest budget.
  bool is_offline_;
  /// It changes no result.
  Tabled tabled_;
  std::shared_ptr<const LearnedModel> common_;
  /// Of this step and the last, by turns.
  std::array<Memo<std::uint64_t, LearnedModel>, 2> models_;
  std::size_t current_ = 0;
};

}  // namespace roadsense::fusion
