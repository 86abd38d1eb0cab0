#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace roadsense {

/// The value that `share` of `values` lie below. There must be at least one.
inline double quantile(std::vector<double> values, double share) {
  const auto rank = static_cast<std::size_t>(share * static_cast<double>(values.size()));
  const auto place = values.begin() + std::min(rank, values.size() - 1);
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

}  // namespace roadsense
