#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "core/base/memo.hpp"
#include "core/fusion/method.hpp"
#include "core/model/learning/learned_model.hpp"

namespace roadsense::fusion {

/// The output function of SplitMix64.
inline std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

struct KeyedModel {
  std::shared_ptr<const LearnedModel> model;
  /// Identifies the readings that it was learned from; 0 for the common prior.
  std::uint64_t key = 0;
};

/// An agent learns at moments that grow ever rarer after its oldest reading, and on every full
/// hour. This is the last of them up to `time_s`.
double last_learning_s(double oldest_s, double time_s);

/// The models of a fleet that learns while driving. Agents with the same sample share the work.
class SharedModels {
 public:
  /// The setting's network and prior must outlive it.
  explicit SharedModels(const FusionSetting& setting);

  bool learns() const { return prior_.learning != nullptr; }
  KeyedModel common() const { return {common_}; }
  /// `key` identifies the sample and the budget. Any number of threads may ask.
  KeyedModel learn(std::uint64_t key, const std::function<std::vector<Observation>()>& sample,
                   const LearningBudget& budget);
  /// Forgets the models that were not asked for in the step that has ended.
  void next_step();

 private:
  const Network& network_;
  const Prior& prior_;
  std::shared_ptr<const LearnedModel> common_;
  /// Of this step and the last, by turns.
  std::array<Memo<std::uint64_t, LearnedModel>, 2> models_;
  std::size_t current_ = 0;
};

}  // namespace roadsense::fusion
