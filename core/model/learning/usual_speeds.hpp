#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/model/residual.hpp"

namespace roadsense {

/// Which of UsualSpeeds' effects bear on each segment. The first model that asks works it out.
class RoadKinds {
 public:
  using Effects = std::array<std::uint8_t, 7>;

  std::span<const Effects> of(const Network& network, std::span<const double> free_flow_kmh);

 private:
  std::once_flag found_;
  std::vector<Effects> effects_;
};

/// By how much each segment usually runs above the prior mean, in the units of the process f.
class UsualSpeeds {
 public:
  /// Of class, speed limit, length, lanes, turns out and turns in, after one for all roads.
  static constexpr std::size_t kEffects = 1 + 8 + 14 + 7 + 3 + 4 + 4;

  /// Nothing is learned yet. `kinds` must outlive it.
  explicit UsualSpeeds(std::span<const RoadKinds::Effects> kinds) : kinds_(kinds) {}

  /// Ridge regression of the segments' mean residuals on what kind of road each is.
  void learn_kinds(const Prior& prior, std::span<const Residual> residuals);
  /// What the kinds leave, for each segment that was read. It counts as visits spread over time,
  /// since those within one temporal length scale all see the same passing state.
  void learn_segments(const Prior& prior, std::span<const Residual> residuals);

  double at(SegmentIndex s) const;

 private:
  static constexpr std::size_t kFilterBits = 1U << 15U;

  std::span<const RoadKinds::Effects> kinds_;
  std::array<double, kEffects> effects_{};
  std::unordered_map<SegmentIndex, double> of_segment_;
  /// By the low bits of the index. It spares most segments of a large network the search.
  std::bitset<kFilterBits> maybe_read_;
};

}  // namespace roadsense
