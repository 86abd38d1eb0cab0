#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/model/learning/learning.hpp"
#include "core/model/learning/sensor_faults.hpp"
#include "core/model/learning/usual_speeds.hpp"
#include "core/model/residual.hpp"

// Learning while driving: what an agent makes of the common prior, given the readings it holds.
namespace roadsense {

/// What is open to learning.
struct OnlineLearning {
  CorrelationFamily correlation;
  /// Those of the common prior.
  Parameters start;
  /// The ones that stay as they are.
  GivenParameters fixed;
  bool usual_speeds = false;
  /// History or a model file has set the parameters.
  bool is_fitted = false;
  std::shared_ptr<RoadKinds> kinds = std::make_shared<RoadKinds>();
};

/// A variance to add to a segment's, at the time of the reading that caused it.
struct Widening {
  SegmentIndex segment = 0;
  double variance = 0;
};

/// It depends on the sample alone. Any number of threads may ask it.
class LearnedModel {
 public:
  /// With no sample, or no `common.learning`, it is the common prior. That and the network must
  /// outlive it.
  LearnedModel(const Network& network, const Prior& common, std::vector<Observation> sample = {},
               const LearningBudget& budget = {});

  /// The kernel and the temporal length scale. Its profile is the common one, and it has no support
  /// set.
  const Prior& prior() const { return prior_; }
  const Parameters& parameters() const { return parameters_; }
  const SensorFaults& faults() const { return faults_; }

  /// For its sensor's fault.
  Reading corrected(AgentId origin, Reading reading) const;
  double nugget_sd_kmh(const PriorMoments& common) const {
    return nugget_factor_ * common.nugget_sd_kmh;
  }
  /// Of the reading corrected for its sensor's fault, from the learned usual speed.
  Residual residual(AgentId origin, const Reading& reading) const;
  /// What to add to a posterior mean of those residuals, to get the common prior's process f.
  double usual(SegmentIndex s) const { return usual_speeds_ ? usual_speeds_->at(s) : 0; }
  /// The common moments, with the usual speed, the nugget and the width of error bars learned.
  PriorMoments moments(SegmentIndex s, PriorMoments common) const;
  /// A reading far below the belief may be the head of a queue, so the roads upstream become
  /// uncertain.
  /// `innovation` is its error in units of `predicted_sd`, which includes its noise.
  std::vector<Widening> surprise(const Residual& reading, double innovation,
                                 double predicted_sd) const;

 private:
  std::vector<Residual> residuals_of(std::span<const Observation> sample) const;
  std::vector<Batch> batches_of(std::span<const Observation> sample, std::size_t size) const;
  void learn_parameters(std::vector<Batch> batches, const LearningBudget& budget);

  const Network& network_;
  const Prior& common_;
  Prior prior_;
  Parameters parameters_;
  /// On the common profile's.
  double nugget_factor_ = 1;
  std::optional<UsualSpeeds> usual_speeds_;
  SensorFaults faults_;
};

}  // namespace roadsense
