#pragma once

#include <limits>
#include <optional>
#include <roadsense/network.hpp>
#include <roadsense/policy.hpp>
#include <span>
#include <vector>

// For writing a fusion method. Speeds are km/h, and times are seconds from `time.start`.
namespace roadsense {

struct Estimate {
  double mean = 0;
  double variance = 0;
};

/// What every agent knows before any reading. Variances are of the part of the speed that lasts.
class PriorView {
 public:
  virtual ~PriorView() = default;

  virtual const Network& network() const = 0;
  virtual double mean(SegmentIndex s, double time_s) const = 0;
  virtual double covariance(SegmentIndex a, double a_s, SegmentIndex b, double b_s) const = 0;
  /// The temporal length scale: over a lapse, covariances fall by exp(-lapse / this).
  virtual double memory_s() const { return std::numeric_limits<double>::infinity(); }
};

/// How one agent turns what it measures and hears into a map. Each agent has an object of its own,
/// made from a `const PriorView&` that outlives it. In a step, all `sense`, then all `broadcast`,
/// then all `receive`; different agents may run on different threads.
class Fusion {
 public:
  virtual ~Fusion() = default;

  virtual void sense(const Reading& reading) = 0;
  /// Goes over the scenario's radio, which counts its bytes and may lose or delay it.
  virtual std::optional<Note> broadcast() { return {}; }
  virtual void receive(AgentId /*sender*/, const Note& /*note*/) {}
  /// Of the part of the speed that lasts. Any number of threads may ask at once.
  virtual Estimate estimate(SegmentIndex s, double time_s) const = 0;
  /// One for each segment. The simulator asks only this, so override it where many at once are
  /// cheaper.
  virtual std::vector<Estimate> estimates(std::span<const SegmentIndex> segments,
                                          double time_s) const {
    std::vector<Estimate> all;
    all.reserve(segments.size());
    for (const SegmentIndex s : segments) all.push_back(estimate(s, time_s));
    return all;
  }
  /// The posterior covariance of `rows[i]` and `columns[j]`, at `i + j * rows.size()`. Without it,
  /// a policy that needs covariances, such as `max-entropy`, ends the run with an InputError.
  virtual std::optional<std::vector<double>> covariance(std::span<const SegmentIndex> /*rows*/,
                                                        std::span<const SegmentIndex> /*columns*/,
                                                        double /*time_s*/) const {
    return {};
  }
};

}  // namespace roadsense
