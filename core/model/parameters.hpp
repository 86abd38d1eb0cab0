#pragma once

#include <array>
#include <cstddef>

namespace roadsense {

/// One value for each number that shapes the prior's covariance.
template <typename T>
struct ParameterSet {
  T signal_sd_kmh{};
  T local_sd_kmh{};
  /// Scenarios call it `flicker_sd`.
  T nugget_sd_kmh{};
  T noise_sd_kmh{};
  T length_scale_m{};
  /// The temporal length scale, which scenarios call `memory`.
  T time_scale_s{};

  static constexpr std::size_t kCount = 6;
  // Static, since GCC 12 miscompiles temporary arrays of pointers to members.
  static constexpr std::array<T ParameterSet::*, kCount> kMembers{
      &ParameterSet::signal_sd_kmh, &ParameterSet::local_sd_kmh,   &ParameterSet::nugget_sd_kmh,
      &ParameterSet::noise_sd_kmh,  &ParameterSet::length_scale_m, &ParameterSet::time_scale_s};
  T& operator[](std::size_t i) { return this->*kMembers[i]; }
  const T& operator[](std::size_t i) const { return this->*kMembers[i]; }
};

using Parameters = ParameterSet<double>;

}  // namespace roadsense
