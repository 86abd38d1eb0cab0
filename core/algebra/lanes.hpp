#pragma once

#include <type_traits>

#ifdef __AVX2__
#define _Bool bool  // The header is written for C.
#include <sys/platform/x86.h>
#undef _Bool
#endif

namespace roadsense {

/// A vector register's worth of numbers.
template <typename Number, int Count>
struct Lanes {
  // g++ drops this attribute from an alias in a template.
  typedef Number Type __attribute__((vector_size(sizeof(Number) * Count)));
};

template <int Doubles>
using VectorWidth = std::integral_constant<int, Doubles>;

#ifdef __AVX2__
template <typename Work>
[[gnu::target("avx512f"), gnu::flatten]] void with_avx512(const Work& work) {
  work(VectorWidth<8>());
}
#endif

/// Calls `work(width)`, compiled for this processor's widest vectors. The width must change no bit
/// of the result.
template <typename Work>
[[gnu::flatten]] void with_widest_vectors(const Work& work) {
#ifdef __AVX2__
  static const bool is_wide = CPU_FEATURE_ACTIVE(AVX512F);
  is_wide ? with_avx512(work) : work(VectorWidth<4>());
#else
  work(VectorWidth<2>());
#endif
}

}  // namespace roadsense
