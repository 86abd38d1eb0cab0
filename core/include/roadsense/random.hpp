#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string_view>

namespace roadsense {

/// A stream of random draws that is the same on every platform. Each concern has a stream of its
/// own, so that a change of policy leaves truth, starts and noise as they were.
class Random {
 public:
  Random(std::uint64_t seed, std::string_view concern, std::uint64_t index = 0);

  /// In [0, 1).
  double uniform();
  /// With mean 0 and standard deviation 1.
  double normal();
  /// From 0 to `count - 1`.
  std::size_t below(std::size_t count);

 private:
  std::mt19937_64 engine_;
};

}  // namespace roadsense
