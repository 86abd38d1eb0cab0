#include "core/fusion/district/shared_models.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/step_time.hpp"

namespace roadsense::fusion {

double last_learning_s(double oldest_s, double time_s) {
  double last_s = std::floor(time_s / kHourS) * kHourS;
  for (double age_s = kModel.learning.first_after_s; oldest_s + age_s <= time_s;
       age_s *= kModel.learning.growth) {
    last_s = std::max(last_s, oldest_s + age_s);
  }
  return last_s;
}

SharedModels::SharedModels(const FusionSetting& setting)
    : network_(setting.network),
      prior_(setting.prior),
      common_(std::make_shared<LearnedModel>(network_, prior_)) {}

KeyedModel SharedModels::learn(std::uint64_t key,
                               const std::function<std::vector<Observation>()>& sample,
                               const LearningBudget& budget) {
  const auto anew = [&] {
    return std::make_shared<const LearnedModel>(network_, prior_, sample(), budget);
  };
  return {models_[current_].get(key, [&] { return models_[1 - current_].get(key, anew); }), key};
}

void SharedModels::next_step() {
  current_ = 1 - current_;
  models_[current_].clear();
}

}  // namespace roadsense::fusion
