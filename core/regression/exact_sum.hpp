#pragma once

#include <Eigen/Core>
#include <mutex>
#include <span>
#include <vector>

#include "core/base/ranks.hpp"

namespace roadsense {

/// A sum of vectors whose bits do not depend on the order of its terms, and so not on
/// threads or ranks either. Each number is cut into two multiples of fixed powers of two, coarse
/// and fine, and those add without rounding.
class ExactSum {
 public:
  /// There will be at most `terms`, and in no place do their magnitudes add up to more than
  /// `bound`.
  ExactSum(Eigen::Index size, double bound, std::size_t terms);

  /// Any number of threads may call it.
  void add(std::span<const double> term);
  /// The sum over all ranks, by one all-reduce.
  std::vector<double> total(const Ranks& ranks);

 private:
  /// Adding and taking away one of these rounds a number to a multiple of its last place.
  double coarse_shift_;
  double fine_shift_;
  /// The coarse parts, and beside them the fine parts.
  Eigen::ArrayX2d parts_;
  std::mutex mutex_;
};

}  // namespace roadsense
