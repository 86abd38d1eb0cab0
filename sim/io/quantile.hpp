#pragma once

#include <algorithm>
#include <vector>

namespace roadsense {

/// The value that `share` of the others lie below. There must be at least one.
inline double quantile(std::vector<double> values, double share) {
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * (values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

}  // namespace roadsense
