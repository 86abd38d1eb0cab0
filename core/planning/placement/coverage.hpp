#pragma once

#include <roadsense/network.hpp>
#include <span>
#include <vector>

#include "core/model/kernels/kernel.hpp"

namespace roadsense {

/// How often, and how well, some sensors read one segment.
struct ReadingRate {
  SegmentIndex segment = 0;
  double per_second = 0;
  /// Of one reading of f. Above 0.
  double noise_variance = 1;
};

/// The readings of a fleet, by segment.
class Coverage {
 public:
  explicit Coverage(std::size_t segments) : rates_(segments), information_(segments) {}

  /// Of so many `copies` of those sensors.
  void add(std::span<const ReadingRate> readings, double copies = 1);

 private:
  friend class CoverageModel;
  std::vector<double> rates_;
  /// Each rate over its noise variance.
  std::vector<double> information_;
};

/// The variance of f that readings at random moments leave, on average over time. It takes a few
/// milliseconds for a town, as each segment is conditioned only on those nearest to it.
class CoverageModel {
 public:
  /// `time_scale_s` is finite.
  CoverageModel(const Network& network, const Kernel& kernel, double time_scale_s);

  /// By segment.
  std::vector<double> variances(const Coverage& coverage) const;
  /// The share of a segment's variance that its own readings remove.
  double own_share(const ReadingRate& readings) const;

 private:
  static constexpr int kNear = 12;

  struct Neighbourhood {
    /// The first is the segment itself.
    std::vector<SegmentIndex> segments;
    std::vector<float> covariance;
  };

  double time_scale_s_;
  std::vector<Neighbourhood> neighbourhoods_;
};

}  // namespace roadsense
