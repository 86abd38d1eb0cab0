#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "core/model/approaches.hpp"
#include "core/model/kernels/kernel.hpp"
#include "core/model/speed_distribution.hpp"
#include "core/model/support.hpp"
#include "core/model/tuning.hpp"

namespace roadsense {

struct OnlineLearning;

inline constexpr double kForever = std::numeric_limits<double>::infinity();

/// What is expected of one segment at one time, before any observation.
struct PriorMoments {
  double mean_kmh = 0;
  /// sigma(s, t): the factor on the kernel's standard deviation here and now. Above 0.
  double scale = 1;
  /// Of the nugget: the short-lived noise in the true speed, such as a red light makes.
  double nugget_sd_kmh = 0;
  /// The speed of the road when it is clear. At 0, `variance_inflation` is always 1.
  double clear_kmh = 0;
  /// How far speeds still swing on the road when it is clear or full: see `variance_inflation`.
  double least_swing = kModel.bands.least_swing;
  double variance_factor = 1;  ///< On the variance that error bars show.
};

/// The factor on a segment's variance once it is believed to run at `speed_kmh`, and 1 at its usual
/// speed. A clear road stays clear and a full one stays full; it is between them that speeds swing.
double variance_inflation(const PriorMoments& moments, double speed_kmh);

/// The part of the prior that follows the clock. Any number of threads may call it.
class Profile {
 public:
  virtual ~Profile() = default;
  /// `time_s` counts from the scenario's `time.start`.
  virtual PriorMoments at(SegmentIndex s, double time_s) const = 0;
};

/// speed(s, t) = mean(s, t) + scale(s, t) f(s, t) + nugget, where f is a Gaussian process with
/// covariance kernel(s, s') exp(-|t - t'| / time_scale). Fusion works on f.
struct Prior {
  std::shared_ptr<const Kernel> kernel;
  std::shared_ptr<const Profile> profile;
  Support support;
  DistrictOptions districts;
  /// The temporal length scale, which scenarios call `memory`.
  double time_scale_s = kForever;
  /// Of the fleet's best sensor.
  double noise_sd_kmh = 0;
  /// What congestion is measured against: the speed limit, or else a high quantile of history.
  std::vector<double> free_flow_kmh;
  /// Empty where the network has no junctions.
  std::vector<Approach> approaches;
  Tails tails = Tails::heavy;
  /// Null if agents do not learn while they drive.
  std::shared_ptr<const OnlineLearning> learning;

  /// What a mean and a standard deviation stand for on this segment.
  SpeedDistribution distribution(SegmentIndex s, double mean_kmh, double sd_kmh) const {
    return {mean_kmh, sd_kmh, free_flow_kmh[s], tails};
  }
};

}  // namespace roadsense
