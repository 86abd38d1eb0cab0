#pragma once

#include <mutex>

#include "core/fusion/district/districts.hpp"
#include "core/model/learning/learned_model.hpp"

namespace roadsense::fusion {

/// What one agent holds, as a district's GP asks for it. Any number of threads may ask.
class HeldData {
 public:
  virtual ~HeldData() = default;

  /// The time of what it holds on each; minus infinity where that is nothing.
  virtual void newest_on(std::span<const SegmentIndex> segments,
                         std::span<double> times_s) const = 0;
  /// Segments all over the network on which it holds something recent, each once.
  virtual std::vector<SegmentIndex> citywide_sample() const = 0;
  /// Identifies what it holds on those segments from `oldest_s` on, whatever their order.
  virtual std::uint64_t key_of(std::span<const SegmentIndex> segments, double oldest_s) const = 0;
  virtual std::vector<Residual> residuals_of(std::span<const SegmentIndex> segments,
                                             double oldest_s, const LearnedModel& model) const = 0;
};

/// The segments that one district's map draws on.
struct DistrictSupport {
  std::vector<SegmentIndex> segments;
  /// Anything older is forgotten.
  double oldest_s = 0;
};

/// Chooses support sets from what one agent holds. The choice does not depend on the time. Any
/// number of threads may ask.
class SupportChooser {
 public:
  SupportChooser(const Districts& districts, const HeldData& held, const LearnedModel& model)
      : districts_(districts), held_(held), model_(model) {}

  /// The segments whose newest readings are most correlated with the district as it is now.
  DistrictSupport choose(std::size_t district) const;
  /// Oldest first.
  std::vector<Residual> residuals(const DistrictSupport& support) const;

 private:
  void add_citywide(std::size_t district, std::vector<SegmentIndex>& segments) const;

  const Districts& districts_;
  const HeldData& held_;
  const LearnedModel& model_;
  mutable std::once_flag sampled_;
  mutable std::vector<SegmentIndex> citywide_;
};

}  // namespace roadsense::fusion
