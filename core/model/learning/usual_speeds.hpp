#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "core/model/residual.hpp"
#include "core/road/segment_numbers.hpp"

namespace roadsense {

/// Which of UsualSpeeds' effects bear on each segment. The first model that asks works it out.
class RoadKinds {
 public:
  struct Effects {
    /// Those that count in full, in rising order.
    std::span<const std::uint8_t> kinds() const { return {numbers.data(), count}; }

    std::array<std::uint8_t, 11> numbers{};
    std::uint8_t count = 0;
    /// The weight of the last effect: what the prior has taken off for junctions, which may be too
    /// much or too little.
    float delay = 0;
  };

  std::span<const Effects> of(const Network& network, const Prior& common);

 private:
  std::once_flag found_;
  std::vector<Effects> effects_;
};

/// By how much each segment usually runs above the prior mean, in the units of the process f.
class UsualSpeeds {
 public:
  /// One for all roads; those of class, speed limit, length, lanes, turns out and turns in; those
  /// of control, a signal ahead, going straight on and coming straight in, each by shortness; and
  /// the delay's.
  static constexpr std::size_t kEffects = 1 + 8 + 14 + 7 + 3 + 4 + 4 + 3 * (6 + 3 + 2 + 2) + 1;

  /// Nothing is learned yet. `kinds` must outlive it.
  explicit UsualSpeeds(std::span<const RoadKinds::Effects> kinds) : kinds_(kinds) {}

  /// Ridge regression of the segments' mean residuals on what kind of road each is.
  void learn_kinds(const Prior& prior, std::span<const Residual> residuals);
  /// What the kinds leave, for each segment that was read. It counts as visits spread over time,
  /// since those within one temporal length scale all see the same passing state.
  void learn_segments(const Prior& prior, std::span<const Residual> residuals);

  double at(SegmentIndex s) const;

 private:
  std::span<const RoadKinds::Effects> kinds_;
  std::array<float, kEffects> effects_{};
  /// The segments that were read, and by their numbers the whole of their offsets.
  SegmentNumbers read_;
  std::vector<float> of_read_;
};

}  // namespace roadsense
