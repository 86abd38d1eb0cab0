#pragma once

#include <roadsense/network.hpp>
#include <span>

namespace roadsense {

/// The covariance k_space of two segments' speeds at one time, in (km/h)^2. It holds the local
/// term, and neither noise nor nugget. Any number of threads may call it.
class Kernel {
 public:
  virtual ~Kernel() = default;

  virtual std::size_t size() const = 0;
  virtual double variance(SegmentIndex s) const = 0;
  /// Writes k(rows[i], columns[j]) to `out[i + j * rows.size()]`. Segments may repeat.
  virtual void fill(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
                    std::span<double> out) const = 0;
};

}  // namespace roadsense
