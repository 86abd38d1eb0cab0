#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

#include "core/algebra/lanes.hpp"

namespace roadsense {

/// Replaces each x by e^x, to rounding. The result must not underflow or overflow.
template <typename Number, int Count>
void exponentiate(typename Lanes<Number, Count>::Type& x) {
  constexpr bool kIsSingle = std::is_same_v<Number, float>;
  using Numbers = typename Lanes<Number, Count>::Type;
  using Bits =
      typename Lanes<std::conditional_t<kIsSingle, std::uint32_t, std::uint64_t>, Count>::Type;
  constexpr int kFractionBits = std::numeric_limits<Number>::digits - 1;
  // Adding this rounds to a whole number, which then stands in the lowest bits.
  constexpr auto kRounder = static_cast<Number>(std::uint64_t{3} << (kFractionBits - 1));
  // The logarithm of 2 in two parts, of which the first has exact multiples.
  constexpr Number kLogHead = 0.693359375;
  constexpr auto kLogTail = static_cast<Number>(-2.121944400546905828e-4);
  constexpr int kDegree = kIsSingle ? 6 : 12;
  constexpr auto kTaylor = [] {
    std::array<Number, kDegree + 1> terms{1};
    for (int k = 1; k <= kDegree; ++k) terms[k] = terms[k - 1] / static_cast<Number>(k);
    return terms;
  }();

  const Numbers rounded = x * std::numbers::log2e_v<Number> + kRounder;
  const Numbers doublings = rounded - kRounder;
  const Numbers rest = x - doublings * kLogHead - doublings * kLogTail;
  Numbers series = rest * kTaylor[kDegree] + kTaylor[kDegree - 1];
#pragma GCC unroll 12
  for (int k = kDegree - 2; k >= 0; --k) series = series * rest + kTaylor[k];
  x = reinterpret_cast<Numbers>(reinterpret_cast<Bits>(series) +
                                (reinterpret_cast<Bits>(rounded) << kFractionBits));
}

}  // namespace roadsense
