#pragma once

#include <span>
#include <vector>

#include "sim/metrics/outcomes.hpp"
#include "sim/metrics/scoring.hpp"

namespace roadsense {

/// Keeps each road's own figures through a run.
class SegmentLog {
 public:
  /// `congested_below_kmh` goes by segment.
  SegmentLog(std::vector<double> congested_below_kmh, double step_s);

  /// Errors are pooled only from a step that `counts`.
  void add(const Snapshot& step, std::span<const HeldMap> own_maps, bool counts);

  std::vector<double> mean_age_s() const;
  std::size_t scored_segments() const;
  double road_mean_rmse() const;
  SegmentOutcomes outcomes() const;

 private:
  struct Errors {
    double count = 0;
    double sum = 0;
    double squared = 0;

    void add(double error_kmh, double weight);
  };

  struct Road {
    double readings = 0;
    double last_reading_s = 0;
    double summed_age_s = 0;
    double known_steps = 0;
    double congested_steps = 0;
    Errors own;
    Errors best;
    /// Of a map that shows 0.
    Errors truth;
  };

  std::vector<double> congested_below_kmh_;
  double step_s_;
  double steps_ = 0;
  std::vector<Road> roads_;
};

}  // namespace roadsense
