#pragma once

#include <cmath>
#include <memory>
#include <span>

#include "core/model/prior.hpp"
#include "sim/metrics/snapshot.hpp"

namespace roadsense {

struct ScoreSums;

/// The map that some agents each hold as their own.
struct HeldMap {
  Field field;
  std::size_t holders = 1;
};

/// Holds the fleet's maps against the truth, on every segment where that is known.
class Scorer {
 public:
  /// Both go by segment. With no `weights`, all count alike. The `prior`, which must outlive
  /// this, shapes the error bars; with none they are normal.
  explicit Scorer(std::vector<double> congested_below_kmh, std::vector<double> weights = {},
                  const Prior* prior = nullptr);
  ~Scorer();

  /// A map's mean is NaN outside the sample that is scored, which is the same for all `own_maps`.
  /// A step that `counts` is pooled.
  std::vector<Figure> score(const Snapshot& step, std::span<const PriorMoments> moments,
                            std::span<const HeldMap> own_maps, bool counts,
                            const Field& of_stations = {});

  /// Pooled over the steps that counted.
  std::vector<Figure> figures() const;
  /// The most segments that the own maps had at one step.
  std::size_t sampled_segments() const { return sampled_segments_; }
  /// Of the own maps.
  std::vector<std::pair<double, double>> calibration() const;

 private:
  struct JamWatch;

  std::vector<double> congested_below_kmh_;
  std::vector<double> weights_;
  const Prior* prior_;
  std::vector<JamWatch> best_watches_;
  std::vector<JamWatch> own_watches_;
  std::size_t sampled_segments_ = 0;
  /// Behind a pointer, so that a new sum recompiles nothing outside this folder.
  std::unique_ptr<ScoreSums> pooled_;
  double time_s_ = 0;
  /// Of the best map and of the own maps.
  std::pair<double, double> last_errors_{NAN, NAN};
};

}  // namespace roadsense
