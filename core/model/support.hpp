#pragma once

#include <vector>

#include "core/model/kernels/kernel.hpp"

namespace roadsense {

/// The support set U, and each segment's features phi(s) = chol(K_UU)^-1 k(U, s).
struct Support {
  std::vector<SegmentIndex> segments;
  /// phi(0), then phi(1), and so on: `segments.size()` numbers each.
  std::vector<double> features;
};

/// For a method that has a support set for each district.
struct DistrictOptions {
  /// The most segments in one district.
  std::size_t segments = 40;
  /// The most entries that one district's map draws on.
  std::size_t entries = 72;

  bool operator==(const DistrictOptions&) const = default;
};

struct SupportSearch {
  /// The factor on each segment's variance, where the kernel is scaled. Empty is 1 everywhere.
  std::vector<double> weights;
  /// Weigh every segment of a large network, and not a sample of some thousands.
  bool exact = false;
};

/// Picks by greedy largest remaining variance, and stops at `count` or at numerical rank.
Support choose_support(const Kernel& kernel, std::size_t count, const SupportSearch& search = {});

/// Uses the given segments, less any that the others already determine.
Support given_support(const Kernel& kernel, std::span<const SegmentIndex> segments);

}  // namespace roadsense
